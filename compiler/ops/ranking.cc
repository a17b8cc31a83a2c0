// Ops that find elements by their order.

#include "compiler/algorithms/ranking.h"

#include <algorithm>
#include <vector>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

using hlo::InsertionSide;

void InferArgExtreme(ShapeInference& op) {
  const InferredShape& input = op.Input(0);
  if (input.rank() < 1) return;
  const std::optional<int64_t> known_axis = op.InputInt(1);
  if (!known_axis) return op.SetOutput(0, InferredShape::OfRank(input.rank() - 1));
  const int64_t axis = hlo::CanonicalAxis(*known_axis, input.rank());
  op.SetOutput(0, Join(input.First(axis), input.From(axis + 1)));
}

void AddArgExtreme(OpTable& table, std::string_view name, Array (*find)(Array, int64_t, DType)) {
  table.Add(name)
      .In("input: T, dimension: Tidx")
      .Out("output: output_type")
      .Attr("T: {real, quantized, bool}, Tidx: {int16, index} = int32")
      .Attr("output_type: {int16, uint16, index} = int64")
      .ShapeLike("dimension")
      .Shape(InferArgExtreme)
      .Lower([find](Lowering& op) {
        const Array x = op.Input(0);
        const Array keys = x.dtype() == DType::kBool ? Convert(x, DType::kUInt8) : x;
        return find(keys, op.InputInt(1), op.OutputDType());
      });
}

Results ValuesAndIndices(const Lowering& op, const Dim& k) {
  const hlo::Ranking top = TopK(op.Input(0), k);
  return Arrays{top.values, Convert(top.indices, op.OutputDType(1))};
}

Results LowerTopKOfAttribute(Lowering& op) { return ValuesAndIndices(op, op.Attr<int64_t>("k")); }

void InferTopK(ShapeInference& op) {
  op.SetAllOutputs(Join(op.Input(0).First(-1), {op.InputInt(1).value_or(kUnknown)}));
}

// The exact answer meets any recall target.
Results LowerApproxTopK(Lowering& op) {
  const int64_t last = op.InputOfMinRank(0, 1).rank() - 1;
  const int64_t axis = hlo::CanonicalAxis(op.Attr<int64_t>("reduction_dimension"), last + 1);
  const auto oriented = [&](Array x) { return op.Attr<bool>("is_max_k") ? x : -x; };
  const hlo::Ranking top = TopK(oriented(MoveAxis(op.Input(0), axis, last)), op.Attr<int64_t>("k"));
  return Arrays{MoveAxis(oriented(top.values), last, axis), MoveAxis(top.indices, last, axis)};
}

Results LowerNthElement(Lowering& op) {
  const Array x = op.InputOfMinRank(0, 1);
  const Dim n = op.InputDim(1);
  Require(n >= 0 && n < x.dim(-1), "n is ", n, ", but the last axis has size ", x.dim(-1));
  const Dim place = op.Attr<bool>("reverse") ? n : x.dim(-1) - 1 - n;
  return IndexInDim(TopK(x, place + 1).values, -1, place);
}

// A row with a prediction that is not finite, or whose target is no class, is never in the top k.
Array InTopK(const Lowering& op, const hlo::Operand& k) {
  const Array predictions = op.InputOfRank(0, 2);
  const Array targets = Convert(op.InputOfRank(1, 1), DType::kInt64);
  Require(predictions.dim(0) == targets.dim(0), "there are ", predictions.dim(0),
          " rows of predictions, but ", targets.dim(0), " targets");

  const Array chosen = Take(predictions, ExpandDims(targets, 1), 1, /*batch_dims=*/1);
  const Array better = ReduceSum(Convert(predictions > chosen, DType::kInt64), {1});
  const Array is_class = (targets >= 0) & (targets < predictions.dim(1));
  return is_class & ReduceAll(IsFinite(predictions), {1}) & (better < k);
}

