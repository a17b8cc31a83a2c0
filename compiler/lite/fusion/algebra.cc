#include <algorithm>
#include <cmath>

#include "compiler/lite/fusion/simplifications.h"

namespace weir::lite {
namespace {

using enum Kind;

// The one number that a constant repeats, if it does and if it broadcasts nothing else.
std::optional<double> Uniform(const WithConstant& operands) {
  if (!operands || DTypeOf(operands.x) != DType::kFloat32) return std::nullopt;
  const Ints own = ShapeOf(operands.constant);
  const Ints other = ShapeOf(operands.x);
  const auto fits = [](int64_t size, int64_t within) { return size == 1 || size == within; };
  if (own.size() > other.size() || !std::equal(own.rbegin(), own.rend(), other.rbegin(), fits))
    return std::nullopt;
  const Tensor numbers = KnownValue(operands.constant).value();
  if (numbers.size() == 0 || !llvm::all_equal(numbers.values<float>())) return std::nullopt;
  return numbers.values<float>().front();
}

Value InputOf(Value x, Kind kind) {
  Operation* op = x ? tfl::DefinedBy(x, kind) : nullptr;
  return op != nullptr ? op->getOperand(0) : Value();
}

// `x`, held between two numbers.
struct Clamp {
  Value x;
  double low = -HUGE_VAL;
  double high = HUGE_VAL;

