// Ops that accumulate values into a given number of segments or bins.

#include "compiler/algorithms/precision.h"
#include "compiler/algorithms/rows.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

// The scalar that an empty segment holds.
using StartFn = Array (*)(hlo::Builder&, DType);

Array Zero(hlo::Builder& builder, DType dtype) { return builder.Scalar(dtype, 0); }
Array One(hlo::Builder& builder, DType dtype) { return builder.Scalar(dtype, 1); }

Array LowestFinite(hlo::Builder& builder, DType dtype) {
  return IsFloat(dtype) ? builder.Scalar(dtype, -hlo::LargestFinite(dtype)) : builder.Lowest(dtype);
}

Array HighestFinite(hlo::Builder& builder, DType dtype) {
  return IsFloat(dtype) ? builder.Scalar(dtype, hlo::LargestFinite(dtype)) : builder.Highest(dtype);
}

Dim InputCount(const Lowering& op, int index) {
  Dim count = op.InputDim(index);
  Require(count >= 0, "the number of bins or segments is negative: ", count);
  return count;
}

void InferSegments(ShapeInference& op) {
  if (!op.Input(1).is_ranked()) return;
  op.SetOutput(0, Join({op.InputInt(2).value_or(kUnknown)}, op.Input(0).From(op.Input(1).rank())));
}

// Rows with a negative id are dropped.
Array ReduceSegments(const Lowering& op, StartFn start, const hlo::Combiner& combine) {
  const Array data = op.Input(0);
  const Array ids = op.Input(1);
  const Dim count = InputCount(op, 2);
  Require(ids.rank() <= data.rank() && ids.shape() == data.shape().First(ids.rank()),
          "the shape of the data, ", data.shape(), ", must start with that of the segment ids, ",
          ids.shape());
  Check(Convert(ids, DType::kInt64) < count, "a segment id is not below num_segments");

  const Shape shape = data.shape().From(ids.rank()).Inserted(0, count);
  const Array empty = BroadcastTo(Widen(start(op.builder(), data.dtype())), shape);
  return Convert(ScatterRows(empty, ids, Widen(data), combine), data.dtype());
}

// The sorted V2 ops may assume an order of the ids, but need not.
void AddSegmentReductions(OpTable& table, const std::string& kind, std::string_view dtypes,
                          StartFn start, const hlo::Combiner& combine) {
  for (const std::string& name : {"UnsortedSegment" + kind, "Segment" + kind + "V2"}) {
    table.Add(name)
        .In("data: T, segment_ids: Tindices, num_segments: Tnumsegments")
        .Out("output: T")
        .Attr(dtypes)
        .Attr("Tindices: {int16, index}, Tnumsegments: index = int32")
        .ShapeLike("num_segments")
        .Shape(InferSegments)
        .Lower([start, combine](Lowering& op) { return ReduceSegments(op, start, combine); });
  }
}

// The weight of each value. No weights mean ones.
Array WeightsOf(Array values, Array weights) {
  if (weights.elements() == 0) return values.builder().Full(weights.dtype(), values.shape(), 1);
  Require(weights.shape() == values.shape(), "the weights must be empty or of shape ",
          values.shape(), ", but are ", weights);
  return weights;
}

// Counts the values of each row of a matrix, or all values of any other array, that are in
// [0, size).
Array Bincount(const Lowering& op, bool per_row, bool binary) {
  hlo::Builder& builder = op.builder();
  const Array values = Convert(op.Input(0), DType::kInt64);
  const Dim size = InputCount(op, 1);
  const Array weights = WeightsOf(values, op.Input(2));
  Check(values >= 0, "a value to count is negative");

  const Shape shape = per_row ? Shape{values.dim(0), size} : Shape{size};
  Array bins = values;
  if (per_row) {
    bins =
        Select(values < size, builder.Iota(DType::kInt64, values.shape(), 0) * size + values, -1);
  }
  const Array zeros = builder.Zeros(weights.dtype(), {shape.elements()});
  return Reshape(binary ? ScatterRows(zeros, bins, FullLike(weights, 1), hlo::Replace)
                        : ScatterRows(zeros, bins, weights, hlo::Add),
                 shape);
}

Results LowerDenseBincount(Lowering& op) {
  const Array values = op.Input(0);
  Require(values.rank() <= 2, "the input must have at most 2 axes, but is ", values);
  return Bincount(op, /*per_row=*/values.rank() == 2, op.Attr<bool>("binary_output"));
}

// Values beyond the range fall into the outermost bins.
Results LowerHistogram(Lowering& op) {
  const Array values = Convert(op.Input(0), DType::kFloat64);
  const Array range = Convert(op.Input(1), DType::kFloat64);
  const Dim count = op.InputDim(2);
  Require(range.shape() == Shape{2}, "value_range must have shape [2], but has ", range.shape());
  Require(count > 0, "nbins must be positive, but is ", count);

  const Array low = IndexInDim(range, 0, 0);
  const Array high = IndexInDim(range, 0, 1);
  Check(low < high, "value_range must be ascending");
  Check(!IsNan(values), "a value is NaN");

  const Array width = high / count - low / count;
  const Array bins = Convert(Clamp(0, (values - low) / width, count - 1), DType::kInt32);
  const Array ones = op.builder().Full(op.OutputDType(), values.shape(), 1);
  return ScatterRows(op.builder().Zeros(op.OutputDType(), {count}), bins, ones, hlo::Add);
}

ShapeFn VectorOfSize(int input) {
  return [input](ShapeInference& op) { op.SetOutput(0, {op.InputInt(input).value_or(kUnknown)}); };
}

}  // namespace

void RegisterBinningOps(OpTable& table) {
  AddSegmentReductions(table, "Sum", "T: numeric", Zero, hlo::Add);
  AddSegmentReductions(table, "Prod", "T: numeric", One, hlo::Mul);
  AddSegmentReductions(table, "Max", "T: real", LowestFinite, hlo::Maximum);
  AddSegmentReductions(table, "Min", "T: real", HighestFinite, hlo::Minimum);

  table.Add("Bincount")
      .In("arr: int32, size: int32, weights: T")
      .Out("bins: T")
      .Attr("T: {index, float, double}")
      .ShapeLike("size")
      .Shape(VectorOfSize(1))
      .Lower([](Lowering& op) { return Bincount(op, /*per_row=*/false, /*binary=*/false); });
  table.Add("DenseBincount")
      .In("input: Tidx, size: Tidx, weights: T")
      .Out("output: T")
      .Attr("Tidx: index, T: {index, float, double}, binary_output: bool = false")
      .ShapeLike("size")
      .Lower(LowerDenseBincount);
  table.Add("HistogramFixedWidth")
      .In("values: T, value_range: T, nbins: int32")
      .Out("out: dtype")
      .Attr("T: {index, float, double}, dtype: index = int32")
      .ShapeLike("nbins")
      .Shape(VectorOfSize(2))
      .Lower(LowerHistogram);
}

}  // namespace weir::ops
