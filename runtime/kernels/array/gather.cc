#include "runtime/kernels/array/gather.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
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

void OneHot(KernelContext& context, int64_t listed_axis) {
  const Tensor& indices = context.input(0);
  const int64_t depth = ScalarInteger(context.input(1), "depth");
  const int axis = NormalizeAxis(listed_axis, indices.rank() + 1);
  Dims shape = indices.shape();
  shape.insert(shape.begin() + axis, depth);

  Tensor result = Filled(RequireRank(context.input(3), 0, "off_value"), shape);
  const Tensor& on = RequireRank(context.input(2), 0, "on_value");
  const int64_t inner = RowSize(indices, axis);
  const Indices hot(indices);
  for (int64_t i = 0; i < hot.size(); ++i) {
    if (hot[i] < 0 || hot[i] >= depth) continue;
    result.CopyElements((i / inner * depth + hot[i]) * inner + i % inner, on, 0, 1);
  }
  context.SetOutput(0, std::move(result));
}

Tensor Gather(const Tensor& params, const Tensor& indices, int64_t listed_axis,
              int64_t batch_dims) {
  int axis = NormalizeAxis(listed_axis, RequireMinRank(params, 1, "params").rank());
  if (batch_dims < 0) batch_dims += indices.rank();
  Require(batch_dims >= 0 && batch_dims <= std::min(axis, indices.rank()), "'batch_dims' is ",
          batch_dims, ", but the axis is ", axis, " and 'indices' is ", indices);
  Require(Leading(params.shape(), batch_dims) == Leading(indices.shape(), batch_dims),
          "the batch dimensions of ", params, " and ", indices, " differ");

  const Dims outer = Leading(params.shape(), axis);
  Tensor result = Tensor::Uninitialized(params.dtype(),
                                        Joined(Joined(outer, Trailing(indices.shape(), batch_dims)),
                                               Trailing(params.shape(), axis + 1)));
  if (result.size() == 0) return result;

  const Indices picks(indices);
  const int64_t dim = params.dim(axis);
  for (const int64_t pick : picks) RequireIndex(pick, dim, "'indices'");
  const int64_t per_batch = RowSize(indices, batch_dims);
  const int64_t blocks = ElementCount(outer);
  const int64_t blocks_per_batch = blocks / (picks.size() / per_batch);
  std::vector<int64_t> rows;
  rows.reserve(blocks * per_batch);
  for (int64_t block = 0; block < blocks; ++block) {
    const int64_t first = block / blocks_per_batch * per_batch;
    for (int64_t i = 0; i < per_batch; ++i) rows.push_back(block * dim + picks[first + i]);
  }
  GatherRows(result, params, rows, RowSize(params, axis + 1));
  return result;
}

}  // namespace

Slices AddressSlices(const Tensor& tensor, const Tensor& indices, bool ignore_bad_indices) {
  const int last = RequireMinRank(indices, 1, "indices").rank() - 1;
  const int64_t depth = indices.dim(last);
  Require(depth <= tensor.rank(), "indices of length ", depth, " are too long for ", tensor);
  const Dims outer = Leading(indices.shape(), last);
  Slices slices = {Integers(ElementCount(outer)), RowSize(tensor, depth),
                   Joined(outer, Trailing(tensor.shape(), depth))};

  const Indices coordinates(indices);
  for (size_t i = 0; i < slices.rows.size(); ++i) {
    const std::span<const int64_t> index = coordinates.values().subspan(i * depth, depth);
    int64_t& row = slices.rows[i];
    for (int64_t axis = 0; axis < depth && row != kNoRow; ++axis) {
      const int64_t dim = tensor.shape()[axis];
      const bool inside = index[axis] >= 0 && index[axis] < dim;
      Require(inside || ignore_bad_indices, "index ", index, " is outside ", tensor);
      row = inside ? row * dim + index[axis] : kNoRow;
    }
  }
  return slices;
}

void RequireUpdates(const Slices& slices, const Tensor& updates) {
  Require(updates.shape() == slices.shape, "'updates' must have shape ", slices.shape, ", but is ",
          updates);
}

bool IgnoresBadIndices(const KernelNode& node) {
  return node.attributes.Has("bad_indices_policy") &&
         node.attributes.Get<std::string>("bad_indices_policy") == "IGNORE";
}

Kernel MakeGather(const KernelNode& node) {
  const bool has_axis = node.op == "GatherV2";
  const int64_t batch_dims = has_axis ? node.attributes.Get<int64_t>("batch_dims") : 0;
  return [has_axis, batch_dims](KernelContext& context) {
    const int64_t axis = has_axis ? ScalarInteger(context.input(2), "axis") : 0;
    context.SetOutput(0, Gather(context.input(0), context.input(1), axis, batch_dims));
  };
}

Kernel MakeGatherNd(const KernelNode& node) {
  return [ignore = IgnoresBadIndices(node)](KernelContext& context) {
    const Tensor& params = RequireMinRank(context.input(0), 1, "params");
    const Slices slices = AddressSlices(params, context.input(1), ignore);
    Tensor result(params.dtype(), slices.shape);
    GatherRows(result, params, slices.rows, slices.row_size);
    context.SetOutput(0, std::move(result));
  };
}

Kernel MakeTensorScatterUpdate(const KernelNode& node) {
  return [ignore = IgnoresBadIndices(node)](KernelContext& context) {
    Tensor tensor = context.TakeInput(0);
    const Slices slices = AddressSlices(tensor, context.input(1), ignore);
    const Tensor& updates = context.input(2);
    RequireUpdates(slices, updates);
    if (!tensor.exclusive()) tensor = tensor.Clone();
    ScatterRows(tensor, slices.rows, updates, slices.row_size);
    context.SetOutput(0, std::move(tensor));
  };
}

Kernel MakeScatterNd(const KernelNode& node) {
  return [ignore = IgnoresBadIndices(node)](KernelContext& context) {
    Tensor result(DType::kString, RequireRank(context.input(2), 1, "shape").ToIntegers());
    const Slices slices = AddressSlices(result, context.input(0), ignore);
    RequireUpdates(slices, context.input(1));
    const std::span<const std::string> updates = context.input(1).values<std::string>();
    for (int64_t i = 0; i < std::ssize(updates); ++i) {
      const int64_t row = slices.rows[i / slices.row_size];
      if (row == kNoRow) continue;
      result.mutable_values<std::string>()[row * slices.row_size + i % slices.row_size] +=
          updates[i];
    }
    context.SetOutput(0, std::move(result));
  };
}

Kernel MakeOneHot(const KernelNode& node) {
  return [axis = node.attributes.Get<int64_t>("axis")](KernelContext& context) {
    OneHot(context, axis);
  };
}

}  // namespace weir::kernels
