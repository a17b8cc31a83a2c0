// Ops that make elements, or move them to places that the shapes decide. Each kernel also takes
// the dynamic form of its op.

#include <numeric>

#include "compiler/reference/kernels.h"
#include "compiler/reference/number.h"
#include "compiler/reference/strided.h"
#include "compiler/support/tensor_attribute.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

using stablehlo::OpKind;

// The result's shape, which in a dynamic form is operand `index`.
Dims TargetShape(Call& call, size_t index) {
  return index < call.operands.size() ? call.operands[index].ToIntegers() : call.shape();
}

// The list that a dynamic form has as operand `index`, and a static one as an attribute.
Dims ListOf(Call& call, size_t index, llvm::StringRef attribute) {
  return index < call.operands.size() ? call.operands[index].ToIntegers()
                                      : call.Integers(attribute).vec();
}

Tensor BroadcastInDim(const Tensor& operand, const Dims& shape, Axes axes) {
  const Box whole = Box::Of(operand.shape());
  Box box = {shape, Dims(shape.size())};
  for (int axis = 0; axis < operand.rank(); ++axis) {
    if (operand.dim(axis) != 1) {
      Require(operand.dim(axis) == shape[axes[axis]], "cannot broadcast ", operand, " to ", shape);
      box.strides[axes[axis]] = whole.strides[axis];
    }
  }
  return Extract(operand, box);
}

}  // namespace

Tensors kernels::Constant(Call& call) { return {FromElementsAttr(call->getAttr("value")).value()}; }

Tensors kernels::ConstantLike(Call& call) {
  auto value = call.Get<mlir::TypedAttr>("value");
  Require(llvm::isa<mlir::IntegerAttr, mlir::FloatAttr>(value), "the value must be a real number");
  auto scalar = mlir::DenseElementsAttr::get(mlir::RankedTensorType::get({}, value.getType()),
                                             mlir::Attribute(value));
  return {Fill(call.shape(), FromElementsAttr(scalar).value())};
}

Tensors kernels::Iota(Call& call) {
  const Dims shape = TargetShape(call, 0);
  const int64_t axis = call.Integer("iota_dimension");
  if (ElementCount(shape) == 0) {
    return {Tensor(call.dtype(), shape)};
  }
  Tensor counts = Tensor::Uninitialized(DType::kInt64, {shape[axis]});
  std::iota(counts.mutable_values<int64_t>().begin(), counts.mutable_values<int64_t>().end(), 0);
  return {BroadcastInDim(Convert(counts, call.dtype()), shape, {&axis, 1})};
}

Tensors kernels::Broadcast(Call& call) {
  const Tensor& operand = call.operands[0];
  const Dims shape = TargetShape(call, 1);
  Dims axes = call.Integers("broadcast_dimensions").vec();
  if (call.kind() == OpKind::kBroadcast) {
    axes.resize(operand.rank());
    std::iota(axes.begin(), axes.end(), std::ssize(shape) - operand.rank());
  }
  return {BroadcastInDim(operand, shape, axes)};
}

Tensors kernels::Concatenate(Call& call) {
  const int64_t axis = call.Integer("dimension");
  Tensor result = Tensor::Uninitialized(call.dtype(), call.shape());
  int64_t start = 0;
  for (const Tensor& operand : call.operands) {
    Box box = Box::Of(result.shape());
    box.Narrow(axis, start, operand.shape()[axis]);
    Insert(operand, result, box);
    start += operand.shape()[axis];
  }
  return {result};
}

Tensors kernels::Pad(Call& call) {
  return {reference::Pad(call.operands[0], call.operands[1], ListOf(call, 2, "edge_padding_low"),
                         ListOf(call, 3, "edge_padding_high"),
                         ListOf(call, 4, "interior_padding"))};
}

Tensors kernels::Reshape(Call& call) { return {call.operands[0].Reshaped(TargetShape(call, 1))}; }

Tensors kernels::Reverse(Call& call) {
  Box box = Box::Of(call.shape());
  for (const int64_t axis : call.Integers("dimensions")) {
    box.Narrow(axis, box.shape[axis] - 1, box.shape[axis], -1);
  }
  return {Extract(call.operands[0], box)};
}

Tensors kernels::Slice(Call& call) {
  const Tensor& operand = call.operands[0];
  const Dims starts = ListOf(call, 1, "start_indices");
  const Dims limits = ListOf(call, 2, "limit_indices");
  const Dims strides = ListOf(call, 3, "strides");
  Box box = Box::Of(operand.shape());
  for (int axis = 0; axis < operand.rank(); ++axis) {
    Require(starts[axis] >= 0 && starts[axis] <= limits[axis] &&
                limits[axis] <= operand.dim(axis) && strides[axis] > 0,
            "cannot slice ", operand, " from ", starts, " to ", limits, " by ", strides);
    const int64_t length = limits[axis] - starts[axis];
    box.Narrow(axis, starts[axis], length == 0 ? 0 : (length - 1) / strides[axis] + 1,
               strides[axis]);
  }
  return {Extract(operand, box)};
}

Tensors kernels::Transpose(Call& call) {
  return {reference::Transpose(call.operands[0], call.Integers("permutation"))};
}

Tensors kernels::GetDimensionSize(Call& call) {
  const int64_t size = call.operands[0].shape()[call.Integer("dimension")];
  Require(size <= INT32_MAX, "a size of ", size, " does not fit in an i32");
  return {Tensor::Scalar(static_cast<int32_t>(size))};
}

}  // namespace weir::reference
