// Ops that make a tensor from a few numbers.

#include <cmath>

#include "compiler/algorithms/precision.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/operands.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

// Old graphs give scalars as vectors of one element.
Array InputScalar(const Lowering& op, int index) {
  const Array x = op.Input(index);
  Require(x.rank() <= 1 && x.elements() == 1, "input ", index, " must be a scalar, but is ", x);
  return Reshape(x, {});
}

Results LowerFill(Lowering& op) { return BroadcastTo(InputScalar(op, 1), InputShape(op, 0)); }

constexpr std::string_view kBadDirection = "delta must lead from start towards limit";

Dim IntegerRangeSize(const Dim& start, const Dim& limit, const Dim& delta) {
  Require(delta != 0, "delta must not be zero");
  const Dim span = delta > 0 ? limit - start : start - limit;
  Require(span >= 0, kBadDirection);
  return CeilDiv(span, delta > 0 ? delta : -delta);
}

// The quotient is rounded in the op's own dtype, which decides whether the last element is there.
Dim FloatRangeSize(Array start, Array limit, Array delta) {
  constexpr double kMaxSize = 0x1p62;
  const auto value = [](Array x) { return Evaluate(Convert(x, DType::kFloat64)).scalar<double>(); };
  Require(value(delta) != 0, "delta must not be zero");
  const double steps = value((limit - start) / delta);
  Require(steps >= 0, kBadDirection);
  Require(steps <= kMaxSize, "the range is too long");
  return static_cast<int64_t>(std::ceil(steps));
}

Results LowerRange(Lowering& op) {
  const Array start = InputScalar(op, 0);
  const Array limit = InputScalar(op, 1);
  const Array delta = InputScalar(op, 2);
  const Dim size = IsFloat(start.dtype())
                       ? FloatRangeSize(start, limit, delta)
                       : IntegerRangeSize(op.InputDim(0), op.InputDim(1), op.InputDim(2));
  const auto progression = [&](Array first, Array step) {
    return first + op.builder().Iota(first.dtype(), {size}, 0) * step;
  };
  return InSinglePrecision(progression, start, delta);
}

void InferRange(ShapeInference& op) {
  const std::optional<int64_t> start = op.InputInt(0);
  const std::optional<int64_t> limit = op.InputInt(1);
  const std::optional<int64_t> delta = op.InputInt(2);
  const bool is_known = start && limit && delta;
  op.SetOutput(0, {is_known ? IntegerRangeSize(*start, *limit, *delta).value() : kUnknown});
}

Results LowerLinSpace(Lowering& op) {
  const Dim count = op.InputDim(2);
  Require(count > 0, "num must be positive, but is ", count);
  const auto spaced = [&](Array start, Array stop) {
    if (count == 1) return Reshape(start, {1});
    const Array index = op.builder().Iota(start.dtype(), {count - 1}, 0);
    return hlo::Concatenate({start + (stop - start) / (count - 1) * index, Reshape(stop, {1})}, 0);
  };
  return InSinglePrecision(spaced, op.InputOfRank(0, 0), op.InputOfRank(1, 0));
}

int64_t OneHotAxis(const Attributes& attributes, int64_t indices_rank) {
  const int64_t axis = attributes.Get<int64_t>("axis");
  Require(axis >= -1 && axis <= indices_rank, "axis must be between -1 and ", indices_rank,
          ", but is ", axis);
  return axis == -1 ? indices_rank : axis;
}

Results LowerOneHot(Lowering& op) {
  const DType dtype = op.Input(0).dtype() == DType::kInt64 ? DType::kInt64 : DType::kInt32;
  const Array indices = Convert(op.Input(0), dtype);
  const Dim depth = op.InputDim(1);
  Require(depth >= 0, "depth must not be negative, but is ", depth);

  const int64_t axis = OneHotAxis(op.attributes(), indices.rank());
  const Array classes = op.builder().Iota(dtype, indices.shape().Inserted(axis, depth), axis);
  return Select(classes == ExpandDims(indices, axis), op.InputOfRank(2, 0), op.InputOfRank(3, 0));
}

void InferOneHot(ShapeInference& op) {
  if (!op.Input(0).is_ranked()) return;
  Ints dims = op.Input(0).dims();
  dims.insert(dims.begin() + OneHotAxis(op.attributes(), op.Input(0).rank()),
              op.InputInt(1).value_or(kUnknown));
  op.SetOutput(0, dims);
}

OpDef& AddFilledLike(OpTable& table, std::string_view name, int value) {
  return table.Add(name)
      .In("x: T")
      .Out("y: T")
      .ShapeOnly("x")
      .Shape(SameAsInput)
      .Lower([value](Lowering& op) { return FullLike(op.Input(0), value); });
}

}  // namespace

void RegisterGeneratorOps(OpTable& table) {
  AddFilledLike(table, "ZerosLike", 0).Attr("T: type");
  AddFilledLike(table, "OnesLike", 1).Attr("T: {numeric, bool}");
  table.Add("Fill")
      .In("dims: index_type, value: T")
      .Out("output: T")
      .Attr("T: type, index_type: index = int32")
      .ShapeLike("dims")
      .Shape(ShapeFromInput(0))
      .Lower(LowerFill);
  table.Add("Empty")
      .In("shape: int32")
      .Out("output: dtype")
      .Attr("dtype: type, init: bool = false")
      .ShapeLike("shape")
      .Shape(ShapeFromInput(0))
      .Lower([](Lowering& op) { return op.builder().Zeros(op.OutputDType(), InputShape(op, 0)); });
  table.Add("Range")
      .In("start: Tidx, limit: Tidx, delta: Tidx")
      .Out("output: Tidx")
      .Attr("Tidx: real = int32")
      .ShapeLike("start, limit, delta")
      .Shape(InferRange)
      .Lower(LowerRange);
  table.Add("LinSpace")
      .In("start: T, stop: T, num: Tidx")
      .Out("output: T")
      .Attr("T: floating, Tidx: index = int32")
      .ShapeLike("num")
      .Shape([](ShapeInference& op) { op.SetOutput(0, {op.InputInt(2).value_or(kUnknown)}); })
      .Lower(LowerLinSpace);
  table.Add("OneHot")
      .In("indices: TI, depth: int32, on_value: T, off_value: T")
      .Out("output: T")
      .Attr("axis: int = -1, T: type, TI: {uint8, int8, index} = int64")
      .ShapeLike("depth")
      .Shape(InferOneHot)
      .Lower(LowerOneHot);
}

}  // namespace weir::ops
