#include "compiler/reference/special_functions.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace weir::reference {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// The Bernoulli numbers B2, B4, ...
constexpr std::array kBernoulli = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                   5.0 / 66, -691.0 / 2730, 7.0 / 6,  -3617.0 / 510};

// From here on, the asymptotic series below are as accurate as a double.
constexpr int kAsymptoticStart = 24;

bool IsPole(double x) { return x <= 0 && x == std::floor(x); }

}  // namespace

double BesselI1e(double x) {
  const double size = std::abs(x);
  double term = 1;
  double sum = 1;
  if (size < kAsymptoticStart) {
    for (int k = 1; term > kEpsilon * sum; ++k) {
      term *= size * size / (4.0 * k * (k + 1));
      sum += term;
    }
    return x / 2 * sum * std::exp(-size);
  }
  for (int k = 1; std::abs(term) > kEpsilon; ++k) {
    const double odd = 2.0 * k - 1;
    term *= (odd * odd - 4) / (8 * k * size);
    sum += term;
  }
  return std::copysign(sum / std::sqrt(2 * kPi) / std::sqrt(size), x);
}

double Digamma(double x) {
  if (IsPole(x)) {
    return kNan;
  }
  double sum = 0;
  if (x < 0) {
    sum = -kPi / std::tan(kPi * (x - std::round(x)));
    x = 1 - x;
  }
  while (x < kAsymptoticStart) {
    sum -= 1 / x;
    x += 1;
  }
  double power = 1;
  double order = 0;
  for (const double bernoulli : kBernoulli) {
    power /= x * x;
    order += 2;
    sum -= bernoulli * power / order;
  }
  return sum + std::log(x) - 1 / (2 * x);
}

double ErfInv(double x) {
  const double size = std::abs(x);
  if (!(size < 1)) {
    return size == 1 ? x * kInfinity : kNan;
  }
  // Newton's method, from a guess that is within a few percent.
  constexpr int kSteps = 8;
  constexpr double kCentre = 0.5;
  double y = std::sqrt(-std::log1p(-size * size) * (size < kCentre ? kPi / 4 : 0.86));
  for (int step = 0; step < kSteps; ++step) {
    const double slope = 2 * std::numbers::inv_sqrtpi * std::exp(-y * y);
    const double tail = std::erfc(y);
    y += size < kCentre ? (size - std::erf(y)) / slope : std::log(tail / (1 - size)) * tail / slope;
  }
  return std::copysign(y, x);
}

double LogGamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double Polygamma(double order, double x) {
  if (order == 0) {
    return Digamma(x);
  }
  if (order < 0 || order != std::floor(order)) {
    return kNan;
  }
  const double sign = std::fmod(order, 2) == 0 ? -1 : 1;
  return sign * std::tgamma(order + 1) * Zeta(order + 1, x);
}

double Zeta(double x, double q) {
  if (x == 1) {
    return kInfinity;
  }
  if (!(x > 1) || std::isnan(q) || (q <= 0 && x != std::floor(x))) {
    return kNan;
  }
  if (IsPole(q)) {
    return std::fmod(x, 2) == 0 ? kInfinity : kNan;
  }
  if (q < 0) {
    // The terms with a negative base mirror a stretch of the series from 1 - fraction on.
    const double fraction = q - std::floor(q);
    const double sign = std::fmod(x, 2) == 0 ? 1 : -1;
    return Zeta(x, fraction) + sign * (Zeta(x, 1 - fraction) - Zeta(x, 1 - q));
  }

  // The first terms as they are, and the others by the Euler-Maclaurin formula.
  double sum = 0;
  for (int k = 0; k < kAsymptoticStart; ++k) {
    sum += std::pow(q + k, -x);
  }
  const double base = q + kAsymptoticStart;
  const double next = std::pow(base, -x);
  if (next == 0) {
    return sum;
  }
  sum += next * (base / (x - 1) + 0.5);
  double term = next * x / (2 * base);
  double order = 2;
  for (const double bernoulli : kBernoulli) {
    sum += bernoulli * term;
    term *= (x + order - 1) * (x + order) / ((order + 1) * (order + 2) * base * base);
    order += 2;
  }
  return sum;
}

}  // namespace weir::reference
