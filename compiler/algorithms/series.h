// Polynomials, Chebyshev series and continued fractions over floating arrays.

#ifndef WEIR_COMPILER_ALGORITHMS_SERIES_H_
#define WEIR_COMPILER_ALGORITHMS_SERIES_H_

#include <functional>
#include <span>

#include "compiler/builder/array.h"

namespace weir::hlo {

// Horner's rule. `coefficients` start with that of the highest power, and are at least two.
Array Polynomial(Array x, std::span<const double> coefficients);

// `function` at each element of `x`, through a Chebyshev series that is fitted while compiling and
// cut off at the precision of the dtype. The function must be smooth on [low, high], and is never
// called at either end. Elements outside that interval give meaningless results.
using RealFunction = std::function<long double(long double)>;
Array Approximate(Array x, double low, double high, const RealFunction& function);

// b0 + a1 / (b1 + a2 / (b2 + ...)), evaluated until every element has settled or become NaN.
// `term` gets n = 1, 2, ... as a scalar of b0's dtype; its results broadcast to b0's shape.
struct FractionTerm {
  Array numerator;
  Array denominator;
};
Array ContinuedFraction(Array b0, const std::function<FractionTerm(Array n)>& term);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_SERIES_H_
