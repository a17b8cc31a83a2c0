// Arrays as the unsigned integers that have their bits.

#ifndef WEIR_COMPILER_EXPAND_BIT_PATTERNS_H_
#define WEIR_COMPILER_EXPAND_BIT_PATTERNS_H_

#include "compiler/builder/array.h"
#include "runtime/core/dtype.h"

namespace weir::expand {

// 1 for bool.
int BitWidth(DType dtype);

// The unsigned integer of the same size. `dtype` is real.
DType UnsignedLike(DType dtype);

// The elements of a real array as unsigned integers of their size, and back.
hlo::Array ToBits(hlo::Array x);
// `bits` may be wider than `dtype`, and then loses its high bits.
hlo::Array FromBits(hlo::Array bits, DType dtype);

// Whether the sign bit of a float is set.
hlo::Array SignBit(hlo::Array x);

}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_BIT_PATTERNS_H_
