// Ops that read or write the slices that a tensor of indices names.

#include <algorithm>
#include <string>

#include "compiler/algorithms/rows.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/operands.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

struct GatherPlace {
  int64_t axis = 0;
  int64_t batch_dims = 0;
};

GatherPlace PlaceOf(int64_t axis, int64_t batch_dims, int64_t params_rank, int64_t indices_rank) {
  Require(batch_dims >= -indices_rank && batch_dims <= indices_rank, "batch_dims is ", batch_dims,
          ", but the indices have rank ", indices_rank);
  const GatherPlace place = {.axis = hlo::CanonicalAxis(axis, params_rank),
                             .batch_dims = batch_dims < 0 ? batch_dims + indices_rank : batch_dims};
  Require(place.batch_dims <= place.axis, "batch_dims must not exceed the axis");
  return place;
}

Array CheckedGather(const Lowering& op, int64_t axis, int64_t batch_dims) {
  const Array params = op.InputOfMinRank(0, 1);
  const Array indices = op.Input(1);
  const GatherPlace place = PlaceOf(axis, batch_dims, params.rank(), indices.rank());
  Require(params.shape().First(place.batch_dims) == indices.shape().First(place.batch_dims),
          "the batch axes of ", params, " and ", indices, " differ");

  const Array result = Take(params, indices, place.axis, place.batch_dims);
  if (result.elements() > 0) CheckInRange(indices, params.dim(place.axis), "an index");
  return result;
}

// Shapes are rearranged by gathers from vectors, of which only some elements may be known.
void GatherContents(ShapeInference& op) {
  const std::optional<Contents>& params = op.InputFacts(0).contents;
  const std::optional<Ints> indices = op.InputInts(1);
  if (op.Input(0).rank() != 1 || !params || !indices) return;
  Contents contents;
  for (const int64_t index : *indices) {
    if (index < 0 || index >= std::ssize(*params)) return;
    contents.push_back((*params)[index]);
  }
  op.OutputFacts(0).contents = contents;
}

void InferGather(ShapeInference& op, std::optional<int64_t> known_axis, int64_t batch_dims) {
  const InferredShape& params = op.Input(0);
  const InferredShape& indices = op.Input(1);
  if (!params.is_ranked() || !indices.is_ranked()) return;

  const GatherPlace place =
      PlaceOf(known_axis.value_or(-1), batch_dims, params.rank(), indices.rank());
  const InferredShape shape = Join(Join(params.First(place.axis), indices.From(place.batch_dims)),
                                   params.From(place.axis + 1));
  op.SetOutput(0, known_axis ? shape : InferredShape::OfRank(shape.rank()));
  GatherContents(op);
}

// The rows of a tensor that the `indices` of an Nd op name.
struct Points {
  Array rows;       // The tensor, with the axes that are indexed merged into one.
  Array positions;  // Along that axis; -1 for an index that is out of range and to be ignored.
  bool all_valid = true;
};

Points Locate(const Lowering& op, Array tensor, Array indices) {
  Require(indices.rank() >= 1, "the indices must have at least one axis");
  const int64_t depth = indices.dim(-1).value();
  Require(depth <= tensor.rank(), "an index has ", depth, " coordinates, but the tensor is ",
          tensor);
  const auto& policy = op.Attr<std::string>("bad_indices_policy");
  Require(policy.empty() || policy == "DEFAULT" || policy == "ERROR" || policy == "IGNORE",
          "unknown bad_indices_policy '", policy, "'");

  const Points points = {.rows = MergeLeadingAxes(tensor, depth),
                         .positions = LinearIndices(indices, tensor.shape().First(depth)),
                         .all_valid = policy != "IGNORE"};
  if (points.all_valid) Check(points.positions >= 0, "an index is out of range");
  return points;
}

Results LowerGatherNd(Lowering& op) {
  const Points points = Locate(op, op.InputOfMinRank(0, 1), op.Input(1));
  const Array result = Take(points.rows, points.positions, 0);
  if (points.all_valid) return result;
  const Ints point_axes = hlo::AxisRange(0, points.positions.rank());
  return Select(BroadcastInDim(points.positions >= 0, result.shape(), point_axes), result, 0);
}

void InferGatherNd(ShapeInference& op) {
  const int64_t depth = op.Input(1).dim(-1);
  if (depth != kUnknown) op.SetOutput(0, Join(op.Input(1).First(-1), op.Input(0).From(depth)));
}

Array ScatterNd(const Lowering& op, Array tensor, Array indices, Array updates,
                const hlo::Combiner& combine) {
  if (indices.elements() == 0 && updates.elements() == 0) return tensor;
  const Points points = Locate(op, tensor, indices);
  return Reshape(ScatterRows(points.rows, points.positions, updates, combine), tensor.shape());
}

Array Accumulate(Array sum, Array term) {
  return sum.dtype() == DType::kBool ? sum | term : sum + term;
}

