#include "compiler/algorithms/series.h"

#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

#include "compiler/algorithms/precision.h"
#include "compiler/builder/hlo.h"

namespace weir::hlo {
namespace {

constexpr int kChebyshevNodes = 48;

// Enough for shape parameters of about 1e8: a fraction needs terms in the order of their root.
constexpr int kMaxFractionTerms = 50000;

// The series that equals `function` at the Chebyshev nodes of [low, high], lowest degree first.
std::vector<double> FitChebyshev(double low, double high, const RealFunction& function) {
  std::vector<long double> sums(kChebyshevNodes);
  for (int node = 0; node < kChebyshevNodes; ++node) {
    const long double angle = std::numbers::pi_v<long double> * (node + 0.5L) / kChebyshevNodes;
    const long double value = function(low + (high - low) * (1 + std::cos(angle)) / 2);
    for (int degree = 0; degree < kChebyshevNodes; ++degree) {
      sums[degree] += value * std::cos(degree * angle) * (degree == 0 ? 1 : 2) / kChebyshevNodes;
    }
  }
  return {sums.begin(), sums.end()};
}

// Lentz's method steps over a zero denominator by replacing it with a negligible one.
Array AvoidZero(Array x) {
  constexpr double kNegligible = 1e-30;
  return Select(x == 0, kNegligible, x);
}

}  // namespace

Array Polynomial(Array x, std::span<const double> coefficients) {
  Array sum = x * coefficients[0] + coefficients[1];
  for (const double coefficient : coefficients.subspan(2)) sum = sum * x + coefficient;
  return sum;
}

Array Approximate(Array x, double low, double high, const RealFunction& function) {
  std::vector<double> series = FitChebyshev(low, high, function);
  const double negligible = std::abs(series.front()) * Epsilon(x.dtype()) / 16;
  while (series.size() > 2 && std::abs(series.back()) < negligible) series.pop_back();

  // Clenshaw's recurrence.
  const Array t = (x - (high + low) / 2) * (2 / (high - low));
  const Array twice_t = t + t;
  Array current = ScalarLike(x, series.back());
  Array previous = ScalarLike(x, 0);
  for (size_t degree = series.size() - 2; degree > 0; --degree) {
    const Array next = twice_t * current + (series[degree] - previous);
    previous = current;
    current = next;
  }
  return t * current + (series.front() - previous);
}

Array ContinuedFraction(Array b0, const std::function<FractionTerm(Array n)>& term) {
  enum Slot : uint8_t { kIndex, kUnsettled, kValue, kNumeratorRatio, kDenominatorRatio };
  const Array first = AvoidZero(b0);
  const Array everywhere = b0.builder().Full(DType::kBool, b0.shape(), 1);

  const auto continues = [&](const Arrays& state) {
    return ReduceAny(state[kUnsettled], AxisRange(0, b0.rank())) &
           (state[kIndex] <= kMaxFractionTerms);
  };
  const auto step = [&](const Arrays& state) -> Arrays {
    const auto [a, b] = term(state[kIndex]);
    const Array c = AvoidZero(b + a / state[kNumeratorRatio]);
    const Array d = 1 / AvoidZero(b + a * state[kDenominatorRatio]);
    const Array factor = Select(state[kUnsettled], c * d, 1);
    const Array unsettled = Abs(factor - 1) > 2 * Epsilon(b0.dtype());
    return {state[kIndex] + 1, unsettled, state[kValue] * factor, c, d};
  };
  return While({ScalarLike(b0, 1), everywhere, first, first, ZerosLike(b0)}, continues,
               step)[kValue];
}

}  // namespace weir::hlo
