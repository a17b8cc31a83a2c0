// The error function and its relatives, for floating arrays.

#ifndef WEIR_COMPILER_ALGORITHMS_ERROR_FUNCTION_H_
#define WEIR_COMPILER_ALGORITHMS_ERROR_FUNCTION_H_

#include "compiler/builder/array.h"

namespace weir::hlo {

// Below float64 this is one rational function with no branch, cheap enough to fuse into a matmul.
Array Erf(Array x);

// 1 - erf(x), with full relative precision in the tail.
Array Erfc(Array x);

// The inverse of Erf: infinite at ±1 and NaN beyond.
Array ErfInv(Array x);

// The quantile of the standard normal distribution: infinite at 0 and 1, and NaN beyond.
Array Ndtri(Array p);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_ERROR_FUNCTION_H_