void AddBound(OpTable& table, std::string_view name, InsertionSide side) {
  table.Add(name)
      .In("sorted_inputs: T, values: T")
      .Out("output: out_type")
      .Attr("T: real, out_type: index = int32")
      .Shape([](ShapeInference& op) { op.SetOutput(0, op.Input(1)); })
      .Lower([side](Lowering& op) {
        const Array sorted = op.InputOfRank(0, 2);
        const Array values = op.InputOfRank(1, 2);
        Require(sorted.dim(0) == values.dim(0), "the inputs must have equally many rows, but are ",
                sorted, " and ", values);
        return Convert(SearchSorted(sorted, values, side), op.OutputDType());
      });
}

Results LowerBucketize(Lowering& op) {
  const auto& boundaries = op.Attr<std::vector<float>>("boundaries");
  Require(std::is_sorted(boundaries.begin(), boundaries.end()), "the boundaries must be sorted");

  const Array x = op.Input(0);
  const DType dtype = x.dtype() == DType::kFloat64 ? DType::kFloat64 : DType::kFloat32;
  const Array sorted = op.builder().FloatConstant(dtype, {std::ssize(boundaries)},
                                                  {boundaries.begin(), boundaries.end()});
  return SearchSorted(sorted, Convert(x, dtype), InsertionSide::kAfter);
}

void RegisterTopK(OpTable& table) {
  table.Add("TopK")
      .In("input: T")
      .Out("values: T, indices: int32")
      .Attr("k: int >= 0, sorted: bool = true, T: real")
      .Lower(LowerTopKOfAttribute);
  table.Add("TopKV2")
      .In("input: T, k: Tk")
      .Out("values: T, indices: index_type")
      .Attr("sorted: bool = true, T: real")
      .Attr("Tk: {int16, index} = int32, index_type: {int16, index} = int32")
      .ShapeLike("k")
      .Shape(InferTopK)
      .Lower([](Lowering& op) { return ValuesAndIndices(op, op.InputDim(1)); });
  table.Add("ApproxTopK")
      .In("input: T")
      .Out("values: T, indices: int32")
      .Attr("k: int >= 0, reduction_dimension: int = -1, recall_target: float = 0.95")
      .Attr("is_max_k: bool = true, reduction_input_size_override: int = -1")
      .Attr("aggregate_to_topk: bool = true, T: floating")
      .Lower(LowerApproxTopK);
  table.Add("NthElement")
      .In("input: T, n: int32")
      .Out("values: T")
      .Attr("reverse: bool = false, T: real")
      .ShapeLike("n")
      .Shape([](ShapeInference& op) { op.SetOutput(0, op.Input(0).First(-1)); })
      .Lower(LowerNthElement);
  table.Add("InTopK")
      .In("predictions: float, targets: T")
      .Out("precision: bool")
      .Attr("k: int, T: index = int32")
      .Lower([](Lowering& op) { return InTopK(op, op.Attr<int64_t>("k")); });
  table.Add("InTopKV2")
      .In("predictions: float, targets: T, k: T")
      .Out("precision: bool")
      .Attr("T: index = int32")
      .Lower([](Lowering& op) { return InTopK(op, Convert(op.InputOfRank(2, 0), DType::kInt64)); });
}

}  // namespace

void RegisterRankingOps(OpTable& table) {
  AddArgExtreme(table, "ArgMax", hlo::ArgMax);
  AddArgExtreme(table, "ArgMin", hlo::ArgMin);
  RegisterTopK(table);

  AddBound(table, "LowerBound", InsertionSide::kBefore);
  AddBound(table, "UpperBound", InsertionSide::kAfter);
  table.Add("Bucketize")
      .In("input: T")
      .Out("output: int32")
      .Attr("T: {index, float, double}, boundaries: list(float)")
      .Shape(SameAsInput)
      .Lower(LowerBucketize);
}

}  // namespace weir::ops
