#include "compiler/algorithms/gamma_function.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "compiler/algorithms/precision.h"
#include "compiler/algorithms/series.h"
#include "compiler/builder/hlo.h"

namespace weir::hlo {
namespace {

using std::numbers::pi;

// The Bernoulli numbers B2, B4, ..., on which every asymptotic series here is built.
constexpr std::array kBernoulli = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                   5.0 / 66, -691.0 / 2730, 7.0 / 6,  -3617.0 / 510};

// Those series reach float64's precision from here on; recurrences move smaller arguments up.
constexpr int kAsymptotic = 10;

// The sum of B_n * weight(n) * y^(n/2 - 1) over n = 2, 4, ...
Array BernoulliSeries(Array y, double (*weight)(double n)) {
  std::array<double, kBernoulli.size()> coefficients{};
  for (size_t k = 0; k < kBernoulli.size(); ++k) {
    coefficients[kBernoulli.size() - 1 - k] = kBernoulli[k] * weight(2.0 * (k + 1));
  }
  return Polynomial(y, coefficients);
}

Array IsWhole(Array x) { return x == Floor(x); }
Array IsPole(Array x) { return (x <= 0) & IsWhole(x); }
Array IsEven(Array x) { return IsWhole(x * 0.5); }

// πx less the nearest multiple of π, which is exact where πx itself would not be.
Array ReducedAngle(Array x) { return (x - RoundHalfEven(x)) * pi; }

Array PositiveLgamma(Array x) {
  const Array is_small = x < kAsymptotic;
  Array product = x;
  for (int k = 1; k < kAsymptotic; ++k) product = product * (x + k);

  const Array z = Select(is_small, x + kAsymptotic, x);
  const Array series = BernoulliSeries(1 / (z * z), [](double n) { return 1 / (n * (n - 1)); });
  const Array stirling = (z - 0.5) * (Log(z) - 1) + (std::log(2 * pi) - 1) / 2 + series / z;
  return Select((x == 1) | (x == 2), 0, stirling - Log(Select(is_small, product, 1)));
}

Array DoubleLgamma(Array x) {
  const Array direct = PositiveLgamma(Select(x < 0, 1 - x, x));
  const Array reflected = std::log(pi) - Log(Abs(Sin(ReducedAngle(x)))) - direct;
  return Select(IsPole(x), kInfinity, Select(x < 0, reflected, direct));
}

Array PositiveDigamma(Array x) {
  Array steps = 1 / x;
  for (int k = 1; k < kAsymptotic; ++k) steps = steps + 1 / (x + k);

  const Array z = x + kAsymptotic;
  const Array y = 1 / (z * z);
  return Log(z) - 0.5 / z - y * BernoulliSeries(y, [](double n) { return 1 / n; }) - steps;
}

Array DoubleDigamma(Array x) {
  const Array direct = PositiveDigamma(Select(x < 0, 1 - x, x));
  return Select(IsPole(x), kNan, Select(x < 0, direct - pi / Tan(ReducedAngle(x)), direct));
}

// Zeta for q > 0: the first terms one by one, and the rest by the Euler-Maclaurin formula.
Array PositiveZeta(Array s, Array q) {
  Array head = Pow(q, -s);
  for (int k = 1; k < kAsymptotic; ++k) head = head + Pow(q + k, -s);

  const Array z = q + kAsymptotic;
  Array factor = s / (2 * z);
  Array tail = 0.5 + kBernoulli[0] * factor;
  for (size_t k = 1; k < kBernoulli.size(); ++k) {
    const double n = 2.0 * (k + 1);
    factor = factor * (s + (n - 3)) * (s + (n - 2)) / (z * z * (n * (n - 1)));
    tail = tail + kBernoulli[k] * factor;
  }
  const Array first = Pow(z, -s);
  return head + Pow(z, 1 - s) / (s - 1) + Select(first == 0, 0, first * tail);
}

Array DoubleZeta(Array s, Array q) {
  // For whole s, the terms with q + k < 0 are, up to their sign, a difference of two zetas.
  const Array fraction = q - Floor(q);
  const Array negative_terms = PositiveZeta(s, 1 - fraction) - PositiveZeta(s, 1 - q);
  const Array positive_terms = PositiveZeta(s, Select(q < 0, fraction, q));
  const Array sum =
      positive_terms + Select(q < 0, Select(IsEven(s), negative_terms, -negative_terms), 0);

  const Array is_undefined = (s < 1) | ((q <= 0) & !IsWhole(s)) | (IsPole(q) & !IsEven(s));
  return Select(s == 1, kInfinity, Select(is_undefined, kNan, Select(IsPole(q), kInfinity, sum)));
}

Array DoublePolygamma(Array n, Array x) {
  const Array magnitude = Exp(DoubleLgamma(n + 1)) * DoubleZeta(n + 1, x);
  const Array value = Select(n == 0, DoubleDigamma(x), Select(IsEven(n), -magnitude, magnitude));
  return Select((n < 0) | !IsWhole(n), kNan, value);
}

struct GammaTails {
  Array lower;
  Array upper;
};

// Each tail has a continued fraction that converges fast where that tail is the smaller one.
GammaTails IncompleteGamma(Array a, Array x) {
  const Array is_upper = x > a + 1;
  const Array fraction = ContinuedFraction(Select(is_upper, x + 1 - a, a), [&](Array n) {
    const Array k = Floor(n * 0.5);
    const Array lower_numerator = Select(IsEven(n), k, -(a + k)) * x;
    return FractionTerm{.numerator = Select(is_upper, n * (a - n), lower_numerator),
                        .denominator = Select(is_upper, x + 2 * n + 1 - a, a + n)};
  });
  const Array smaller = Exp(a * Log(x) - x - DoubleLgamma(a)) / fraction;
  const Array vanishes = (x == kInfinity) | (a == kInfinity);
  const Array tail = Select((a > 0) & (x >= 0), Select(vanishes, 0, smaller), kNan);
  return {.lower = Select(is_upper, 1 - tail, tail), .upper = Select(is_upper, tail, 1 - tail)};
}

// I_x(a, b) by its continued fraction, which converges fast for x below the mean.
Array LowerBeta(Array a, Array b, Array x) {
  const Array fraction = ContinuedFraction(FullLike(x, 1), [&](Array n) {
    const Array m = Floor(n * 0.5);
    const Array product = Select(IsEven(n), m * (b - m), -(a + m) * (a + b + m));
    return FractionTerm{.numerator = product * x / ((a + (n - 1)) * (a + n)),
                        .denominator = ScalarLike(x, 1)};
  });
  const Array log_beta = DoubleLgamma(a) + DoubleLgamma(b) - DoubleLgamma(a + b);
  return Exp(a * Log(x) + b * Log1p(-x) - log_beta) / (a * fraction);
}

Array DoubleBetainc(Array a, Array b, Array x) {
  const Array is_upper = x > (a + 1) / (a + b + 2);
  const Array tail =
      LowerBeta(Select(is_upper, b, a), Select(is_upper, a, b), Select(is_upper, 1 - x, x));
  const Array is_defined = (a > 0) & (b > 0) & (x >= 0) & (x <= 1);
  return Select(is_defined, Select(is_upper, 1 - tail, tail), kNan);
}

}  // namespace

Array Lgamma(Array x) { return InDoublePrecision(DoubleLgamma, x); }
Array Digamma(Array x) { return InDoublePrecision(DoubleDigamma, x); }
Array Polygamma(Array n, Array x) { return InDoublePrecision(DoublePolygamma, n, x); }
Array Zeta(Array s, Array q) { return InDoublePrecision(DoubleZeta, s, q); }
Array Betainc(Array a, Array b, Array x) { return InDoublePrecision(DoubleBetainc, a, b, x); }

Array Igamma(Array a, Array x) {
  const auto lower = [](Array s, Array y) { return IncompleteGamma(s, y).lower; };
  return Select(x == 0, 0, InDoublePrecision(lower, a, x));
}

Array Igammac(Array a, Array x) {
  const auto upper = [](Array s, Array y) { return IncompleteGamma(s, y).upper; };
  return Select((a > 0) & (x == kInfinity), 0, InDoublePrecision(upper, a, x));
}

}  // namespace weir::hlo
