#include <algorithm>
#include <cmath>

#include "compiler/lite/builder/layers.h"
#include "compiler/lite/fusion/channels.h"
#include "compiler/lite/fusion/simplifications.h"

namespace weir::lite {
namespace {

using enum Kind;

// Where a layer has its operands, and its weights their channels. The weights are operand 1.
struct Layout {
  Kind kind;
  unsigned input;
  unsigned bias;
  int output_axis;
  int input_axis;
};

constexpr Layout kLayouts[] = {
    {kConv2d, 0, 2, 0, 3},         {kConv3d, 0, 2, 4, 3},        {kDepthwiseConv2d, 0, 2, 3, 3},
    {kFullyConnected, 0, 2, 0, 1}, {kTransposeConv, 2, 3, 0, 3},
};

// Null unless `op` is a float layer whose weights and bias are constants.
const Layout* LayoutOf(Operation* op) {
  const auto* layout = std::ranges::find(kLayouts, tfl::KindOf(op), &Layout::kind);
  if (layout == std::end(kLayouts) || op->getNumOperands() <= layout->bias) return nullptr;
  const Value bias = tfl::OptionalOperand(op, layout->bias);
  const bool is_plain = IsKnown(op->getOperand(1)) && DTypeOf(op->getOperand(1)) == DType::kFloat32;
  return is_plain && (!bias || IsKnown(bias)) ? layout : nullptr;
}

// The op whose elements `x` has in the same order, if nothing else sees them. Else null.
Operation* SoleProducer(Value x) {
  while (x.hasOneUse()) {
    Operation* op = x.getDefiningOp();
    if (tfl::KindOf(op) != kReshape) return op;
    x = op->getOperand(0);
  }
  return nullptr;
}

// The numbers that the elements of `x` meet in turn, over and over. Empty if the constant
// broadcasts in any other way, or if that period does not divide `channels`.
std::vector<float> Period(const WithConstant& operands, int64_t channels) {
  if (DTypeOf(operands.constant) != DType::kFloat32) return {};
  Ints sizes = ShapeOf(operands.constant);
  const Ints whole = ShapeOf(operands.x);
  if (sizes.size() > whole.size()) return {};
  sizes.erase(sizes.begin(), std::ranges::find_if(sizes, [](int64_t size) { return size != 1; }));
  const int64_t count = ElementCount(sizes);
  if (!std::equal(sizes.rbegin(), sizes.rend(), whole.rbegin()) || count == 0 ||
      channels % count != 0)
    return {};
  const Tensor numbers = KnownValue(operands.constant).value();
  return {numbers.values<float>().begin(), numbers.values<float>().end()};
}

bool AreFinite(llvm::ArrayRef<float> numbers) {
  return llvm::all_of(numbers, [](float number) { return std::isfinite(number); });
}

void ScaleOperand(Operation* layer, unsigned operand, int axis, llvm::ArrayRef<float> factors) {
  const Value old = tfl::OptionalOperand(layer, operand);
  if (!old) return;
  layer->setOperand(operand,
                    Builder(layer).Constant(ScaleChannels(KnownValue(old).value(), axis, factors)));
}

void ShiftBias(Operation* layer, unsigned operand, int64_t channels, llvm::ArrayRef<float> terms) {
  const Value old = tfl::OptionalOperand(layer, operand);
  Tensor bias = old ? KnownValue(old).value().Clone() : Tensor(DType::kFloat32, {channels});
  for (auto [channel, number] : llvm::enumerate(bias.mutable_values<float>())) {
    number += terms[channel % terms.size()];
  }
  layer->setOperand(operand, Builder(layer).Constant(bias));
}

}  // namespace

Value FoldIntoLayer(Operation* op) {
  const Kind kind = tfl::KindOf(op);
  if (!llvm::is_contained({kAdd, kSub, kMul, kDiv}, kind)) return {};
  const WithConstant operands = MatchWithConstant(op->getResult(0), kind);
  Operation* layer = operands ? SoleProducer(operands.x) : nullptr;
  const Layout* layout = LayoutOf(layer);
  if (layout == nullptr || !HasNoActivation(layer)) return {};

  const int64_t channels = ShapeOf(layer->getOperand(1)).at(layout->output_axis);
  std::vector<float> numbers = Period(operands, channels);
  for (float& number : numbers) {
    if (kind == kSub) number = -number;
    if (kind == kDiv) number = 1 / number;
  }
  if (numbers.empty() || !AreFinite(numbers)) return {};
  if (kind == kAdd || kind == kSub) {
    ShiftBias(layer, layout->bias, channels, numbers);
  } else {
    ScaleOperand(layer, 1, layout->output_axis, numbers);
    ScaleOperand(layer, layout->bias, 0, numbers);
  }
  return operands.x;
}

Value FuseActivationIntoProducer(Operation* op) {
  constexpr std::pair<Kind, llvm::StringRef> kFusable[] = {
      {kRelu, "RELU"}, {kRelu6, "RELU6"}, {kReluN1To1, "RELU_N1_TO_1"}};
  constexpr Kind kHosts[] = {kAdd,          kAveragePool2d,  kConv2d,    kConv3d, kDepthwiseConv2d,
                             kDiv,          kFullyConnected, kMaxPool2d, kMul,    kSub,
                             kTransposeConv};
  const auto* row =
      std::ranges::find(kFusable, tfl::KindOf(op), &std::pair<Kind, llvm::StringRef>::first);
  if (row == std::end(kFusable)) return {};
  Operation* host = SoleProducer(op->getOperand(0));
  if (!llvm::is_contained(kHosts, tfl::KindOf(host)) || !HasNoActivation(host)) return {};
  host->setAttr(tfl::kActivationOption, mlir::StringAttr::get(op->getContext(), row->second));
  return op->getOperand(0);
}

Value AbsorbInputScale(Operation* op) {
  const Layout* layout = LayoutOf(op);
  if (layout == nullptr || !op->getOperand(layout->input).hasOneUse()) return {};
  const WithConstant operands = MatchWithConstant(op->getOperand(layout->input), kMul);
  if (!operands || RankOf(operands.x) == 0) return {};
  // With groups or a depth multiplier, the weights' channels are not the input's.
  const int64_t channels = ShapeOf(op->getOperand(1)).at(layout->input_axis);
  const std::vector<float> factors =
      Period(operands, ShapeOf(operands.x).back() == channels ? channels : 1);
  if (factors.empty() || !AreFinite(factors)) return {};
  ScaleOperand(op, 1, layout->input_axis, factors);
  op->setOperand(layout->input, operands.x);
  return op->getResult(0);
}

Value AbsorbPadding(Operation* op) {
  const Kind kind = tfl::KindOf(op);
  if ((kind != kConv2d && kind != kDepthwiseConv2d) || tfl::StringOption(op, "padding") != "VALID")
    return {};
  Operation* pad = tfl::DefinedBy(op->getOperand(0), kPad);
  if (pad == nullptr || !IsKnown(pad->getOperand(1))) return {};

  const Stepping stepping{
      .strides = {tfl::IntOption(op, "stride_h"), tfl::IntOption(op, "stride_w")},
      .dilations = {tfl::IntOption(op, "dilation_h_factor"),
                    tfl::IntOption(op, "dilation_w_factor")}};
  const Ints image = ShapeOf(pad->getOperand(0));
  const Ints taps = FixedShapeOf(op->getOperand(1));
  Ints same = {0, 0};
  for (size_t axis = 0; axis < 2; ++axis) {
    // With a stride of 1, every size has the same padding.
    const int64_t size = image.at(axis + 1);
    if (stepping.strides[axis] < 1 || (size == kOpen && stepping.strides[axis] > 1)) return {};
    const auto [before, after] =
        stepping.SamePadding(axis, std::max<int64_t>(size, 1), taps.at(axis + 1));
    same.insert(same.end(), {before, after});
  }
  same.insert(same.end(), {0, 0});
  if (same != KnownInts(pad->getOperand(1))) return {};
  op->setOperand(0, pad->getOperand(0));
  op->setAttr("padding", mlir::StringAttr::get(op->getContext(), "SAME"));
  return op->getResult(0);
}

}  // namespace weir::lite
