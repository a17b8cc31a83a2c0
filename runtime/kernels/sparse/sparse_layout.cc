#include "runtime/kernels/sparse/sparse_layout.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/arithmetic.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/sparse/sparse_tensor.h"

namespace weir::kernels {
namespace {

void SparseToDense(KernelContext& context, bool validates) {
  // Scalar or vector indices address a vector, and a scalar value stands for all.
  const Tensor& listed = context.input(0);
  const Tensor indices = listed.rank() < 2 ? listed.Reshaped({listed.size(), 1}) : listed;
  const Tensor& values = context.input(2);
  const SparseTensor x(indices, values.rank() == 0 ? Broadcast(values, {indices.dim(0)}) : values,
                       context.input(1));
  if (validates) x.RequireOrdered();
  Tensor dense = Filled(RequireRank(context.input(3), 0, "default_value"), x.shape);
  ScatterRows(dense, x.Offsets(), x.values, 1);
  context.SetOutput(0, std::move(dense));
}

// A sparse tensor may have far more elements than a dense one could.
int64_t Product(const Dims& shape) {
  int64_t product = 1;
  for (const int64_t dim : shape) {
    Require(dim >= 0, "a dimension is negative: ", dim);
    product = CheckedMultiply(product, dim);
  }
  return product;
}

Dims NewShape(const Dims& old_shape, const Dims& wanted) {
  Dims shape = wanted;
  const auto open = std::find(shape.begin(), shape.end(), -1);
  if (open != shape.end()) {
    *open = 1;
    const int64_t others = Product(shape);
    Require(others > 0, "cannot tell the open dimension of ", wanted);
    *open = Product(old_shape) / others;
  }
  Require(Product(shape) == Product(old_shape), "cannot reshape ", old_shape, " to ", wanted);
  return shape;
}

void SparseReshape(KernelContext& context) {
  const Tensor& indices = RequireRank(context.input(0), 2, "input_indices");
  const SparseTensor x(indices, Tensor::Uninitialized(DType::kBool, {indices.dim(0)}),
                       context.input(1));
  const Dims shape = NewShape(x.shape, RequireRank(context.input(2), 1, "new_shape").ToIntegers());
  context.SetOutput(1, Tensor::Vector(shape));
  if (shape == x.shape) return context.SetOutput(0, indices);

  Tensor result = Tensor::Uninitialized(DType::kInt64, {x.size(), std::ssize(shape)});
  int64_t* index = result.mutable_values<int64_t>().data();
  for (int64_t offset : x.Offsets()) {
    for (size_t axis = shape.size(); axis-- > 0; offset /= shape[axis])
      index[axis] = offset % shape[axis];
    index += shape.size();
  }
  context.SetOutput(0, std::move(result));
}

void SparseReorder(KernelContext& context) {
  const SparseTensor x = SparseTensor(context, 0).Reordered();
  context.SetOutput(0, x.indices);
  context.SetOutput(1, x.values);
}

Tensor Shifted(const Tensor& indices, Combiner direction, const Dims& shift) {
  Tensor shifted = indices.Clone();
  CombineInto(direction, shifted, Broadcast(Tensor::Vector(shift), indices.shape()));
  return shifted;
}

void SparseConcat(KernelContext& context, int64_t listed_axis) {
  const size_t count = context.num_inputs() / 3;
  Dims shape = context.input(2 * count).ToIntegers();
  const int axis = NormalizeAxis(listed_axis, static_cast<int>(shape.size()));
  Dims shift(shape.size());
  std::vector<Tensor> indices;
  for (size_t i = 0; i < count; ++i) {
    const SparseTensor part(context.input(i), context.input(count + i),
                            context.input(2 * count + i));
    if (part.shape.size() == shape.size()) shape[axis] = part.shape[axis];
    Require(part.shape == shape, "cannot concatenate shapes ", shape, " and ", part.shape,
            " on axis ", axis);
    indices.push_back(Shifted(part.indices, Combiner::kAdd, shift));
    shift[axis] = CheckedAdd(shift[axis], shape[axis]);
  }
  shape[axis] = shift[axis];
  SparseTensor(Concatenate(indices, 0), Concatenate(context.inputs(count, count), 0), shape)
      .Reordered()
      .SetOutputs(context);
}

SparseTensor Slice(const SparseTensor& x, const Dims& start, Dims size) {
  Require(start.size() == x.shape.size() && size.size() == x.shape.size(),
          "'start' and 'size' must have an element for each axis of shape ", x.shape);
  for (int axis = 0; axis < x.rank(); ++axis) {
    Require(start[axis] >= 0 && size[axis] >= 0, "'start' and 'size' must not be negative");
    size[axis] = std::clamp<int64_t>(x.shape[axis] - start[axis], 0, size[axis]);
  }
  std::vector<int64_t> entries = Iota(x.size());
  std::erase_if(entries, [&](int64_t entry) {
    const std::span<const int64_t> index = x.index(entry);
    for (int axis = 0; axis < x.rank(); ++axis) {
      if (index[axis] < start[axis] || index[axis] - start[axis] >= size[axis]) return true;
    }
    return false;
  });
  const SparseTensor kept = x.Take(entries);
  return {Shifted(kept.indices, Combiner::kSubtract, start), kept.values, size};
}

void SparseSlice(KernelContext& context) {
  Slice(SparseTensor(context, 0), context.input(3).ToIntegers(), context.input(4).ToIntegers())
      .SetOutputs(context);
}

void SparseSplit(KernelContext& context) {
  const SparseTensor x(context, 1);
  x.RequireInside();
  const int axis = NormalizeAxis(ScalarInteger(context.input(0), "split_dim"), x.rank());
  const auto count = static_cast<int64_t>(context.num_outputs() / 3);
  const int64_t dim = x.shape[axis];
  Require(count >= 1 && count <= dim, "cannot split a dimension of ", dim, " into ", count);
  Dims start(x.rank());
  Dims size = x.shape;
  for (int64_t i = 0; i < count; ++i) {
    size[axis] = dim / count + (i < dim % count ? 1 : 0);
    Slice(x, start, size).SetOutputs(context, i, count);
    start[axis] += size[axis];
  }
}

void FillEmptyRows(KernelContext& context, const SparseTensor& x, bool ragged) {
  const std::vector<int64_t> rows = x.Coordinates(0);
  std::vector<int64_t> next = Integers(x.shape[0]);
  for (const int64_t row : rows) ++next[RequireIndex(row, x.shape[0], "a row index")];

  // Turns each row's count into the place of its first entry.
  Tensor was_empty = Tensor::Uninitialized(DType::kBool, {x.shape[0]});
  const std::span<bool> empty = was_empty.mutable_values<bool>();
  int64_t total = 0;
  for (size_t row = 0; row < next.size(); ++row) {
    empty[row] = next[row] == 0;
    total += std::max<int64_t>(std::exchange(next[row], total), 1);
  }

  Tensor indices(DType::kInt64, {total, x.rank()});
  Tensor values = Filled(RequireRank(context.input(3), 0, "default_value"), {total});
  for (int64_t row = 0; row < x.shape[0]; ++row)
    indices.mutable_values<int64_t>()[next[row] * x.rank()] = row;
  std::vector<int64_t> places = rows;
  for (int64_t& place : places) place = next[place]++;
  ScatterRows(indices, places, x.indices, x.rank());
  ScatterRows(values, places, x.values, 1);

  context.SetOutput(0, ragged ? indices.Reshaped({total}) : indices);
  context.SetOutput(1, std::move(values));
  context.SetOutput(2, std::move(was_empty));
  context.SetOutput(3, Tensor::Vector(places));
}

}  // namespace

Kernel MakeSparseReshape(const KernelNode& /*node*/) { return SparseReshape; }
Kernel MakeSparseReorder(const KernelNode& /*node*/) { return SparseReorder; }
Kernel MakeSparseSlice(const KernelNode& /*node*/) { return SparseSlice; }
Kernel MakeSparseSplit(const KernelNode& /*node*/) { return SparseSplit; }

Kernel MakeSparseToDense(const KernelNode& node) {
  return [validates = node.attributes.Get<bool>("validate_indices")](KernelContext& context) {
    SparseToDense(context, validates);
  };
}

Kernel MakeSparseConcat(const KernelNode& node) {
  return [axis = node.attributes.Get<int64_t>("concat_dim")](KernelContext& context) {
    SparseConcat(context, axis);
  };
}

Kernel MakeFillEmptyRows(const KernelNode& node) {
  return [ragged = node.op == "RaggedFillEmptyRows"](KernelContext& context) {
    if (!ragged) return FillEmptyRows(context, SparseTensor(context, 0), ragged);
    const Tensor& rows = RequireRank(context.input(0), 1, "value_rowids");
    const Dims shape = {ScalarInteger(context.input(2), "nrows")};
    FillEmptyRows(context, {rows.Reshaped({rows.size(), 1}), context.input(1), shape}, ragged);
  };
}

}  // namespace weir::kernels
