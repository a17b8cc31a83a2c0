// The gamma function's family, for floating arrays.
//
// Operands broadcast. All are computed in float64. Arguments outside a function's domain give NaN.

#ifndef WEIR_COMPILER_ALGORITHMS_GAMMA_FUNCTION_H_
#define WEIR_COMPILER_ALGORITHMS_GAMMA_FUNCTION_H_

#include "compiler/builder/array.h"

namespace weir::hlo {

// log |Γ(x)|; infinite at the poles.
Array Lgamma(Array x);

// The derivative of Lgamma; NaN at the poles.
Array Digamma(Array x);

// The n-th derivative of Digamma, for whole n >= 0.
Array Polygamma(Array n, Array x);

// Hurwitz's zeta function: the sum of (q + k)^-s over k >= 0.
Array Zeta(Array s, Array q);

// The regularised incomplete gamma functions P(a, x) and Q(a, x) = 1 - P(a, x).
Array Igamma(Array a, Array x);
Array Igammac(Array a, Array x);

// The regularised incomplete beta function I_x(a, b).
Array Betainc(Array a, Array b, Array x);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_GAMMA_FUNCTION_H_
