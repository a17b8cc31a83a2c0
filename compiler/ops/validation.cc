// Ops that pass a tensor on if it meets a condition, and fail the run otherwise.

#include <string>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

Results LowerEnsureShape(Lowering& op) {
  const Array x = op.Input(0);
  const InferredShape expected = op.Attr<PartialShape>("shape");
  if (!expected.is_ranked()) return x;
  Require(x.rank() == expected.rank(), "expected rank ", expected.rank(), ", got ", x);
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const int64_t size = expected.dim(axis);
    Require(size == kUnknown || x.dim(axis) == size, "expected size ", size, " on axis ", axis,
            ", got ", x);
  }
  return x;
}

void InferEnsureShape(ShapeInference& op) {
  const std::optional<InferredShape> shape = Intersect(op.Input(0), op.Attr<PartialShape>("shape"));
  if (shape) op.SetOutput(0, *shape);
}

Results LowerCheckNumerics(Lowering& op) {
  const Array x = op.Input(0);
  Check(IsFinite(x), op.Attr<std::string>("message") + ": the tensor has NaN or infinite values");
  return x;
}

}  // namespace

void RegisterValidationOps(OpTable& table) {
  table.Add("EnsureShape")
      .In("input: T")
      .Out("output: T")
      .Attr("shape: shape, T: type")
      .Shape(InferEnsureShape)
      .Lower(LowerEnsureShape);
  for (const std::string_view name : {"CheckNumerics", "CheckNumericsV2"}) {
    table.Add(name)
        .In("tensor: T")
        .Out("output: T")
        .Attr("T: floating, message: string")
        .Stateful()
        .Shape(SameAsInput)
        .Lower(LowerCheckNumerics);
  }
}

}  // namespace weir::ops
