// Modified Bessel functions of orders 0 and 1, for floating arrays.

#ifndef WEIR_COMPILER_ALGORITHMS_BESSEL_H_
#define WEIR_COMPILER_ALGORITHMS_BESSEL_H_

#include "compiler/builder/array.h"

namespace weir::hlo {

// Of the first kind, times exp(-|x|).
Array BesselI0e(Array x);
Array BesselI1e(Array x);

// Of the second kind, times exp(x). They are infinite for x <= 0.
Array BesselK0e(Array x);
Array BesselK1e(Array x);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_BESSEL_H_