  // Takes in the op that makes `x`, if it is a bound of a kind that is not there yet.
  bool Extend() {
    const WithConstant above = MatchWithConstant(x, kMaximum);
    const WithConstant below = MatchWithConstant(x, kMinimum);
    if (std::isinf(low) && InputOf(x, kRelu)) {
      *this = {InputOf(x, kRelu), 0, high};
    } else if (const std::optional<double> least = Uniform(above); least && std::isinf(low)) {
      *this = {above.x, *least, high};
    } else if (const std::optional<double> most = Uniform(below); most && std::isinf(high)) {
      *this = {below.x, low, *most};
    } else {
      return false;
    }
    return true;
  }
};

Value AsRelu(Operation* op) {
  constexpr std::tuple<double, double, Kind> kRelus[] = {
      {0, 6, kRelu6}, {-1, 1, kReluN1To1}, {0, 1, kRelu0To1}};
  Clamp clamp{op->getResult(0)};
  if (!clamp.Extend()) return {};
  const Clamp outer = clamp;
  if (clamp.Extend()) {
    for (const auto& [low, high, kind] : kRelus) {
      if (clamp.low == low && clamp.high == high) return Builder(op).Unary(kind, clamp.x);
    }
  }
  const bool is_relu = tfl::KindOf(op) == kMaximum && outer.low == 0;
  return is_relu ? Builder(op).Unary(kRelu, outer.x) : Value();
}

// max(x, alpha * x)
Value AsLeakyRelu(Operation* op, Value x, Value other) {
  const WithConstant scaled = MatchWithConstant(other, kMul);
  const std::optional<double> alpha = Uniform(scaled);
  if (scaled.x != x || !alpha || *alpha < 0 || *alpha > 1) return {};
  return Builder(op).Op(kLeakyRelu, x.getType(), x, {{"alpha", *alpha}});
}

// relu(x) + minus_alpha * relu(-x)
Value AsParametricRelu(Operation* op, Value positive, Value negative) {
  const Value x = InputOf(positive, kRelu);
  const WithConstant scaled = MatchWithConstant(negative, kMul);
  if (!x || !scaled || InputOf(InputOf(scaled.x, kRelu), kNeg) != x || !HasNoActivation(op))
    return {};
  if (ShapeOf(x) != ShapeOf(op->getResult(0)) || RankOf(x) > 4) return {};
  Tensor alpha = KnownValue(scaled.constant).value().Clone();
  for (float& number : alpha.mutable_values<float>()) number = -number;
  Builder builder(op);
  return builder.Op(kPrelu, x.getType(), {x, builder.Constant(alpha)});
}

// x * rsqrt(max(sum(x * x), epsilon)) over the last axis, with the epsilon that the kernel has.
Value AsL2Normalization(Operation* op, Value x, Value factor) {
  constexpr float kEpsilon = 1e-12F;
  const Value bounded = InputOf(factor, kRsqrt);
  const WithConstant floor = bounded ? MatchWithConstant(bounded, kMaximum) : WithConstant();
  if (Uniform(floor) != kEpsilon || InputOf(InputOf(floor.x, kSum), kSquare) != x ||
      !HasNoActivation(op))
    return {};
  Operation* sum = floor.x.getDefiningOp();
  if (tfl::IntOption(sum, "keep_dims") == 0 ||
      KnownInts(sum->getOperand(1)) != Ints{RankOf(x) - 1} || RankOf(x) > 4)
    return {};
  return Builder(op).Unary(kL2Normalization, x);
}

// Whether `op` is a transpose of the last two axes alone.
bool SwapsLastAxes(Operation* op) {
  if (tfl::KindOf(op) != kTranspose || RankOf(op->getResult(0)) < 2) return false;
  Ints swap = Sequence(0, RankOf(op->getResult(0)));
  std::iter_swap(swap.rbegin(), swap.rbegin() + 1);
  return KnownInts(op->getOperand(1)) == swap;
}

// The transpose of a * b' is b * a'.
Value SwapFactors(Operation* transpose, Operation* product) {
  if (!product->hasOneUse() || !SwapsLastAxes(transpose) || tfl::IntOption(product, "adj_x") != 0 ||
      tfl::IntOption(product, "adj_y") == 0) {
    return {};
  }
  return Builder(transpose).Op(kBatchMatMul, transpose->getResult(0).getType(),
                               {product->getOperand(1), product->getOperand(0)},
                               {{"adj_x", false}, {"adj_y", true}});
}

// The kernel reads its second operand either way round.
Value AbsorbTranspose(Operation* product) {
  Operation* transpose = product->getOperand(1).getDefiningOp();
  if (!SwapsLastAxes(transpose)) return {};
  product->setOperand(1, transpose->getOperand(0));
  product->setAttr(
      "adj_y", mlir::BoolAttr::get(product->getContext(), tfl::IntOption(product, "adj_y") == 0));
  return product->getResult(0);
}

// A reshape that only puts back the axes of a reduction.
Value KeepReducedAxes(Operation* reshape) {
  Operation* reduction = reshape->getOperand(0).getDefiningOp();
  const Kind kind = tfl::KindOf(reduction);
  if (!llvm::is_contained({kMean, kReduceMax, kReduceMin, kSum}, kind) || !reduction->hasOneUse())
    return {};
  const Value x = reduction->getOperand(0);
  Ints axes = KnownInts(reduction->getOperand(1));
  Ints shape = ShapeOf(x);
  for (int64_t& axis : axes) {
    axis = FromFront(axis, std::ssize(shape));
    shape[axis] = 1;
  }
  if (shape != ShapeOf(reshape->getResult(0)) || llvm::count(shape, kOpen) > 1) return {};
  return Builder(reduction).Reduce(kind, x, axes, /*keep_dims=*/true);
}

Value SimplifyTranspose(Operation* op) {
  const Value x = op->getOperand(0);
  if (!IsKnown(op->getOperand(1))) return {};
  const Ints permutation = KnownInts(op->getOperand(1));
  if (IsKnown(x)) return Builder(op).Transpose(x, permutation);
  if (Operation* product = tfl::DefinedBy(x, kBatchMatMul)) return SwapFactors(op, product);
  Operation* earlier = tfl::DefinedBy(x, kTranspose);
  if (earlier == nullptr) return {};
  return Builder(op).Transpose(earlier->getOperand(0),
                               Pick(KnownInts(earlier->getOperand(1)), permutation));
}

Value SimplifyReshape(Operation* op) {
  const Value x = op->getOperand(0);
  const Value result = op->getResult(0);
  if (HasFixedShape(result) && IsKnown(x)) return Builder(op).Reshape(x, ShapeOf(result));
  if (x.getType() == result.getType() && llvm::count(ShapeOf(x), kOpen) <= 1) return x;
  const Value earlier = InputOf(x, kReshape);
  if (!earlier) return {};
  op->setOperand(0, earlier);
  return result;
}

// A product of rows that are only flattened for it and restored after it needs neither reshape.
Value KeepDimensions(Operation* reshape) {
  Operation* layer = tfl::DefinedBy(reshape->getOperand(0), kFullyConnected);
  const Value x = layer != nullptr ? InputOf(layer->getOperand(0), kReshape) : Value();
  if (!x || !layer->hasOneUse()) return {};
  Ints shape = ShapeOf(x);
  const Ints weights = FixedShapeOf(layer->getOperand(1));
  if (shape.empty() || std::exchange(shape.back(), weights.at(0)) != weights.at(1) ||
      shape != ShapeOf(reshape->getResult(0)) || llvm::count(shape, kOpen) > 1) {
    return {};
  }
  layer->setOperand(0, x);
  layer->setAttr("keep_num_dims", mlir::BoolAttr::get(layer->getContext(), shape.size() != 2));
  layer->getResult(0).setType(reshape->getResult(0).getType());
  return layer->getResult(0);
}

}  // namespace

bool HasNoActivation(Operation* op) {
  const llvm::StringRef activation = tfl::StringOption(op, tfl::kActivationOption);
  return activation.empty() || activation == "NONE";
}

WithConstant MatchWithConstant(Value result, Kind kind) {
  Operation* op = tfl::DefinedBy(result, kind);
  if (op == nullptr || !HasNoActivation(op)) return {};
  if (IsKnown(op->getOperand(1))) return {op->getOperand(0), op->getOperand(1)};
  const bool commutes = kind != kSub && kind != kDiv;
  return commutes && IsKnown(op->getOperand(0)) ? WithConstant{op->getOperand(1), op->getOperand(0)}
                                                : WithConstant();
}

Value SimplifyMovement(Operation* op) {
  if (tfl::KindOf(op) == kTranspose) return SimplifyTranspose(op);
  if (tfl::KindOf(op) == kBatchMatMul) return AbsorbTranspose(op);
  if (tfl::KindOf(op) == kBitcast) {
    const Value source = InputOf(op->getOperand(0), kBitcast);
    return source && source.getType() == op->getResult(0).getType() ? source : Value();
  }
  if (tfl::KindOf(op) != kReshape) return {};
  for (const auto simplify : {SimplifyReshape, KeepDimensions, KeepReducedAxes}) {
    if (const Value simpler = simplify(op)) return simpler;
  }
  return {};
}

Value SimplifyArithmetic(Operation* op) {
  constexpr std::pair<Kind, double> kNeutral[] = {{kAdd, 0}, {kSub, 0}, {kMul, 1}, {kDiv, 1}};
  for (const auto& [kind, neutral] : kNeutral) {
    const WithConstant operands = MatchWithConstant(op->getResult(0), kind);
    if (Uniform(operands) == neutral) return operands.x;
  }
  return AsRelu(op);
}

Value RecognizeBuiltin(Operation* op) {
  constexpr std::pair<Kind, Value (*)(Operation*, Value, Value)> kSpellings[] = {
      {kMaximum, AsLeakyRelu}, {kAdd, AsParametricRelu}, {kMul, AsL2Normalization}};
  for (const auto& [kind, recognize] : kSpellings) {
    if (tfl::KindOf(op) != kind || DTypeOf(op->getResult(0)) != DType::kFloat32) continue;
    const Value fused = recognize(op, op->getOperand(0), op->getOperand(1));
    return fused ? fused : recognize(op, op->getOperand(1), op->getOperand(0));
  }
  return {};
}

}  // namespace weir::lite
