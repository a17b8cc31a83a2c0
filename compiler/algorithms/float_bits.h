// Operations on the bits of floating arrays.

#ifndef WEIR_COMPILER_ALGORITHMS_FLOAT_BITS_H_
#define WEIR_COMPILER_ALGORITHMS_FLOAT_BITS_H_

#include "compiler/builder/array.h"

namespace weir::hlo {

// The neighbour of each `x` in the direction of `towards`, as C++'s nextafter. Operands broadcast.
Array NextAfter(Array x, Array towards);

// Clears all but the leading `mantissa_bits` bits after the binary point. NaN stays NaN.
Array TruncateMantissa(Array x, int mantissa_bits);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_FLOAT_BITS_H_
