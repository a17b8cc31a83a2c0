#include "compiler/algorithms/bessel.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compiler/algorithms/precision.h"
#include "compiler/algorithms/series.h"
#include "compiler/builder/hlo.h"

namespace weir::hlo {
namespace {

// Where each kind changes from a series in x to one in 1 / x.
constexpr double kFirstKindSplit = 8;
constexpr double kSecondKindSplit = 2;

// The series are fitted to the functions' integrals. Both integrands are analytic, and periodic
// or fast to decay, so the midpoint rule converges geometrically.
long double ExactScaledI(int order, long double x) {
  const int points = 32 + static_cast<int>(6 * std::sqrt(x));
  long double sum = 0;
  for (int i = 0; i < points; ++i) {
    const long double angle = std::numbers::pi_v<long double> * (i + 0.5L) / points;
    sum += std::exp(-2 * x * std::pow(std::sin(angle / 2), 2)) * std::cos(order * angle);
  }
  return sum / points;
}

long double ExactScaledK(int order, long double x) {
  constexpr int kPoints = 128;
  const long double step = std::min(0.125L, 0.25L / std::sqrt(x));
  long double sum = 0;
  for (int i = 0; i < kPoints; ++i) {
    const long double t = (i + 0.5L) * step;
    sum += std::exp(-2 * x * std::pow(std::sinh(t / 2), 2)) * std::cosh(order * t);
  }
  return sum * step;
}

// For x >= split, where both kinds decay as 1 / sqrt(x).
Array FarFromZero(Array x, double split, const RealFunction& exact) {
  const auto flattened = [&](long double t) { return exact(1 / t) / std::sqrt(t); };
  return Approximate(1 / x, 0, 1 / split, flattened) / Sqrt(x);
}

Array ScaledI(int order, Array x) {
  const auto exact = [order](long double y) { return ExactScaledI(order, y); };
  const Array a = Abs(x);
  const Array near = Approximate(a, 0, kFirstKindSplit,
                                 [&](long double y) { return exact(y) / std::pow(y, order); });
  const Array far = FarFromZero(a, kFirstKindSplit, exact);
  if (order == 0) return Select(a <= kFirstKindSplit, near, far);
  return Select(a <= kFirstKindSplit, x * near, Sign(x) * far);
}

// Near zero, K is ∓log(x / 2) I(x) and a smooth function of x², which order 1 divides by x.
Array ScaledK(int order, Array x) {
  const double sign = order == 0 ? -1 : 1;
  const auto exact = [order](long double y) { return ExactScaledK(order, y); };
  const auto exact_smooth = [&](long double square) {
    const long double y = std::sqrt(square);
    const long double singular = sign * std::log(y / 2) * ExactScaledI(order, y) * std::exp(y);
    return (exact(y) * std::exp(-y) - singular) * std::pow(y, order);
  };
  const Array smooth = Approximate(x * x, 0, kSecondKindSplit * kSecondKindSplit, exact_smooth);
  const Array singular = sign * Log(x * 0.5) * ScaledI(order, x) * Exp(x);
  const Array near = ((order == 0 ? smooth : smooth / x) + singular) * Exp(x);
  const Array far = FarFromZero(x, kSecondKindSplit, exact);
  return Select(x <= 0, kInfinity, Select(x <= kSecondKindSplit, near, far));
}

}  // namespace

Array BesselI0e(Array x) { return Convert(ScaledI(0, Widen(x)), x.dtype()); }
Array BesselI1e(Array x) { return Convert(ScaledI(1, Widen(x)), x.dtype()); }
Array BesselK0e(Array x) { return Convert(ScaledK(0, Widen(x)), x.dtype()); }
Array BesselK1e(Array x) { return Convert(ScaledK(1, Widen(x)), x.dtype()); }

}  // namespace weir::hlo
