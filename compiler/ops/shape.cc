// Ops that read or change a tensor's shape and leave its elements alone.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

using Contents = std::vector<std::optional<int64_t>>;

std::optional<int64_t> IfKnown(int64_t size) {
  return size == kUnknown ? std::nullopt : std::optional(size);
}

void InferShapes(ShapeInference& op) {
  for (int64_t i = 0; i < op.num_outputs(); ++i) {
    const InferredShape& shape = op.inputs()[i].shape;
    op.SetOutput(i, {shape.rank()});
    if (shape.is_ranked()) {
      Contents& contents = op.OutputFacts(i).contents.emplace();
      for (const int64_t size : shape.dims()) {
        contents.push_back(IfKnown(size));
      }
    }
  }
}

void SetCount(ShapeInference& op, int64_t count) {
  op.SetOutput(0, InferredShape::Scalar());
  op.OutputFacts(0).contents = Contents{IfKnown(count)};
}

void RequireFits(const Dim& size, DType dtype) {
  Require(dtype == DType::kInt64 || std::in_range<int32_t>(size.constant().value_or(0)), size,
          " does not fit in int32");
}

Arrays LowerShapes(Lowering& op) {
  const DType dtype = op.Attr<DType>("out_type");
  Arrays shapes;
  for (const Array x : op.InputList(0)) {
    for (const Dim& size : x.shape()) {
      RequireFits(size, dtype);
    }
    shapes.push_back(op.builder().Dims(dtype, x.shape()));
  }
  return shapes;
}

Array LowerSize(Lowering& op) {
  const Dim size = op.Input(0).elements();
  RequireFits(size, op.OutputDType());
  return op.builder().Scalar(op.OutputDType(), size);
}

void InferReshape(ShapeInference& op) {
  const InferredShape shape = op.InputAsShape(1);
  op.SetOutput(0, shape);

  // The one size that is unknown, be it -1 or not, follows from the others.
  std::vector<int64_t> dims = shape.dims();
  const int64_t total = op.Input(0).elements();
  if (total != kUnknown && std::ranges::count(dims, kUnknown) == 1) {
    int64_t& missing = *std::ranges::find(dims, kUnknown);
    missing = 1;
    const int64_t known = InferredShape(dims).elements();
    missing = known > 0 ? total / known : kUnknown;
    op.SetOutput(0, dims);
  }
  if (total != kUnknown && op.outputs()[0].shape.elements() == total) {
    op.OutputFacts(0).contents = op.InputFacts(0).contents;
  }
}

Dim ProductOfNonZero(const Shape& shape) {
  Dim product = 1;
  for (const Dim& size : shape) {
    product *= size == 0 ? Dim(1) : size;
  }
  return product;
}

Array LowerReshape(Lowering& op) {
  const Array x = op.Input(0);
  Require(op.Input(1).rank() <= 1, "input 'shape' must be a vector, but is ", op.Input(1));
  const Shape requested = op.InputDims(1);
  std::optional<int64_t> open_axis;
  for (int64_t axis = 0; axis < requested.rank(); ++axis) {
    if (requested[axis] < 0) {
      Require(requested[axis] == -1 && !open_axis, "shape ", requested,
              " may hold one -1, and no other negative size");
      open_axis = axis;
    }
  }
  if (!open_axis) {
    return hlo::Reshape(x, requested);
  }

  // Where both shapes have a zero, the open size follows from the sizes that are not zero.
  const Shape others = requested.Without(*open_axis);
  const bool has_zero = others.elements() == 0;
  const Dim total = has_zero ? ProductOfNonZero(x.shape()) : x.elements();
  const Shape shape = requested.With(*open_axis, total / ProductOfNonZero(others));
  Require(shape.elements() == x.elements(), "cannot reshape ", x.shape(), ", which has ",
          x.elements(), " elements, to ", requested);
  return hlo::Reshape(x, shape);
}

}  // namespace

void RegisterShapeOps(OpTable& table) {
  table.Add("Shape")
      .In("input: T")
      .Out("output: out_type")
      .Attr("T: type, out_type: index = int32")
      .ShapeOnly("input")
      .Shape(InferShapes)
      .Lower(LowerShapes);

  table.Add("ShapeN")
      .In("input: N * T")
      .Out("output: N * out_type")
      .Attr("N: int >= 1, T: type, out_type: index = int32")
      .ShapeOnly("input")
      .Shape(InferShapes)
      .Lower(LowerShapes);

  table.Add("Size")
      .In("input: T")
      .Out("output: out_type")
      .Attr("T: type, out_type: index = int32")
      .ShapeOnly("input")
      .Shape([](ShapeInference& op) { SetCount(op, op.Input(0).elements()); })
      .Lower(LowerSize);

  table.Add("Rank")
      .In("input: T")
      .Out("output: int32")
      .Attr("T: type")
      .ShapeOnly("input")
      .Shape([](ShapeInference& op) { SetCount(op, op.Input(0).rank()); })
      .Lower([](Lowering& op) { return op.builder().Scalar(DType::kInt32, op.Input(0).rank()); });

  table.Add("Reshape")
      .In("tensor: T, shape: Tshape")
      .Out("output: T")
      .Attr("T: type, Tshape: index = int32")
      .ShapeLike("shape")
      .Shape(InferReshape)
      .Lower(LowerReshape);
}

}  // namespace weir::ops
