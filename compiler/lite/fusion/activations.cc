// An activation has many spellings, so it is recognised by what it computes. The expression may use
// only arithmetic and a few fixed functions, which leaves it no room to agree with the activation
// at every sample and yet differ in between.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compiler/dialect/tf/node.h"
#include "compiler/lite/fusion/fusions.h"

namespace weir::lite {
namespace {

// Lets through constants that were typed to five digits, and still tells the two GELUs apart.
constexpr double kTolerance = 3e-5;
constexpr int kMostOps = 24;
constexpr double kSamples[] = {2.7,  -2.7,  0,   0.01, -0.3, 0.6, -1, 1.4,  -1.9, 2.99, -2.99,
                               3.01, -3.01, 3.6, -4.5, 5.9,  -7,  20, -300, 1e4,  -1e9, 1e12};

struct Function {
  llvm::StringRef op_type;
  double (*apply)(double, double);
};

constexpr Function kFunctions[] = {
    {"Add", [](double a, double b) { return a + b; }},
    {"AddV2", [](double a, double b) { return a + b; }},
    {"Sub", [](double a, double b) { return a - b; }},
    {"Mul", [](double a, double b) { return a * b; }},
    {"Div", [](double a, double b) { return a / b; }},
    {"RealDiv", [](double a, double b) { return a / b; }},
    {"Pow", [](double a, double b) { return std::pow(a, b); }},
    {"Maximum", [](double a, double b) { return std::max(a, b); }},
    {"Minimum", [](double a, double b) { return std::min(a, b); }},
    {"Neg", [](double a, double) { return -a; }},
    {"Square", [](double a, double) { return a * a; }},
    {"Erf", [](double a, double) { return std::erf(a); }},
    {"Erfc", [](double a, double) { return std::erfc(a); }},
    {"Tanh", [](double a, double) { return std::tanh(a); }},
    {"Relu", [](double a, double) { return std::max(a, 0.0); }},
    {"Relu6", [](double a, double) { return std::clamp(a, 0.0, 6.0); }},
};

struct Activation {
  Kind kind;
  bool approximate;
  double (*apply)(double);
};

constexpr Activation kActivations[] = {
    {Kind::kGelu, false, [](double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; }},
    {Kind::kGelu, true,
     [](double x) {
       constexpr double kCubic = 0.044715;
       return x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + kCubic * x * x * x))) / 2;
     }},
    {Kind::kHardSwish, false, [](double x) { return x * std::clamp(x + 3, 0.0, 6.0) / 6; }},
};

// `y` where `x` is `sample`, or NaN if it depends on anything else.
// NOLINTNEXTLINE(misc-no-recursion): at most `budget` deep.
double Evaluate(Value y, Value x, double sample, int& budget) {
  if (y == x) return sample;
  if (IsKnown(y)) return RankOf(y) <= RankOf(x) ? KnownScalar(y).value_or(NAN) : NAN;
  Operation* op = y.getDefiningOp();
  const auto* function = std::ranges::find(kFunctions, tf::OpType(op), &Function::op_type);
  if (function == std::end(kFunctions) || --budget < 0) return NAN;
  double operands[2] = {};
  for (auto [number, operand] : llvm::zip(operands, op->getOperands())) {
    number = Evaluate(operand, x, sample, budget);
    if (std::isnan(number)) return NAN;
  }
  return function->apply(operands[0], operands[1]);
}

bool Computes(Value y, Value x, const Activation& activation) {
  return llvm::all_of(kSamples, [&](double sample) {
    int budget = kMostOps;
    const double error = Evaluate(y, x, sample, budget) - activation.apply(sample);
    return std::abs(error) <= kTolerance * std::max(1.0, std::abs(sample));
  });
}

bool IsProduct(Operation* op) {
  return llvm::is_contained({"Mul", "Div", "RealDiv"}, tf::OpType(op));
}

}  // namespace

Values FuseActivation(Operation* op) {
  if (!IsProduct(op) || DTypeOf(op->getResult(0)) != DType::kFloat32) return {};

  // Each activation has its input as a factor.
  constexpr size_t kMostFactors = 8;
  Values factors(op->getOperands());
  for (size_t next = 0; next < std::min(factors.size(), kMostFactors); ++next) {
    const Value x = factors[next];
    if (IsKnown(x)) continue;
    if (IsProduct(x.getDefiningOp())) llvm::append_range(factors, x.getDefiningOp()->getOperands());
    for (const Activation& activation : kActivations) {
      if (!Computes(op->getResult(0), x, activation)) continue;
      Builder builder(op);
      if (activation.kind != Kind::kGelu) return {builder.Unary(activation.kind, x)};
      return {builder.Op(Kind::kGelu, x.getType(), x, {{"approximate", activation.approximate}})};
    }
  }
  return {};
}

}  // namespace weir::lite
