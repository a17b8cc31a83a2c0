// Ops that compute with shapes, axes and positions.

#include <algorithm>
#include <string>

#include "compiler/algorithms/rows.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/operands.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

Results LowerBroadcastArgs(Lowering& op) {
  return op.builder().Dims(op.OutputDType(), BroadcastShapes(InputShape(op, 0), InputShape(op, 1)));
}

// For each operand of a broadcast, the axes over which its gradient is summed.
Results LowerBroadcastGradientArgs(Lowering& op) {
  const Shape a = InputShape(op, 0);
  const Shape b = InputShape(op, 1);
  const int64_t rank = BroadcastShapes(a, b).rank();
  const bool are_equal = a == b;

  Arrays results;
  for (const Shape& shape : {a, b}) {
    Shape axes;
    for (int64_t axis = 0; axis < rank && !are_equal; ++axis) {
      if (axis < rank - shape.rank() || shape[axis - rank] == 1) axes.push_back(axis);
    }
    results.push_back(op.builder().Dims(op.OutputDType(), axes));
  }
  return results;
}

Results LowerConcatOffset(Lowering& op) {
  const Arrays shapes = op.InputList(1);
  const Shape first = EvaluateDims(shapes.front());
  const int64_t axis = hlo::CanonicalAxis(op.InputInt(0), first.rank());
  Shape offset = Shape::Filled(first.rank(), 0);
  Arrays offsets;
  for (const Array spelled : shapes) {
    const Shape shape = EvaluateDims(spelled);
    Require(shape.rank() == first.rank() && shape.Without(axis) == first.Without(axis), "shapes ",
            first, " and ", shape, " cannot be joined along axis ", axis);
    offsets.push_back(op.builder().Dims(spelled.dtype(), offset));
    offset[axis] += shape[axis];
  }
  return offsets;
}

Results LowerInvertPermutation(Lowering& op) {
  const Array x = op.InputOfRank(0, 1);
  const Array positions = op.builder().Iota(x.dtype(), x.shape(), 0);
  const Array inverse = ScatterRows(FullLike(x, -1), x, positions, hlo::Replace);
  Check(inverse >= 0, "the input is not a permutation");
  return inverse;
}

Results LowerUnravelIndex(Lowering& op) {
  const Array indices = op.Input(0);
  const Shape shape = InputShape(op, 1);
  Require(indices.rank() <= 1, "the indices must be a scalar or a vector");
  Require(!shape.empty() && shape.elements() > 0, "the sizes in 'dims' must be positive");
  Check(indices < shape.elements(), "an index is out of range");

  Arrays coordinates;
  for (int64_t axis = 0; axis < shape.rank(); ++axis) {
    coordinates.push_back(indices % shape.From(axis).elements() / shape.From(axis + 1).elements());
  }
  return Stack(coordinates, 0);
}

// The place of each of the letters of `from` in `in`.
Array PlacesOf(hlo::Builder& builder, DType dtype, const std::string& from, const std::string& in) {
  Ints places;
  for (const char letter : from) places.push_back(static_cast<int64_t>(in.find(letter)));
  return builder.IntConstant(dtype, {std::ssize(places)}, places);
}

struct Formats {
  std::string source;
  std::string target;
};

Formats FormatsOf(const Lowering& op) {
  Formats formats = {.source = op.Attr<std::string>("src_format"),
                     .target = op.Attr<std::string>("dst_format")};
  const auto& [source, target] = formats;
  Require((source.size() == 4 || source.size() == 5) &&
              std::is_permutation(source.begin(), source.end(), target.begin(), target.end()),
          "the formats '", source, "' and '", target,
          "' must be orders of the same 4 or 5 letters");
  return formats;
}

Results LowerDataFormatDimMap(Lowering& op) {
  const Formats formats = FormatsOf(op);
  const Array axes = op.Input(0);
  const int64_t rank = std::ssize(formats.source);
  const Array places = PlacesOf(op.builder(), axes.dtype(), formats.source, formats.target);
  return Take(places, (axes % rank + rank) % rank, 0);
}

// The input has a row for each letter, or for each spatial one.
Results LowerDataFormatVecPermute(Lowering& op) {
  Formats formats = FormatsOf(op);
  const Array x = op.InputOfMinRank(0, 1);
  Require(x.rank() == 1 || x.shape().From(1) == Shape{2},
          "the input must be a vector or pairs, but is ", x);
  if (x.dim(0) != formats.source.size()) {
    for (std::string* format : {&formats.source, &formats.target}) {
      std::erase_if(*format, [](char letter) { return letter == 'N' || letter == 'C'; });
    }
  }
  Require(x.dim(0) == formats.source.size(), x, " does not fit the format");
  return Take(x, PlacesOf(op.builder(), DType::kInt32, formats.target, formats.source), 0);
}

OpDef& AddDataFormatOp(OpTable& table, std::string_view name) {
  return table.Add(name)
      .In("x: T")
      .Out("y: T")
      .Attr("T: index = int32, src_format: string = 'NHWC', dst_format: string = 'NCHW'")
      .Shape(SameAsInput);
}

}  // namespace

void RegisterIndexArithmeticOps(OpTable& table) {
  table.Add("BroadcastArgs")
      .In("s0: T, s1: T")
      .Out("r0: T")
      .Attr("T: index = int32")
      .ShapeLike("s0, s1")
      .Lower(LowerBroadcastArgs);
  table.Add("BroadcastGradientArgs")
      .In("s0: T, s1: T")
      .Out("r0: T, r1: T")
      .Attr("T: index = int32")
      .ShapeLike("s0, s1")
      .Shape(OutputsOfRank(1))
      .Lower(LowerBroadcastGradientArgs);
  table.Add("ConcatOffset")
      .In("concat_dim: int32, shape: N * shape_type")
      .Out("offset: N * shape_type")
      .Attr("N: int >= 2, shape_type: index = int32")
      .ShapeLike("concat_dim, shape")
      .Shape([](ShapeInference& op) { op.SetAllOutputs(op.InputList(1).front()); })
      .Lower(LowerConcatOffset);
  table.Add("InvertPermutation")
      .In("x: T")
      .Out("y: T")
      .Attr("T: index = int32")
      .Shape(SameAsInput)
      .Lower(LowerInvertPermutation);
  table.Add("UnravelIndex")
      .In("indices: Tidx, dims: Tidx")
      .Out("output: Tidx")
      .Attr("Tidx: index = int32")
      .ShapeLike("dims")
      .Lower(LowerUnravelIndex);
  AddDataFormatOp(table, "DataFormatDimMap").Lower(LowerDataFormatDimMap);
  AddDataFormatOp(table, "DataFormatVecPermute").Lower(LowerDataFormatVecPermute);
}

}  // namespace weir::ops
