#include "runtime/kernels/array/joining.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

Tensor Pack(std::span<const Tensor> parts, int64_t listed_axis) {
  Require(!parts.empty(), "there is nothing to pack");
  Dims shape = parts[0].shape();
  const int axis = NormalizeAxis(listed_axis, parts[0].rank() + 1);
  shape.insert(shape.begin() + axis, 1);
  std::vector<Tensor> slices;
  for (const Tensor& part : parts) {
    Require(part.shape() == parts[0].shape(), "cannot pack ", parts[0], " and ", part);
    slices.push_back(part.Reshaped(shape));
  }
  return Concatenate(slices, axis);
}

Tensor SliceOnAxis(const Tensor& x, int axis, int64_t begin, int64_t size) {
  if (axis == 0) return x.Rows(begin, begin + size);
  const Dims strides = RowMajorStrides(x.shape());
  Dims shape = x.shape();
  shape[axis] = size;
  return Strided(x, {begin * strides[axis], strides}, shape);
}

void Unpack(KernelContext& context, int64_t listed_axis) {
  const Tensor& x = context.input(0);
  const int axis = NormalizeAxis(listed_axis, x.rank());
  const auto count = static_cast<int64_t>(context.num_outputs());
  Require(x.dim(axis) == count, "cannot unpack axis ", axis, " of ", x, " into ", count,
          " tensors");
  Dims shape = x.shape();
  shape.erase(shape.begin() + axis);
  for (int64_t i = 0; i < count; ++i) {
    context.SetOutput(i, SliceOnAxis(x, axis, i, 1).Reshaped(shape));
  }
}

void SplitInto(KernelContext& context, const Tensor& x, int axis, const Dims& sizes) {
  int64_t begin = 0;
  for (size_t i = 0; i < sizes.size(); ++i) {
    context.SetOutput(i, SliceOnAxis(x, axis, begin, sizes[i]));
    begin += sizes[i];
  }
}

void Split(KernelContext& context) {
  const Tensor& x = context.input(1);
  const int axis = NormalizeAxis(ScalarInteger(context.input(0), "split_dim"), x.rank());
  const auto count = static_cast<int64_t>(context.num_outputs());
  Require(count > 0 && x.dim(axis) % count == 0, "cannot split axis ", axis, " of ", x,
          " evenly into ", count);
  SplitInto(context, x, axis, Dims(count, x.dim(axis) / count));
}

void SplitV(KernelContext& context) {
  const Tensor& x = context.input(0);
  const int axis = NormalizeAxis(ScalarInteger(context.input(2), "split_dim"), x.rank());
  const Dims wanted = context.input(1).ToIntegers();
  Require(wanted.size() == context.num_outputs(), "'size_splits' must hold ", context.num_outputs(),
          " sizes, but is ", context.input(1));

  Dims sizes = wanted;
  const auto open = std::find(sizes.begin(), sizes.end(), -1);
  if (open != sizes.end()) *open = 0;
  int64_t rest = x.dim(axis);
  for (const int64_t size : sizes) {
    Require(size >= 0 && size <= rest, "cannot split axis ", axis, " of ", x, " into ", wanted);
    rest -= size;
  }
  if (open != sizes.end()) *open = std::exchange(rest, 0);
  Require(rest == 0, "cannot split axis ", axis, " of ", x, " into ", wanted);
  SplitInto(context, x, axis, sizes);
}

// The shape of the slices of `data` that the elements of `indices` stand for.
Dims SliceShape(const Tensor& data, const Tensor& indices) {
  Require(data.rank() >= indices.rank() && Leading(data.shape(), indices.rank()) == indices.shape(),
          "the shape of the data, ", data, ", must start with that of ", indices);
  return Trailing(data.shape(), indices.rank());
}

void DynamicPartition(KernelContext& context) {
  const Indices partitions(context.input(1));
  const Dims slice = SliceShape(context.input(0), context.input(1));
  const Tensor data = context.input(0).Reshaped(Joined({partitions.size()}, slice));
  std::vector<std::vector<int64_t>> rows(context.num_outputs());
  for (int64_t row = 0; row < partitions.size(); ++row) {
    rows[RequireIndex(partitions[row], std::ssize(rows), "'partitions'")].push_back(row);
  }
  for (size_t i = 0; i < rows.size(); ++i) context.SetOutput(i, TakeRows(data, rows[i]));
}

void DynamicStitch(KernelContext& context) {
  const size_t count = context.num_inputs() / 2;
  const Dims slice = SliceShape(context.input(count), context.input(0));
  std::vector<Indices> indices;
  int64_t rows = 0;
  for (size_t i = 0; i < count; ++i) {
    Require(SliceShape(context.input(count + i), context.input(i)) == slice, "the slices of ",
            context.input(count + i), " do not have shape ", slice);
    for (const int64_t row : indices.emplace_back(context.input(i))) {
      Require(row >= 0, "'indices' holds ", row, ", which is negative");
      rows = std::max(rows, row + 1);
    }
  }

  Tensor merged(context.input(count).dtype(), Joined({rows}, slice));
  for (size_t i = 0; i < count; ++i) {
    ScatterRows(merged, indices[i].values(), context.input(count + i), ElementCount(slice));
  }
  context.SetOutput(0, std::move(merged));
}

}  // namespace

Kernel MakeConcat(const KernelNode& node) {
  return [axis_first = node.op == "Concat"](KernelContext& context) {
    const size_t count = context.num_inputs() - 1;
    const int64_t axis = ScalarInteger(context.input(axis_first ? 0 : count), "axis");
    const int rank = context.input(axis_first ? 1 : 0).rank();
    context.SetOutput(
        0, Concatenate(context.inputs(axis_first ? 1 : 0, count), NormalizeAxis(axis, rank)));
  };
}

Kernel MakePack(const KernelNode& node) {
  return [axis = node.attributes.Get<int64_t>("axis")](KernelContext& context) {
    context.SetOutput(0, Pack(context.inputs(), axis));
  };
}

Kernel MakeUnpack(const KernelNode& node) {
  return [axis = node.attributes.Get<int64_t>("axis")](KernelContext& context) {
    Unpack(context, axis);
  };
}

Kernel MakeSplit(const KernelNode& /*node*/) { return Split; }
Kernel MakeSplitV(const KernelNode& /*node*/) { return SplitV; }
Kernel MakeDynamicPartition(const KernelNode& /*node*/) { return DynamicPartition; }
Kernel MakeDynamicStitch(const KernelNode& /*node*/) { return DynamicStitch; }

}  // namespace weir::kernels
