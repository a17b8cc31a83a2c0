#include "compiler/codegen/graph/winograd.h"

#include <cmath>

namespace weir::codegen {
namespace {

// Where the polynomials are evaluated, beside infinity. Powers of two keep the
// input and output transforms exact.
constexpr std::array<double, kMostWinogradPoints - 1> kPoints = {0, 1, -1, 2, -2, 0.5, -0.5};

// The coefficients of the product of (x - point) over the first `count` points
// but number `skipped`, padded to `count` + 1.
std::vector<double> VanishingPolynomial(int count, int skipped) {
  std::vector<double> coefficients(count + 1);
  coefficients[0] = 1;
  for (int i = 0; i < count; ++i) {
    if (i == skipped) continue;
    for (int power = count; power >= 0; --power) {
      const double lower = power > 0 ? coefficients[power - 1] : 0;
      coefficients[power] = lower - kPoints[i] * coefficients[power];
    }
  }
  return coefficients;
}

}  // namespace

// Toom-Cook multiplication, transposed.
WinogradMatrices MakeWinogradMatrices(int tile, int taps) {
  const int points = tile + taps - 1;
  const int finite = points - 1;
  WinogradMatrices matrices{.weights = Matrix(points, std::vector<double>(taps)),
                            .output = Matrix(tile, std::vector<double>(points))};
  for (int i = 0; i < points; ++i) matrices.input.push_back(VanishingPolynomial(finite, i));

  for (int i = 0; i < finite; ++i) {
    double scale = 1;
    for (int j = 0; j < finite; ++j) scale *= i == j ? 1 : kPoints[i] - kPoints[j];
    for (int tap = 0; tap < taps; ++tap)
      matrices.weights[i][tap] = std::pow(kPoints[i], tap) / scale;
    for (int out = 0; out < tile; ++out) matrices.output[out][i] = std::pow(kPoints[i], out);
  }
  matrices.weights[finite][taps - 1] = 1;
  matrices.output[tile - 1][finite] = 1;
  return matrices;
}

}  // namespace weir::codegen
