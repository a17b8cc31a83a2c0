// Sums and products of 8-bit tensors, rounded exactly as LiteRT's default kernels round them.

#include <cmath>

#include "compiler/lite/raise/rules.h"

namespace weir::lite::raise {
namespace {

constexpr DType kInt = DType::kInt32;

struct Operands {
  Scheme left;
  Scheme right;
  Scheme result;
  mlir::NamedAttrList rounding;
};

std::optional<Operands> OperandsOf(Node& node) {
  const std::optional<Scheme> left = node.SchemeOf(0);
  const std::optional<Scheme> right = node.SchemeOf(1);
  const std::optional<Scheme> result = node.ResultScheme();
  const std::optional<mlir::NamedAttrList> rounding = node.RoundingToResult();
  if (!left || !right || !result || !rounding) return std::nullopt;
  for (const Scheme& scheme : {*left, *right, *result}) {
    if (scheme.is_per_axis() || SizeOf(scheme.storage) != 1) return std::nullopt;
  }
  return Operands{*left, *right, *result, *rounding};
}

void Multiply(Node& node, const Operands& operands) {
  const auto centred = [&](size_t index, const Scheme& scheme) {
    return node.With("Sub", node.Cast(node.Stored(index), DType::kFloat32),
                     static_cast<double>(scheme.zero()));
  };
  const Value product = node.Apply("Mul", {centred(0, operands.left), centred(1, operands.right)});
  const float factor = operands.left.scale() * operands.right.scale() / operands.result.scale();
  node.SetStored(node.Apply(operands.result.storage, "_LiteRound",
                            node.With("Mul", product, factor), operands.rounding));
}

// Both factors become integers that share one shift. False if the sum could overflow.
bool Add(Node& node, const Operands& operands, float sign) {
  constexpr int kFactorBits = 20;
  constexpr float kLeastFactor = 0x1p-10F;
  constexpr float kGreatestFactor = 0x1p8F;
  const float left = operands.left.scale() / operands.result.scale();
  const float right = operands.right.scale() / operands.result.scale();
  const float larger = std::max(left, right);
  if (!(larger >= kLeastFactor && larger < kGreatestFactor)) return false;

  const int shift = kFactorBits - std::ilogb(larger);
  const double left_factor = std::rint(std::ldexp(left, shift));
  const double right_factor = sign * std::rint(std::ldexp(right, shift));
  const double offset = std::ldexp(0.5, shift) -
                        (left_factor * static_cast<double>(operands.left.zero())) -
                        (right_factor * static_cast<double>(operands.right.zero()));
  Value sum = node.Apply("AddV2", {node.With("Mul", node.Cast(node.Stored(0), kInt), left_factor),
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

}  // namespace

bool RaiseIntegerArithmetic(Node& node) {
  const tfl::Kind kind = tfl::KindOf(node.op());
  if (kind != tfl::Kind::kAdd && kind != tfl::Kind::kSub && kind != tfl::Kind::kMul) return false;
  const std::optional<Operands> operands = OperandsOf(node);
  if (!operands) return false;
  if (kind != tfl::Kind::kMul) return Add(node, *operands, kind == tfl::Kind::kSub ? -1 : 1);
  Multiply(node, *operands);
  return true;
}

}  // namespace weir::lite::raise
