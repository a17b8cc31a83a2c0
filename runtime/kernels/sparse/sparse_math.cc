#include "runtime/kernels/sparse/sparse_math.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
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
#include "runtime/kernels/sparse/row_splits.h"
#include "runtime/kernels/sparse/sparse_tensor.h"

namespace weir::kernels {
namespace {

// Adds weights[i] times row sources[i] of `dense` to row targets[i] of `product`.
template <typename T>
void AddScaledRows(Tensor& product, const Dims& targets, const Tensor& weights, const Tensor& dense,
                   const Dims& sources) {
  const int64_t width = product.dim(1);
  for (size_t i = 0; i < targets.size(); ++i) {
    const T weight = weights.values<T>()[i];
    T* __restrict to = product.mutable_values<T>().data() + targets[i] * width;
    const T* from = dense.values<T>().data() + sources[i] * width;
    for (int64_t j = 0; j < width; ++j) to[j] += weight * from[j];
  }
}

Tensor Conjugated(const Tensor& x) {
  if (!IsComplex(x.dtype())) return x;
  Tensor parts = x.Reinterpreted(ComponentType(x.dtype()), {x.size(), 2}).Clone();
  const Tensor signs = Tensor::FromDoubles(parts.dtype(), {2}, std::array{1.0, -1.0});
  CombineInto(Combiner::kMultiply, parts, Broadcast(signs, parts.shape()));
  return parts.Reinterpreted(x.dtype(), x.shape());
}

void MatMul(KernelContext& context, bool adjoint_a, bool adjoint_b) {
  const SparseTensor a(context, 0);
  Require(a.rank() == 2, "the sparse operand must be a matrix, but has shape ", a.shape);
  a.RequireInside();
  const Tensor& given = RequireRank(context.input(3), 2, "b");
  const Tensor b = Widened(adjoint_b ? Conjugated(Transposed(given, Dims{1, 0})) : given);
  const int inner = adjoint_a ? 0 : 1;
  Require(a.shape[inner] == b.dim(0), "the inner dimensions of ", a.shape, " and ", given.shape(),
          " differ");

  Tensor product(b.dtype(), {a.shape[1 - inner], b.dim(1)});
  const Tensor weights = Widened(adjoint_a ? Conjugated(a.values) : a.values);
  const Dims targets = a.Coordinates(1 - inner);
  const Dims sources = a.Coordinates(inner);
  if (b.dtype() == DType::kFloat32) {
    AddScaledRows<float>(product, targets, weights, b, sources);
  } else {
    Tensor terms = TakeRows(b, sources);
    CombineInto(Combiner::kMultiply, terms,
                Broadcast(weights.Reshaped({a.size(), 1}), terms.shape()));
    CombineRows(Combiner::kAdd, product, targets, terms, Iota(a.size()), b.dim(1));
  }
  context.SetOutput(0, Converted(product, given.dtype()));
}

void DenseAdd(KernelContext& context) {
  const SparseTensor a(context, 0);
  Tensor sum = context.input(3).Clone();
  Require(a.shape == sum.shape(), "cannot add a sparse tensor of shape ", a.shape, " to ", sum);
  CombineRows(Combiner::kAdd, sum, a.Offsets(), a.values, Iota(a.size()), 1);
  context.SetOutput(0, std::move(sum));
}

void DenseCwise(KernelContext& context, Combiner combiner) {
  const SparseTensor x(context, 0);
  const Tensor& dense = context.input(3);
  Require(TryBroadcastDims(x.shape, dense.shape()) == x.shape, "cannot broadcast ", dense, " to ",
          x.shape);
  x.RequireInside();
  std::vector<int64_t> offsets(x.size());
  for (int64_t entry = 0; entry < x.size(); ++entry) {
    const std::span<const int64_t> index = x.index(entry).last(dense.rank());
    for (int axis = 0; axis < dense.rank(); ++axis) {
      offsets[entry] = offsets[entry] * dense.dim(axis) + index[axis] % dense.dim(axis);
    }
  }
  Tensor values = x.values.Clone();
  CombineRows(combiner, values, Iota(x.size()), dense, offsets, 1);
  context.SetOutput(0, std::move(values));
}

// The two sparse operands combined on the union of their entries, where one that is absent is zero.
// `shared` is set to whether both have each entry.
SparseTensor CombineUnion(const KernelContext& context, Combiner combiner,
                          std::vector<bool>& shared) {
  const SparseTensor a(context, 0);
  const SparseTensor b(context, 3);
  Require(a.shape == b.shape, "the shapes ", a.shape, " and ", b.shape, " differ");
  const Tensor indices = Concatenate(std::array{a.indices, b.indices}, 0);
  const Groups groups(indices);
  Tensor values(a.values.dtype(), {groups.size()});
  Tensor others(a.values.dtype(), {groups.size()});
  ScatterRows(values, std::span(groups.of_row).first(a.size()), a.values, 1);
  ScatterRows(others, std::span(groups.of_row).last(b.size()), b.values, 1);
  CombineInto(combiner, values, others);

  shared.assign(groups.size(), false);
  for (const int64_t group : std::span(groups.of_row).last(b.size()))
    shared[group] = groups.first_rows[group] < a.size();
  return {TakeRows(indices, groups.first_rows), values, a.shape};
}

void SparseAdd(KernelContext& context) {
  std::vector<bool> shared;
  const SparseTensor sum = CombineUnion(context, Combiner::kAdd, shared);
  const double threshold = ScalarFloat(context.input(6), "thresh");
  const int64_t parts = IsComplex(sum.values.dtype()) ? 2 : 1;
  const std::vector<double> values =
      sum.values.Reinterpreted(ComponentType(sum.values.dtype()), {sum.size(), parts}).ToDoubles();
  std::vector<int64_t> kept = Iota(sum.size());
  std::erase_if(kept, [&](int64_t i) {
    return shared[i] &&
           !(std::hypot(values[i * parts], parts == 2 ? values[i * parts + 1] : 0) >= threshold);
  });
  sum.Take(kept).SetOutputs(context);
}

// One value for each group of entries.
Tensor ReduceGroups(Combiner combiner, const Tensor& values, const Groups& groups) {
  Tensor totals = combiner == Combiner::kAdd ? Tensor(values.dtype(), {groups.size()})
                                             : TakeRows(values, groups.first_rows);
  CombineRows(combiner, totals, groups.of_row, values, Iota(values.size()), 1);
  return totals;
}

SparseTensor Reduce(const SparseTensor& x, const Indices& axes, bool keep_dims, Combiner combiner) {
  x.RequireInside();
  SparseTensor collapsed(x.indices.Clone(), x.values, x.shape);
  Dims kept = Iota(x.rank());
  for (const int64_t listed : axes) {
    const int axis = NormalizeAxis(listed, x.rank());
    if (!keep_dims) std::erase(kept, axis);
    collapsed.shape[axis] = 1;
    for (int64_t entry = 0; entry < x.size(); ++entry)
      collapsed.indices.mutable_values<int64_t>()[entry * x.rank() + axis] = 0;
  }
  const Tensor indices = collapsed.Coordinates(kept);
  const Groups groups(indices);
  return {TakeRows(indices, groups.first_rows),
          Converted(ReduceGroups(combiner, Widened(x.values), groups), x.values.dtype()),
          TakeRows(Tensor::Vector(collapsed.shape), kept)};
}

void Softmax(KernelContext& context) {
  const SparseTensor given(context, 0);
  Require(given.rank() >= 2, "the input must have rank 2 or more, but has shape ", given.shape);
  // TensorFlow gives the values in the order of the sorted entries.
  const SparseTensor x = given.Reordered();
  const Groups rows(x.Coordinates(Iota(x.rank() - 1)));
  Tensor values = Tensor::Vector(x.values.ToDoubles());
  CombineInto(Combiner::kSubtract, values,
              TakeRows(ReduceGroups(Combiner::kMaximum, values, rows), rows.of_row));
  for (double& value : values.mutable_values<double>()) value = std::exp(value);
  CombineInto(Combiner::kDivide, values,
              TakeRows(ReduceGroups(Combiner::kAdd, values, rows), rows.of_row));
  context.SetOutput(0, Converted(values, x.values.dtype()));
}

// Counts values[i] in row rows[i] of a tensor whose last axis is the bins.
Tensor Bincount(const Dims& shape, const Dims& rows, const Tensor& values, const Tensor& weights,
                bool binary) {
  const bool weighs = weights.size() > 0 && !binary;
  Require(!weighs || weights.size() == values.size(), "'weights' must be empty or as long as ",
          values);
  Tensor counts(weights.dtype(), shape);
  const Indices bins(values);
  std::vector<int64_t> targets;
  std::vector<int64_t> sources;
  for (int64_t i = 0; i < bins.size(); ++i) {
    Require(bins[i] >= 0, "a value is negative: ", bins[i]);
    if (bins[i] >= shape.back()) continue;
    targets.push_back(rows[i] * shape.back() + bins[i]);
    sources.push_back(weighs ? i : 0);
  }
  CombineRows(binary ? Combiner::kMaximum : Combiner::kAdd, counts, targets,
              weighs ? weights : Tensor::FromIntegers(weights.dtype(), {}, Dims{1}), sources, 1);
  return counts;
}

void SparseBincount(KernelContext& context, bool binary) {
  const SparseTensor x(context, 0);
  Require(x.rank() == 1 || x.rank() == 2, "the input must have rank 1 or 2, but has shape ",
          x.shape);
  const Dims shape =
      Joined(Leading(x.shape, x.rank() - 1), {ScalarInteger(context.input(3), "size")});
  const Dims rows = x.rank() == 1 ? Integers(x.size()) : x.Coordinates(0);
  if (x.rank() == 2) {
    for (const int64_t row : rows) RequireIndex(row, shape[0], "a row index");
  }
  context.SetOutput(0, Bincount(shape, rows, x.values, context.input(4), binary));
}

void RaggedBincount(KernelContext& context, bool binary) {
  const Indices splits(context.input(0));
  RequireRowSplits(splits.values(), context.input(1).size());
  const Dims shape = {splits.size() - 1, ScalarInteger(context.input(2), "size")};
  context.SetOutput(0, Bincount(shape, RowIdsOfSplits(splits.values()), context.input(1),
                                context.input(3), binary));
}

}  // namespace

Kernel MakeSparseTensorDenseAdd(const KernelNode& /*node*/) { return DenseAdd; }
Kernel MakeSparseAdd(const KernelNode& /*node*/) { return SparseAdd; }
Kernel MakeSparseSoftmax(const KernelNode& /*node*/) { return Softmax; }

Kernel MakeSparseTensorDenseMatMul(const KernelNode& node) {
  return [adjoint_a = node.attributes.Get<bool>("adjoint_a"),
          adjoint_b = node.attributes.Get<bool>("adjoint_b")](KernelContext& context) {
    MatMul(context, adjoint_a, adjoint_b);
  };
}

Kernel MakeSparseDenseCwise(const KernelNode& node) {
  return [combiner = CombinerNamedIn(node.op).value_or(Combiner::kAdd)](KernelContext& context) {
    DenseCwise(context, combiner);
  };
}

Kernel MakeSparseSparseExtremum(const KernelNode& node) {
  return
      [combiner = CombinerNamedIn(node.op).value_or(Combiner::kMaximum)](KernelContext& context) {
        std::vector<bool> shared;
        const SparseTensor result = CombineUnion(context, combiner, shared);
        context.SetOutput(0, result.indices);
        context.SetOutput(1, result.values);
      };
}

Kernel MakeSparseReduce(const KernelNode& node) {
  return [combiner = CombinerNamedIn(node.op).value_or(Combiner::kAdd),
          keep_dims = node.attributes.Get<bool>("keep_dims")](KernelContext& context) {
    const SparseTensor result =
        Reduce(SparseTensor(context, 0), Indices(context.input(3)), keep_dims, combiner);
    if (context.num_outputs() > 1) return result.SetOutputs(context);
    Tensor dense(result.values.dtype(), result.shape);
    ScatterRows(dense, result.Offsets(), result.values, 1);
    context.SetOutput(0, std::move(dense));
  };
}

Kernel MakeRowBincount(const KernelNode& node) {
  return [count = node.op == "SparseBincount" ? SparseBincount : RaggedBincount,
          binary = node.attributes.Get<bool>("binary_output")](KernelContext& context) {
    count(context, binary);
  };
}

}  // namespace weir::kernels
