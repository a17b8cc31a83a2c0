// The circular and hyperbolic functions that stablehlo lacks.
//
// Each takes a floating or complex array, and has the branch cuts of C++'s function of that name.

#ifndef WEIR_COMPILER_ALGORITHMS_TRIGONOMETRY_H_
#define WEIR_COMPILER_ALGORITHMS_TRIGONOMETRY_H_

#include "compiler/builder/array.h"

namespace weir::hlo {

Array Asin(Array x);
Array Acos(Array x);
Array Atan(Array x);
Array Sinh(Array x);
Array Cosh(Array x);
Array Asinh(Array x);
Array Acosh(Array x);
Array Atanh(Array x);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_TRIGONOMETRY_H_
