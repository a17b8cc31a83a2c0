#include "compiler/lite/quantize/integer_layers.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "compiler/dialect/tfl/ops.h"
#include "compiler/lite/quantize/conversions.h"
#include "compiler/lite/quantize/levels.h"
#include "compiler/lite/quantize/op_forms.h"

namespace weir::lite {
namespace {

using mlir::Operation;

Scheme SchemeOfWeights(const Tensor& weights, int axis, const std::optional<Scheme>& trained) {
  constexpr int8_t kUnusedLevel = -128;
  const bool may_serve = trained && (!trained->is_per_axis() || trained->axis == axis) &&
                         llvm::all_of(trained->zeros, [](int64_t zero) { return zero == 0; });
  if (may_serve &&
      !llvm::is_contained(Quantize(weights, *trained).values<int8_t>(), kUnusedLevel)) {
    return *trained;
  }
  return SymmetricScheme(weights, axis);
}

// Coarsens weights that are so small beside their bias that it would overflow.
void MakeRoomForBias(std::span<const float> bias, float input_scale, Scheme& scheme) {
  constexpr float kGreatestBias = 0x1p29F;
  for (size_t channel = 0; channel < bias.size(); ++channel) {
    float& scale = scheme.scales[scheme.is_per_axis() ? channel : 0];
    scale = std::max(scale, std::abs(bias[channel]) / (input_scale * kGreatestBias));
  }
}

// Where the inputs of one weight lie.
struct Wiring {
  int64_t outputs;
  int64_t inputs;  // The size of the weights' last axis.
  int64_t channels;
  bool is_depthwise;
  bool is_grouped;

  int64_t OutputOf(int64_t offset, int64_t size) const {
    return is_depthwise ? offset % outputs : offset / (size / outputs);
  }

  // A dense layer may take several rows of channels as one.
  int64_t ChannelOf(int64_t offset, int64_t output) const {
    if (is_depthwise) return output * channels / outputs;
    const int64_t group = is_grouped ? output * (channels / inputs) / outputs : 0;
    return ((group * inputs) + (offset % inputs)) % channels;
  }
};

void CorrectBias(Operation* op, const Tensor& weights, const Tensor& rounded,
                 std::span<const double> means, std::span<float> bias) {
  const tfl::Kind kind = tfl::KindOf(op);
  const Wiring wiring = {.outputs = std::ssize(bias),
                         .inputs = weights.shape().back(),
                         .channels = std::ssize(means),
                         .is_depthwise = kind == tfl::Kind::kDepthwiseConv2d,
                         .is_grouped = kind == tfl::Kind::kConv2d};
  if (means.empty() || (!wiring.is_grouped && wiring.inputs % wiring.channels != 0)) return;

  const std::span<const float> before = weights.values<float>();
  const std::span<const float> after = rounded.values<float>();
  std::vector<double> shifts(bias.size());
  for (int64_t offset = 0; offset < weights.size(); ++offset) {
    const int64_t output = wiring.OutputOf(offset, weights.size());
    shifts[output] += (after[offset] - before[offset]) * means[wiring.ChannelOf(offset, output)];
  }
  // Each output of a transposed convolution meets only some of the taps.
  const int64_t phases = kind == tfl::Kind::kTransposeConv
                             ? tfl::IntOption(op, "stride_h") * tfl::IntOption(op, "stride_w")
                             : 1;
  for (auto [value, shift] : llvm::zip_equal(bias, shifts)) {
    value -= static_cast<float>(shift / static_cast<double>(phases));
  }
}

void SetBias(Operation* op, unsigned position, const Tensor& bias, Scheme scheme,
             float input_scale) {
  scheme.storage = DType::kInt32;
  if (scheme.is_per_axis()) scheme.axis = 0;
  for (float& scale : scheme.scales) scale *= input_scale;

  mlir::OpBuilder builder(op);
  const mlir::Value old = tfl::OptionalOperand(op, position);
  const mlir::Value stored = QuantizedConstant(
      builder, (old ? old : op->getOperand(kWeightsOperand)).getLoc(), bias, scheme);
  op->setOperands(position, op->getNumOperands() - position, stored);
}

}  // namespace

void QuantizeWeightsAndBias(Operation* op, float input_scale, const std::optional<Scheme>& trained,
                            std::span<const double> input_means) {
  const WeightedLayout layout = LayoutOf(op);
  mlir::OpOperand& use = op->getOpOperand(kWeightsOperand);
  const mlir::Location location = use.get().getLoc();
  const Tensor weights = FiniteConstant(use.get()).value_or(Tensor());
  Scheme scheme = SchemeOfWeights(weights, layout.channel_axis, trained);
  mlir::OpBuilder builder(op);
  if (!layout.bias) return use.set(QuantizedConstant(builder, location, weights, scheme));

  const Dims channels = {weights.dim(layout.channel_axis)};
  const std::optional<Tensor> given = FiniteConstant(tfl::OptionalOperand(op, *layout.bias));
  Tensor bias = given ? given->Reshaped(channels).Clone() : Tensor(DType::kFloat32, channels);
  MakeRoomForBias(bias.values<float>(), input_scale, scheme);
  const Tensor stored = Quantize(weights, scheme);
  CorrectBias(op, weights, Dequantize(stored, scheme), input_means, bias.mutable_values<float>());
  use.set(tfl::CreateConstant(builder, location, stored, scheme.ToElementType(op->getContext())));
  SetBias(op, *layout.bias, bias, scheme, input_scale);
}

}  // namespace weir::lite
