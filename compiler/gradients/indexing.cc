// Ops that pick or place elements by indices that are data.

#include <functional>

#include "compiler/gradients/rule.h"

namespace weir::gradients {
namespace {

// The gradient of any op that only copies elements of `x`, or writes zeros. `pick` applies it to
// the elements' positions, counted from one, which tells where each result came from.
Value Unpick(const Value& gradient, const Value& x,
             const std::function<Value(const Value&)>& pick) {
  const Value sources = pick(ReshapeLike(Iota(SizeOf(x)) + 1, x)) - 1;
  return ReshapeLike(Op("UnsortedSegmentSum", {gradient, sources, SizeOf(x)}), x);
}

Values UnpickFirstInput(const Backward& op) {
  return {Unpick(op.dy(), op.x(), [&](const Value& positions) {
    Values inputs = op.xs();
    inputs[0] = positions;
    return op.Similar(op.op(), inputs);
  })};
}

Value UngatherRows(const Backward& op, const Value& table) {
  return Op("UnsortedSegmentSum", {op.dy(), op.x(1), DimOf(table, 0)});
}

Value UngatherNd(const Backward& op, const Value& table) {
  return Op("ScatterNd", {op.x(1), op.dy(), Cast(ShapeOf(table), op.x(1).dtype())});
}

Value VariableOf(const Backward& op) {
  return Op("ReadVariableOp", {op.x()}, {{"dtype", op.Attr<DType>("dtype")}});
}

void AddGatherRules(RuleTable& table) {
  Add(table, "Gather", [](const Backward& op) { return Values{UngatherRows(op, op.x())}; });
  Add(table, "GatherV2", [](const Backward& op) {
    const bool takes_rows = op.Attr<int64_t>("batch_dims") == 0 && op.x(2).AsKnownInteger() == 0;
    return takes_rows ? Values{UngatherRows(op, op.x())} : UnpickFirstInput(op);
  });
  Add(table, "GatherNd", [](const Backward& op) { return Values{UngatherNd(op, op.x())}; });
  Add(table, "ResourceGather", [](const Backward& op) {
    if (op.Attr<int64_t>("batch_dims") != 0) Unsupported("it has no gradient with 'batch_dims'");
    return Values{UngatherRows(op, VariableOf(op))};
  });
  Add(table, "ResourceGatherNd",
      [](const Backward& op) { return Values{UngatherNd(op, VariableOf(op))}; });
  Add(table, "ExtractImagePatches ExtractVolumePatches", UnpickFirstInput);
  Add(table, "TopK TopKV2", [](const Backward& op) {
    const Attributes along_rows = {{"batch_dims", int64_t{-1}}};
    return Values{Unpick(op.dy(), op.x(), [&](const Value& positions) {
      return Op("GatherV2", {positions, op.y(1), -1}, along_rows);
    })};
  });
}

Value AtIndices(const Value& x, const Value& indices) { return Op("GatherNd", {x, indices}); }

// Values that tie share the gradient.
Values ScatterExtremeGradient(const Backward& op) {
  const DType dtype = op.dy().dtype();
  const Value kept = Cast(Op("Equal", {op.x(), op.y()}), dtype);
  const Value taken = Cast(Op("Equal", {op.x(2), AtIndices(op.y(), op.x(1))}), dtype);
  const Value share = op.dy() / Op("TensorScatterAdd", {kept, op.x(1), taken});
  return {kept * share, {}, taken * AtIndices(share, op.x(1))};
}

void AddScatterRules(RuleTable& table) {
  Add(table, "ScatterNd",
      [](const Backward& op) { return Values{{}, AtIndices(op.dy(), op.x())}; });
  Add(table, "ScatterNdNonAliasingAdd TensorScatterAdd",
      [](const Backward& op) { return Values{op.dy(), {}, AtIndices(op.dy(), op.x(1))}; });
  Add(table, "TensorScatterSub",
      [](const Backward& op) { return Values{op.dy(), {}, -AtIndices(op.dy(), op.x(1))}; });
  Add(table, "TensorScatterUpdate", [](const Backward& op) {
    return Values{
        Op(op.op(), {op.dy(), op.x(1), ZerosLike(op.x(2))}), {}, AtIndices(op.dy(), op.x(1))};
  });
  Add(table, "TensorScatterMax TensorScatterMin", ScatterExtremeGradient);
}

Values PartitionGradient(const Backward& op) {
  const Value positions = ReshapeLike(Iota(SizeOf(op.x(1))), op.x(1));
  Values inputs = Outputs(op.op(), {positions, op.x(1)},
                          {{"num_partitions", op.Attr<int64_t>("num_partitions")}});
  for (const Value& gradient : op.dys()) inputs.push_back(gradient);
  return {ReshapeLike(Op("DynamicStitch", inputs), op.x())};
}

Values StitchGradient(const Backward& op) {
  const int count = static_cast<int>(op.Attr<int64_t>("N"));
  Values gradients(count);
  for (int part = 0; part < count; ++part)
    gradients.push_back(Op("GatherV2", {op.dy(), op.x(part), 0}));
  return gradients;
}

}  // namespace

void AddIndexingRules(RuleTable& table) {
  AddGatherRules(table);
  AddScatterRules(table);
  Add(table, "OneHot", [](const Backward& op) {
    const Value& dy = op.dy();
    const Value on =
        dy * op.Similar("OneHot", {op.x(0), op.x(1), ScalarLike(dy, 1), ScalarLike(dy, 0)});
    return Values{{}, {}, SumOfAll(on), SumOfAll(dy - on)};
  });
  Add(table, "DynamicPartition", PartitionGradient);
  Add(table, "DynamicStitch ParallelDynamicStitch", StitchGradient);
}

}  // namespace weir::gradients
