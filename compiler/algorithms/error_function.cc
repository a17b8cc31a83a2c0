#include "compiler/algorithms/error_function.h"

#include <array>
#include <cmath>
#include <numbers>

#include "compiler/algorithms/precision.h"
#include "compiler/algorithms/series.h"
#include "compiler/builder/hlo.h"

namespace weir::hlo {
namespace {

// Beyond this, erfc is below every normal float64.
constexpr double kErfcLimit = 26.6;

// A minimax fit of erf(x) / x as P(x²) / Q(x²), within 4e-7 when evaluated in float32. At the
// bound it is safely above 1, so the last clamp makes the tails exactly ±1.
Array SingleErf(Array x) {
  constexpr double kBound = 4.25;
  constexpr std::array kNumerator = {2.06646473e-06, 0.000285063637, 0.00373840402,
                                     0.0526682585,   0.189668149,    1.12837911};
  constexpr std::array kDenominator = {3.82700091e-05, 0.00115739054, 0.0149143925,
                                       0.11381951,     0.501421809,   1.0};
  const Array t = Clamp(-kBound, x, kBound);
  const Array square = t * t;
  return Clamp(-1, t * Polynomial(square, kNumerator) / Polynomial(square, kDenominator), 1);
}

Array DoubleErf(Array x) {
  const Array near_zero = x * Approximate(x * x, 0, 1, [](long double square) {
                            return std::erf(std::sqrt(square)) / std::sqrt(square);
                          });
  return Select(Abs(x) < 1, near_zero, Sign(x) * (1 - Erfc(Abs(x))));
}

// exp(-x²). The exponential magnifies the rounding of x², so an exact square is split off.
Array Gaussian(Array x) {
  constexpr double kGrid = 64;
  const Array coarse = Floor(x * kGrid) * (1 / kGrid);
  return Exp(-(coarse * coarse)) * Exp((coarse - x) * (coarse + x));
}

// Shepherd and Laframboise's method: (1 + 2x) exp(x²) erfc(x) is nearly constant, and smooth in
// t = (x - k) / (x + k).
Array WideErfc(Array x) {
  constexpr double kCentre = 3.75;
  const Array a = Minimum(Abs(x), kErfcLimit);
  const double last = (kErfcLimit - kCentre) / (kErfcLimit + kCentre);
  const Array scaled = Approximate((a - kCentre) / (a + kCentre), -1, last, [](long double t) {
    const long double y = kCentre * (1 + t) / (1 - t);
    return std::exp(y * y) * std::erfc(y) * (1 + 2 * y);
  });
  const Array tail = Select(a == kErfcLimit, 0, Gaussian(a) * scaled / (1 + 2 * a));
  return Select(x < 0, 2 - tail, tail);
}

// erfinv(y) / y where w = -log(1 - y²), by bisection.
long double ExactInverseRatio(long double w) {
  constexpr int kHalvings = 80;
  const long double y = std::sqrt(-std::expm1(-w));
  const long double complement = std::exp(-w) / (1 + y);
  long double low = 0;
  long double high = 2 * kErfcLimit;
  for (int i = 0; i < kHalvings; ++i) {
    const long double middle = (low + high) / 2;
    (std::erfc(middle) > complement ? low : high) = middle;
  }
  return low / y;
}

// erfinv(y), given 1 - y² as well, which the caller can compute without cancellation.
Array InverseFromComplement(Array y, Array one_minus_square) {
  constexpr double kTailStart = 6.25;
  constexpr double kTailEnd = 745;  // -log of the least float64.
  const Array w = -Log(one_minus_square);
  const Array centre = Approximate(w, 0, kTailStart, ExactInverseRatio);
  const Array tail =
      Sqrt(w) * Approximate(Log(w), std::log(kTailStart), std::log(kTailEnd), [](long double u) {
        return ExactInverseRatio(std::exp(u)) / std::exp(u / 2);
      });
  return y * Select(one_minus_square == 0, kInfinity, Select(w < kTailStart, centre, tail));
}

}  // namespace

Array Erf(Array x) {
  return x.dtype() == DType::kFloat64 ? DoubleErf(x) : InSinglePrecision(SingleErf, x);
}

Array Erfc(Array x) { return InSinglePrecision(WideErfc, x); }

Array ErfInv(Array x) {
  return InSinglePrecision([](Array y) { return InverseFromComplement(y, (1 - y) * (1 + y)); }, x);
}

Array Ndtri(Array p) {
  const auto quantile = [](Array q) {
    return InverseFromComplement(2 * q - 1, 4 * q * (1 - q)) * std::numbers::sqrt2;
  };
  return InSinglePrecision(quantile, p);
}

}  // namespace weir::hlo
