#include <cmath>
#include <complex>
#include <numbers>

#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

using std::numbers::pi;

Tensor Doubles(const std::vector<double>& values) {
  return Values(DType::kFloat64, {std::ssize(values)}, values);
}

// Compares an op with `exact` at evenly spaced points, which float32 holds exactly.
void ExpectAccurate(std::string_view op, double (*exact)(double), double low, double high) {
  constexpr int kSteps = 128;
  for (const DType dtype : {DType::kFloat32, DType::kFloat64}) {
    std::vector<double> points;
    std::vector<double> expected;
    for (int i = 0; i <= kSteps; ++i) {
      points.push_back(static_cast<float>(low + (high - low) * i / kSteps));
      expected.push_back(exact(points.back()));
    }
    const double tolerance = dtype == DType::kFloat32 ? 5e-7 : 2e-14;
    EXPECT_THAT(RunOp(op, {Values(dtype, {kSteps + 1}, points)}),
                Gives(Values(dtype, {kSteps + 1}, expected), tolerance))
        << op;
  }
}

TEST(Transcendental, AgreesWithTheStandardLibraryInsideAndOutsideEachDomain) {
  ExpectAccurate("Asin", std::asin, -2, 2);
  ExpectAccurate("Acos", std::acos, -2, 2);
  ExpectAccurate("Atan", std::atan, -50, 50);
  ExpectAccurate("Sinh", std::sinh, -89, 89);
  ExpectAccurate("Cosh", std::cosh, -89, 89);
  ExpectAccurate("Asinh", std::asinh, -1e30, 1e30);
  ExpectAccurate("Asinh", std::asinh, -4, 4);
  ExpectAccurate("Acosh", std::acosh, -8, 8);
  ExpectAccurate("Atanh", std::atanh, -2, 2);
  ExpectAccurate("Erf", std::erf, -6, 6);
  ExpectAccurate("Erfc", std::erfc, -6, 6);
  ExpectAccurate("Lgamma", std::lgamma, -16, 16);
}

TEST(Transcendental, TakesTheSameSideOfEachBranchCutAsTheStandardLibrary) {
  using Number = std::complex<double>;
  const std::pair<const char*, Number (*)(const Number&)> functions[] = {
      {"Asin", std::asin},   {"Acos", std::acos},   {"Atan", std::atan}, {"Sinh", std::sinh},
      {"Asinh", std::asinh}, {"Acosh", std::acosh}, {"Cosh", std::cosh}, {"Atanh", std::atanh}};
  for (const auto& [op, exact] : functions) {
    std::vector<Number> points = {{0.5, 1.5}, {-2, 0.25}, {-2, 0.0}, {-2, -0.0}, {0.0, 3}};
    const Tensor input = Tensor::Vector(points);
    for (Number& point : points) point = exact(point);
    EXPECT_THAT(RunOp(op, {input}), Gives(Tensor::Vector(points), 1e-14)) << op;
  }
}

TEST(Transcendental, SaturatesErfExactly) {
  EXPECT_THAT(RunOp("Erf", {Floats({5}, {-INFINITY, -5, 4.25, 1e30, NAN})}),
              Gives(Floats({5}, {-1, -1, 1, 1, NAN}), 0));
}

TEST(Transcendental, InvertsTheErrorFunctionFarIntoTheTail) {
  const auto normal = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  EXPECT_THAT(RunOp("Ndtri", {Doubles({normal(-30), normal(-4), normal(1), 0.5, 0, 1, 2})}),
              Gives(Doubles({-30, -4, 1, 0, -INFINITY, INFINITY, NAN}), 1e-13));
  EXPECT_THAT(RunOp("Erfinv", {Doubles({std::erf(0.25), std::erf(-1.5), -1})}),
              Gives(Doubles({0.25, -1.5, -INFINITY}), 1e-13));
}

TEST(Transcendental, GivesTheClosedFormsOfZetaAndPolygamma) {
  using std::numbers::egamma;
  const double half = -egamma - 2 * std::numbers::ln2;
  EXPECT_THAT(RunOp("Digamma", {Doubles({1, 0.5, -0.5, 0, -3})}),
              Gives(Doubles({-egamma, half, half + 2, NAN, NAN}), 1e-14));
  EXPECT_THAT(RunOp("Zeta", {Doubles({2, 2, 1, 0.5, 2}), Doubles({1, -0.5, 1, 1, -1})}),
              Gives(Doubles({pi * pi / 6, pi * pi / 2 + 4, INFINITY, NAN, INFINITY}), 1e-14));
  EXPECT_THAT(RunOp("Polygamma", {Doubles({0, 1, 3, 1.5}), Doubles({1})}),
              Gives(Doubles({-egamma, pi * pi / 6, std::pow(pi, 4) / 15, NAN}), 1e-14));
}

TEST(Transcendental, GivesTheClosedFormsOfTheIncompleteFunctions) {
  const Tensor a = Doubles({0.5, 0.5, 2, 1, 1, -1});
  const Tensor x = Doubles({0.25, 9, 1, 0, INFINITY, 1});
  EXPECT_THAT(RunOp("Igamma", {a, x}),
              Gives(Doubles({std::erf(0.5), std::erf(3), 1 - 2 / std::exp(1), 0, 1, NAN}), 1e-13));
  EXPECT_THAT(RunOp("Igammac", {a, x}),
              Gives(Doubles({std::erfc(0.5), std::erfc(3), 2 / std::exp(1), 1, 0, NAN}), 1e-13));
  EXPECT_THAT(RunOp("Betainc", {Doubles({0.5}), Doubles({0.5}), Doubles({0, 0.25, 0.75, 1, 2})}),
              Gives(Doubles({0, 1.0 / 3, 2.0 / 3, 1, NAN}), 1e-13));
}

TEST(Transcendental, AgreesWithTheStandardLibrarysBesselFunctions) {
  ExpectAccurate(
      "BesselI0e", [](double x) { return std::cyl_bessel_i(0, x) / std::exp(x); }, 0, 32);
  ExpectAccurate(
      "BesselI1e", [](double x) { return std::cyl_bessel_i(1, x) / std::exp(x); }, 0, 32);
  ExpectAccurate("BesselK0", [](double x) { return std::cyl_bessel_k(0, x); }, 0.01, 8);
  ExpectAccurate("BesselK1", [](double x) { return std::cyl_bessel_k(1, x); }, 0.01, 8);
}

TEST(Transcendental, ConjugatesTheResultInSomeComplexGradients) {
  const auto number = [](double re, double im) { return Values(DType::kComplex64, {}, {re, im}); };
  EXPECT_THAT(RunOp("TanhGrad", {number(1, 2), number(3, 5)}), Gives(number(32, 8)));
  EXPECT_THAT(RunOp("SqrtGrad", {number(0, 1), number(2, 0)}), Gives(number(0, 1)));
}

}  // namespace
}  // namespace weir::ops
