// Arithmetic on 8-bit tensors, rounded exactly as LiteRT's default kernels round them.

#include <cmath>

#include "compiler/lite/raise/rules.h"

namespace weir::lite::raise {
namespace {

using enum tfl::Kind;

constexpr DType kFloat = DType::kFloat32;
constexpr DType kInt = DType::kInt32;

struct Operands {
  Scheme left;
  Scheme right;
  Scheme result;
  mlir::NamedAttrList rounding;
};

// A unary op has its operand on both sides.
std::optional<Operands> OperandsOf(Node& node, bool is_binary) {
  const std::optional<Scheme> left = node.SchemeOf(0);
  const std::optional<Scheme> right = node.SchemeOf(is_binary ? 1 : 0);
  const std::optional<Scheme> result = node.ResultScheme();
  const std::optional<mlir::NamedAttrList> rounding = node.RoundingToResult();
  if (!left || !right || !result || !rounding) return std::nullopt;
  for (const Scheme& scheme : {*left, *right, *result}) {
    if (scheme.is_per_axis() || SizeOf(scheme.storage) != 1 || !std::isnormal(scheme.scale()))
      return std::nullopt;
  }
  return Operands{*left, *right, *result, *rounding};
}

Value Centred(Node& node, size_t operand, const Scheme& scheme, DType dtype) {
  return node.With("Sub", node.Cast(node.Stored(operand), dtype),
                   static_cast<double>(scheme.zero()));
}

void SetRounded(Node& node, const Operands& operands, Value steps, float factor) {
  node.SetStored(node.Apply(operands.result.storage, "_LiteRound", node.With("Mul", steps, factor),
                            operands.rounding));
}

bool Multiply(Node& node, const Operands& operands) {
  const Value left = Centred(node, 0, operands.left, kFloat);
  SetRounded(node, operands, node.Apply("Mul", {left, Centred(node, 1, operands.right, kFloat)}),
             operands.left.scale() * operands.right.scale() / operands.result.scale());
  return true;
}

bool Mean(Node& node, const Operands& operands) {
  const Value mean =
      node.Apply("Mean", {Centred(node, 0, operands.left, kFloat), node.Stored(1)},
                 {{"keep_dims", node.getBoolAttr(node.IntOption("keep_dims") != 0)}});
  SetRounded(node, operands, mean, operands.left.scale() / operands.result.scale());
  return true;
}

bool HardSwish(Node& node, const Operands& operands) {
  constexpr float kGreatestRatio = 128;
  if (operands.left.scale() >= operands.result.scale() * kGreatestRatio) return false;
  mlir::NamedAttrList attributes = operands.rounding;
  attributes.set("input_zero_point", node.getI64IntegerAttr(operands.left.zero()));
  attributes.set("input_scale", node.getF32FloatAttr(operands.left.scale()));
  attributes.set("output_scale", node.getF32FloatAttr(operands.result.scale()));
  node.SetStored(node.Apply(operands.result.storage, "_LiteHardSwish", node.Stored(0), attributes));
  return true;
}

// Both operands are first brought to a common step, 64 times finer than the larger of theirs.
bool SquaredDifference(Node& node, const Operands& operands) {
  constexpr int kSpread = 128;
  constexpr int kLimit = 1 << 15;
  const auto rescale = [&](DType dtype, Value steps, double scale, mlir::NamedAttrList attributes) {
    attributes.set("fixed_point", node.getStringAttr("halves_away"));
    return node.Apply(dtype, "_LiteRescale", {steps, node.Scalar(DType::kFloat64, scale)},
                      attributes);
  };
  const double common = 2.0 * std::max(operands.left.scale(), operands.right.scale());
  const auto in_common = [&](size_t operand, const Scheme& scheme) {
    return rescale(kInt, node.With("Mul", Centred(node, operand, scheme, kInt), kSpread),
                   scheme.scale() / common,
                   Attributes{{"min", node.getI64IntegerAttr(-kLimit)},
                              {"max", node.getI64IntegerAttr(kLimit)}});
  };
  const Value gap = node.Apply("Sub", {in_common(0, operands.left), in_common(1, operands.right)});
  node.SetStored(rescale(operands.result.storage, node.Apply("Square", gap),
                         common * common / (kSpread * kSpread * operands.result.scale()),
                         operands.rounding));
  return true;
}

// Both factors become integers that share one shift. False if the sum could overflow.
bool Add(Node& node, const Operands& operands) {
  constexpr int kFactorBits = 20;
  constexpr float kLeastFactor = 0x1p-10F;
  constexpr float kGreatestFactor = 0x1p8F;
  const float left = operands.left.scale() / operands.result.scale();
  const float right = operands.right.scale() / operands.result.scale();
  const float larger = std::max(left, right);
  if (!(larger >= kLeastFactor && larger < kGreatestFactor)) return false;

  const double sign = tfl::KindOf(node.op()) == kSub ? -1 : 1;
  const int shift = kFactorBits - std::ilogb(larger);
  const double left_factor = std::rint(std::ldexp(left, shift));
  const double right_factor = sign * std::rint(std::ldexp(right, shift));
  const double offset = std::ldexp(0.5, shift) -
                        (left_factor * static_cast<double>(operands.left.zero())) -
                        (right_factor * static_cast<double>(operands.right.zero()));
  Value sum =
      node.Apply("AddV2", {node.With("Mul", node.Cast(node.Stored(0), kInt), left_factor),
                           node.With("Mul", node.Cast(node.Stored(1), kInt), right_factor)});
  sum = node.With("RightShift", node.With("AddV2", sum, offset), shift);

  for (const auto [op_type, attribute] :
       {std::pair("AddV2", "zero_point"), {"Maximum", "min"}, {"Minimum", "max"}}) {
    const int64_t level = llvm::cast<mlir::IntegerAttr>(operands.rounding.get(attribute)).getInt();
    sum = node.With(op_type, sum, static_cast<double>(level));
  }
  node.SetStored(node.Cast(sum, operands.result.storage));
  return true;
}

struct IntegerRule {
  tfl::Kind kind;
  bool is_binary;
  bool (*raise)(Node& node, const Operands& operands);
};

constexpr IntegerRule kRules[] = {
    {kAdd, true, Add},
    {kHardSwish, false, HardSwish},
    {kMean, false, Mean},
    {kMul, true, Multiply},
    {kSquaredDifference, true, SquaredDifference},
    {kSub, true, Add},
};

}  // namespace

bool RaiseIntegerArithmetic(Node& node) {
  const IntegerRule* rule = std::ranges::find(kRules, tfl::KindOf(node.op()), &IntegerRule::kind);
  if (rule == std::end(kRules)) return false;
  const std::optional<Operands> operands = OperandsOf(node, rule->is_binary);
  return operands && rule->raise(node, *operands);
}

}  // namespace weir::lite::raise
