// The layers of neural networks: activations, losses, convolutions, pooling, normalisation,
// resizing and simulated quantisation.

#include <string>
#include <utility>

#include "compiler/gradients/rule.h"

namespace weir::gradients {
namespace {

void AddActivationRules(RuleTable& table) {
  // Each has an op of its name and "Grad", which takes the gradient and the input or the output.
  Add(table, "LeakyRelu Relu6",
      [](const Backward& op) { return Values{op.Similar(op.op() + "Grad", {op.dy(), op.x()})}; });
  Add(table, "Elu Relu Selu",
      [](const Backward& op) { return Values{Op(op.op() + "Grad", {op.dy(), op.y()})}; });

  Add(table, "LeakyReluGrad Relu6Grad ReluGrad", [](const Backward& op) {
    return Values{op.Similar(op.op(), {op.dy(), op.x(1)}), ZerosLike(op.x(1))};
  });
  Add(table, "EluGrad SeluGrad", [](const Backward& op) {
    const Value is_curved = Op("Less", {op.x(1), ScalarLike(op.x(1), 0)});
    return Values{Op(op.op(), {op.dy(), op.x(1)}), Masked(is_curved, op.dy() * op.x())};
  });
}

Value RowSums(const Value& x) { return Sum(x, -1, /*keep_dims=*/true); }

Value ThroughSoftmax(const Value& gradient, const Value& probabilities) {
  return (gradient - RowSums(gradient * probabilities)) * probabilities;
}

// The op's second output is the gradient of each loss by its logits.
Values CrossEntropyGradient(const Backward& op) {
  const Value& logits = op.x();
  const Value weights = Op("ExpandDims", {op.dy(0), -1});
  Value by_logits = weights * op.y(1);
  if (op.has_dy(1)) by_logits = by_logits + ThroughSoftmax(op.dy(1), Op("Softmax", {logits}));
  if (op.op().starts_with("Sparse")) return {by_logits};

  Value by_labels = -weights * Op("LogSoftmax", {logits});
  if (op.has_dy(1)) by_labels = by_labels - op.dy(1);
  return {Unbroadcast(by_logits, logits), Unbroadcast(by_labels, op.x(1))};
}

// A convolution and the two ops that undo it are each other's gradients.
void AddConvolutionRules(RuleTable& table, const std::string& name,
                         const std::string& version = "") {
  const std::string input_op = name + "BackpropInput" + version;
  const std::string filter_op = name + "BackpropFilter" + version;
  const auto by_input = [=](const Backward& op, const Value& input, const Value& filter,
                            const Value& output) {
    return op.Similar(input_op, {ShapeOf(input), filter, output});
  };
  const auto by_filter = [=](const Backward& op, const Value& input, const Value& filter,
                             const Value& output) {
    return op.Similar(filter_op, {input, ShapeOf(filter), output});
  };

  Add(table, name, [=](const Backward& op) {
    return Values{by_input(op, op.x(0), op.x(1), op.dy()),
                  by_filter(op, op.x(0), op.x(1), op.dy())};
  });
  Add(table, input_op, [=](const Backward& op) {
    return Values{
        {}, by_filter(op, op.dy(), op.x(1), op.x(2)), op.Similar(name, {op.dy(), op.x(1)})};
  });
  Add(table, filter_op, [=](const Backward& op) {
    return Values{
        by_input(op, op.x(0), op.dy(), op.x(2)), {}, op.Similar(name, {op.x(0), op.dy()})};
  });
}

void AddPoolingRules(RuleTable& table) {
  for (const std::string name : {"AvgPool", "AvgPool3D"}) {
    Add(table, name, [=](const Backward& op) {
      return Values{op.Similar(name + "Grad", {ShapeOf(op.x()), op.dy()})};
    });
    Add(table, name + "Grad",
        [=](const Backward& op) { return Values{{}, op.Similar(name, {op.dy()})}; });
  }
  Add(table, "MaxPool MaxPool3D", [](const Backward& op) {
    return Values{op.Similar(op.op() + "Grad", {op.x(), op.y(), op.dy()})};
  });
  Add(table, "MaxPoolGrad MaxPool3DGrad", [](const Backward& op) {
    return Values{ZerosLike(op.x(0)), ZerosLike(op.x(1)),
                  op.Similar(op.op() + "Grad", {op.x(0), op.x(1), op.dy()})};
  });
  Add(table, "MaxPoolV2", [](const Backward& op) {
    return Values{op.Similar("MaxPoolGradV2", {op.x(), op.y(), op.dy(), op.x(1), op.x(2)})};
  });
  Add(table, "MaxPoolWithArgmax", [](const Backward& op) {
    return Values{op.Similar("MaxPoolGradWithArgmax", {op.x(), op.dy(), op.y(1)})};
  });
}

// As in TensorFlow, nothing flows back through the statistics that it returns, or into the given
// ones.
Values BatchNormGradient(const Backward& op) {
  const bool is_training = op.Attr<bool>("is_training");
  const std::string version = op.op().substr(std::string_view("FusedBatchNorm").size());
  Values inputs = {op.dy(), op.x(), op.x(1), is_training ? op.y(3) : op.x(3),
                   is_training ? op.y(4) : op.x(4)};
  if (version == "V3") inputs.push_back(op.y(5));
  Values gradients = op.SimilarOutputs("FusedBatchNormGrad" + version, inputs);
  gradients.resize(3);
  return gradients;
}

void AddImageRules(RuleTable& table) {
  Add(table, "ResizeBilinear", [](const Backward& op) {
    return Values{op.Similar("ResizeBilinearGrad", {op.dy(), op.x()})};
  });
  Add(table, "ResizeNearestNeighbor", [](const Backward& op) {
    const Value size = Op("Slice", {ShapeOf(op.x()), Ints{1}, Ints{2}});
    return Values{op.Similar("ResizeNearestNeighborGrad", {op.dy(), size})};
  });
}

// Rounding is taken to be the identity, or no training could cross it.
void AddQuantizationRules(RuleTable& table) {
  Add(table, "FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel",
      [](const Backward& op) {
        Values inputs = op.xs();
        inputs.insert(inputs.begin(), op.dy());
        return op.SimilarOutputs(op.op() + "Gradient", inputs);
      });
  Add(table, "QuantizeAndDequantizeV2 QuantizeAndDequantizeV3",
      [](const Backward& op) { return Values{op.dy()}; });
}

}  // namespace

void AddNetworkRules(RuleTable& table) {
  AddActivationRules(table);
  Add(table, "Softmax", [](const Backward& op) { return Values{ThroughSoftmax(op.dy(), op.y())}; });
  Add(table, "LogSoftmax",
      [](const Backward& op) { return Values{op.dy() - RowSums(op.dy()) * Exp(op.y())}; });
  Add(table, "SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits",
      CrossEntropyGradient);

  Add(table, "BiasAdd BiasAddV1",
      [](const Backward& op) { return Values{op.dy(), op.Similar("BiasAddGrad", {op.dy()})}; });
  Add(table, "BiasAddGrad", [](const Backward& op) {
    return Values{op.Similar("BiasAdd", {ZerosLike(op.x()), op.dy()})};
  });
  AddConvolutionRules(table, "Conv2D");
  AddConvolutionRules(table, "Conv3D", "V2");
  AddConvolutionRules(table, "DepthwiseConv2dNative");
  AddPoolingRules(table);

  Add(table, "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", BatchNormGradient);
  Add(table, "LRN",
      [](const Backward& op) { return Values{op.Similar("LRNGrad", {op.dy(), op.x(), op.y()})}; });
  AddImageRules(table);
  AddQuantizationRules(table);
}

}  // namespace weir::gradients
