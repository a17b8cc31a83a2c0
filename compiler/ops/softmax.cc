// Softmax, the cross-entropy losses that build on it, and L2Loss.

#include "compiler/algorithms/precision.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

Array RowSums(Array x) { return KeepDims(ReduceSum(x, {x.rank() - 1}), {x.rank() - 1}); }

// Subtracting each row's maximum keeps its exponentials finite.
Array BelowRowMaximum(Array x) {
  return x - KeepDims(ReduceMax(x, {x.rank() - 1}), {x.rank() - 1});
}

Array Softmax(Array logits) {
  const Array exponentials = Exp(BelowRowMaximum(logits));
  return exponentials * (1 / RowSums(exponentials));
}

Array LogSoftmax(Array logits) {
  const Array shifted = BelowRowMaximum(logits);
  return shifted - Log(RowSums(Exp(shifted)));
}

Arrays LowerCrossEntropy(Lowering& op) {
  const Shape shape = BroadcastShapes(op.Input(0).shape(), op.Input(1).shape());
  Require(shape.rank() == 2, "logits and labels must broadcast to a matrix, not to ", shape);
  const Array logits = BroadcastTo(Widen(op.Input(0)), shape);
  const Array labels = Widen(op.Input(1));
  return {Convert(ReduceSum(labels * -LogSoftmax(logits), {1}), op.OutputDType()),
          Convert(Softmax(logits) - labels, op.OutputDType())};
}

Arrays LowerSparseCrossEntropy(Lowering& op) {
  const Array logits = Widen(op.InputOfRank(0, 2));
  const Array labels = op.InputOfRank(1, 1);
  Require(logits.dim(0) == labels.dim(0), "there must be a label for each row of ", logits,
          ", but 'labels' is ", labels);
  Require(logits.dim(1) > 0, "there must be at least one class");
  Check((labels >= 0) & (labels < logits.dim(1)), "a label is outside the range of classes");

  const Array is_label =
      op.builder().Iota(labels.dtype(), logits.shape(), 1) == ExpandDims(labels, 1);
  return {Convert(ReduceSum(Select(is_label, -LogSoftmax(logits), 0), {1}), op.OutputDType()),
          Convert(Softmax(logits) - Convert(is_label, logits.dtype()), op.OutputDType())};
}

}  // namespace

void RegisterSoftmaxOps(OpTable& table) {
  table.Add("Softmax")
      .In("logits: T")
      .Out("softmax: T")
      .Attr("T: floating")
      .Shape(SameAsInput)
      .Lower([](Lowering& op) { return InSinglePrecision(Softmax, op.InputOfMinRank(0, 1)); });
  table.Add("LogSoftmax")
      .In("logits: T")
      .Out("logsoftmax: T")
      .Attr("T: floating")
      .Shape(SameAsInput)
      .Lower([](Lowering& op) { return InSinglePrecision(LogSoftmax, op.InputOfMinRank(0, 1)); });

  table.Add("SoftmaxCrossEntropyWithLogits")
      .In("features: T, labels: T")
      .Out("loss: T, backprop: T")
      .Attr("T: floating")
      .Lower(LowerCrossEntropy);
  table.Add("SparseSoftmaxCrossEntropyWithLogits")
      .In("features: T, labels: Tlabels")
      .Out("loss: T, backprop: T")
      .Attr("T: floating, Tlabels: index = int64")
      .Lower(LowerSparseCrossEntropy);

  table.Add("L2Loss")
      .In("t: T")
      .Out("output: T")
      .Attr("T: floating")
      .Shape(ScalarOutputs)
      .Lower([](Lowering& op) {
        const Array x = Widen(op.Input(0));
        return Convert(ReduceSum(x * x, hlo::AxisRange(0, x.rank())) * 0.5, op.OutputDType());
      });
}

}  // namespace weir::ops