Results LowerScatterNd(Lowering& op) {
  const Array zeros = op.builder().Zeros(op.OutputDType(), InputShape(op, 2));
  return ScatterNd(op, zeros, op.Input(0), op.Input(1), Accumulate);
}

void AddTensorScatter(OpTable& table, std::string_view name, const hlo::Combiner& combine,
                      std::string_view first_input = "tensor: T") {
  table.Add(name)
      .In(first_input)
      .In("indices: Tindices, updates: T")
      .Out("output: T")
      .Attr("T: type, Tindices: {int16, uint16, index}, bad_indices_policy: string = ''")
      .Shape(SameAsInput)
      .Lower([combine](Lowering& op) {
        return ScatterNd(op, op.Input(0), op.Input(1), op.Input(2), combine);
      });
}

// The indices wrap around. The result is a new tensor: the input is never changed.
void AddInplace(OpTable& table, std::string_view name, const hlo::Combiner& combine) {
  table.Add(name)
      .In("x: T, i: int32, v: T")
      .Out("y: T")
      .Attr("T: type")
      .Shape(SameAsInput)
      .Lower([combine](Lowering& op) {
        const Array x = op.InputOfMinRank(0, 1);
        const Array rows = (op.InputOfRank(1, 1) % x.dim(0) + x.dim(0)) % x.dim(0);
        return ScatterRows(x, rows, op.Input(2), combine);
      });
}

// The greatest index sets the size of the result. Later rows win, and rows not named are zero.
Results LowerDynamicStitch(Lowering& op) {
  const Arrays indices = op.InputList(0);
  const Arrays data = op.InputList(1);
  int64_t size = 0;
  for (const Array part : indices) {
    for (const int64_t index : EvaluateDims(part).values()) {
      Require(index >= 0, "index ", index, " is negative");
      size = std::max(size, index + 1);
    }
  }
  Require(data[0].rank() >= indices[0].rank(), "the data has fewer axes than its indices");
  const Shape shape = data[0].shape().From(indices[0].rank()).Inserted(0, size);
  Array merged = op.builder().Zeros(op.OutputDType(), shape);
  for (size_t i = 0; i < data.size(); ++i) {
    merged = ScatterRows(merged, indices[i], data[i], hlo::Replace);
  }
  return merged;
}

void RegisterGathers(OpTable& table) {
  table.Add("Gather")
      .In("params: Tparams, indices: Tindices")
      .Out("output: Tparams")
      .Attr("validate_indices: bool = true, Tparams: type, Tindices: index")
      .Shape([](ShapeInference& op) { InferGather(op, /*known_axis=*/0, /*batch_dims=*/0); })
      .Lower([](Lowering& op) { return CheckedGather(op, /*axis=*/0, /*batch_dims=*/0); });
  table.Add("GatherV2")
      .In("params: Tparams, indices: Tindices, axis: Taxis")
      .Out("output: Tparams")
      .Attr("batch_dims: int = 0, Tparams: type, Tindices: {int16, index}, Taxis: index")
      .ShapeLike("axis")
      .Shape([](ShapeInference& op) {
        InferGather(op, op.InputInt(2), op.Attr<int64_t>("batch_dims"));
      })
      .Lower([](Lowering& op) {
        return CheckedGather(op, op.InputInt(2), op.Attr<int64_t>("batch_dims"));
      });
  table.Add("GatherNd")
      .In("params: Tparams, indices: Tindices")
      .Out("output: Tparams")
      .Attr("Tparams: type, Tindices: {int16, index}, bad_indices_policy: string = ''")
      .Shape(InferGatherNd)
      .Lower(LowerGatherNd);
}

}  // namespace

void RegisterIndexingOps(OpTable& table) {
  RegisterGathers(table);

  table.Add("ScatterNd")
      .In("indices: Tindices, updates: T, shape: Tindices")
      .Out("output: T")
      .Attr("T: type, Tindices: {int16, index}, bad_indices_policy: string = ''")
      .ShapeLike("shape")
      .Shape(ShapeFromInput(2))
      .Lower(LowerScatterNd);
  AddTensorScatter(table, "TensorScatterUpdate", hlo::Replace);
  AddTensorScatter(table, "TensorScatterAdd", Accumulate);
  AddTensorScatter(table, "TensorScatterSub", hlo::Sub);
  AddTensorScatter(table, "TensorScatterMax", hlo::Maximum);
  AddTensorScatter(table, "TensorScatterMin", hlo::Minimum);
  AddTensorScatter(table, "ScatterNdNonAliasingAdd", Accumulate, "input: T");
  AddInplace(table, "InplaceUpdate", hlo::Replace);
  AddInplace(table, "InplaceAdd", hlo::Add);
  AddInplace(table, "InplaceSub", hlo::Sub);

  for (const std::string_view name : {"DynamicStitch", "ParallelDynamicStitch"}) {
    table.Add(name)
        .In("indices: N * int32, data: N * T")
        .Out("merged: T")
        .Attr("N: int >= 1, T: type")
        .ShapeLike("indices")
        .Lower(LowerDynamicStitch);
  }
}

}  // namespace weir::ops
