#include "runtime/kernels/array/rearranging.h"

#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

// The tensor whose slice i along `axis` is slice picks[i] of `x`.
Tensor PickAlong(const Tensor& x, int axis, const std::vector<int64_t>& picks) {
  Dims shape = x.shape();
  shape[axis] = std::ssize(picks);
  Tensor picked = Tensor::Uninitialized(x.dtype(), shape);
  if (picked.size() == 0) return picked;

  const int64_t row_size = RowSize(x, axis + 1);
  std::vector<int64_t> rows;
  for (int64_t first = 0; first < x.size() / row_size; first += x.dim(axis)) {
    for (const int64_t pick : picks) rows.push_back(first + pick);
  }
  GatherRows(picked, x, rows, row_size);
  return picked;
}

void Transpose(KernelContext& context) {
  const Tensor& x = context.input(0);
  Dims permutation = RequireRank(context.input(1), 1, "perm").ToIntegers();
  for (int64_t& axis : permutation) axis = NormalizeAxis(axis, x.rank());
  context.SetOutput(0, Transposed(x, permutation));
}

// For each axis, whether to reverse it: `axes` is a mask, or a list.
Dims ReversedAxes(const Tensor& axes, int rank) {
  if (axes.dtype() == DType::kBool) {
    Require(axes.size() == rank, "'dims' must have ", rank, " elements, but is ", axes);
    return axes.ToIntegers();
  }
  Dims mask(rank);
  for (const int64_t axis : Indices(RequireRank(axes, 1, "axis"))) {
    Require(mask[NormalizeAxis(axis, rank)]++ == 0, "axis ", axis, " is listed twice");
  }
  return mask;
}

void Reverse(KernelContext& context) {
  const Tensor& x = context.input(0);
  if (x.rank() == 0) return context.SetOutput(0, x);
  const Dims reversed = ReversedAxes(context.input(1), x.rank());
  Layout from = {0, RowMajorStrides(x.shape())};
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (reversed[axis] == 0) continue;
    from.offset += (x.dim(axis) - 1) * from.strides[axis];
    from.strides[axis] = -from.strides[axis];
  }
  context.SetOutput(0, Strided(x, from, x.shape()));
}

Tensor ReverseSequence(const Tensor& x, const Indices& lengths, int batch_axis, int time_axis) {
  Require(batch_axis != time_axis, "'batch_dim' and 'seq_dim' must differ");
  Require(lengths.size() == x.dim(batch_axis), "'seq_lengths' must have ", x.dim(batch_axis),
          " elements, not ", lengths.size());
  const Dims strides = RowMajorStrides(x.shape());
  Dims backwards = strides;
  backwards[time_axis] = -strides[time_axis];

  Tensor reversed = x.Clone();
  Dims sequence = x.shape();
  sequence[batch_axis] = 1;
  for (int64_t i = 0; i < lengths.size(); ++i) {
    sequence[time_axis] = RequireIndex(lengths[i], x.dim(time_axis) + 1, "'seq_lengths'");
    const int64_t first = i * strides[batch_axis];
    const int64_t last = first + (lengths[i] - 1) * strides[time_axis];
    CopyStrided(reversed, {first, strides}, x, {last, backwards}, sequence);
  }
  return reversed;
}

void Roll(KernelContext& context) {
  Tensor x = RequireMinRank(context.input(0), 1, "input");
  const Indices shifts(context.input(1));
  const Indices axes(context.input(2));
  Require(shifts.size() == axes.size(), "'shift' and 'axis' must have the same size");
  for (int64_t i = 0; i < axes.size(); ++i) {
    const int axis = NormalizeAxis(axes[i], x.rank());
    if (x.size() == 0) continue;
    const int64_t dim = x.dim(axis);
    std::vector<int64_t> picks = Iota(dim);
    for (int64_t& pick : picks) pick = (pick + dim - shifts[i] % dim) % dim;
    x = PickAlong(x, axis, picks);
  }
  context.SetOutput(0, std::move(x));
}

// `edge` is 1 if the mirror repeats the element at the border, else 0.
Tensor MirrorPad(Tensor x, const Tensor& padding_tensor, int64_t edge) {
  Require(padding_tensor.shape() == Dims{x.rank(), 2}, "'paddings' must have shape [", x.rank(),
          ",2], but is ", padding_tensor);
  const Indices paddings(padding_tensor);
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int64_t dim = x.dim(axis);
    const int64_t before = RequireIndex(paddings[int64_t{2} * axis], dim + edge, "'paddings'");
    const int64_t after = RequireIndex(paddings[int64_t{2} * axis + 1], dim + edge, "'paddings'");
    std::vector<int64_t> picks = Iota(before + dim + after);
    for (int64_t& pick : picks) {
      pick -= before;
      if (pick < 0) pick = -pick - edge;
      if (pick >= dim) pick = 2 * (dim - 1) - pick + edge;
    }
    x = PickAlong(x, axis, picks);
  }
  return x;
}

Tensor MoveBlocks(const Tensor& x, int64_t block, bool to_depth) {
  const int64_t area = CheckedMultiply(block, block);
  const bool fits =
      to_depth ? x.dim(1) % block == 0 && x.dim(2) % block == 0 : x.dim(3) % area == 0;
  Require(fits, x, " does not divide into blocks of size ", block);
  const int64_t rows = to_depth ? x.dim(1) / block : x.dim(1);
  const int64_t columns = to_depth ? x.dim(2) / block : x.dim(2);
  const int64_t depth = to_depth ? x.dim(3) : x.dim(3) / area;

  // Either way, the third and the fourth of these axes change places.
  const Dims split = {x.dim(0), rows, to_depth ? block : columns, to_depth ? columns : block,
                      block,    depth};
  const Tensor moved = Transposed(x.Reshaped(split), Dims{0, 1, 3, 2, 4, 5});
  return moved.Reshaped(to_depth ? Dims{x.dim(0), rows, columns, area * depth}
                                 : Dims{x.dim(0), rows * block, columns * block, depth});
}

void Tile(KernelContext& context) {
  const Tensor& x = context.input(0);
  const Indices multiples(RequireRank(context.input(1), 1, "multiples"));
  Require(multiples.size() == x.rank(), "'multiples' must have an element for each axis of ", x);
  Dims spaced;
  Dims repeated;
  Dims shape;
  for (int axis = 0; axis < x.rank(); ++axis) {
    Require(multiples[axis] >= 0, "a multiple is negative: ", multiples[axis]);
    spaced.insert(spaced.end(), {1, x.dim(axis)});
    repeated.insert(repeated.end(), {multiples[axis], x.dim(axis)});
    shape.push_back(CheckedMultiply(multiples[axis], x.dim(axis)));
  }
  context.SetOutput(0, Broadcast(x.Reshaped(spaced), repeated).Reshaped(shape));
}

void Fill(KernelContext& context) {
  Require(context.input(0).rank() <= 1, "'dims' must be a vector, but is ", context.input(0));
  context.SetOutput(0, Filled(context.input(1).Reshaped({}), context.input(0).ToIntegers()));
}

void BroadcastTo(KernelContext& context) {
  context.SetOutput(0, Broadcast(context.input(0), context.input(1).ToIntegers()));
}

}  // namespace

Kernel MakeTranspose(const KernelNode& /*node*/) { return Transpose; }
Kernel MakeReverse(const KernelNode& /*node*/) { return Reverse; }
Kernel MakeRoll(const KernelNode& /*node*/) { return Roll; }
Kernel MakeTile(const KernelNode& /*node*/) { return Tile; }
Kernel MakeFill(const KernelNode& /*node*/) { return Fill; }
Kernel MakeBroadcastTo(const KernelNode& /*node*/) { return BroadcastTo; }

Kernel MakeReverseSequence(const KernelNode& node) {
  return [batch_axis = node.attributes.Get<int64_t>("batch_dim"),
          time_axis = node.attributes.Get<int64_t>("seq_dim")](KernelContext& context) {
    const Tensor& x = context.input(0);
    const Indices lengths(RequireRank(context.input(1), 1, "seq_lengths"));
    context.SetOutput(0, ReverseSequence(x, lengths, NormalizeAxis(batch_axis, x.rank()),
                                         NormalizeAxis(time_axis, x.rank())));
  };
}

Kernel MakeMoveBlocks(const KernelNode& node) {
  const int64_t block = node.attributes.Get<int64_t>("block_size");
  Require(block > 1, "'block_size' must be 2 or more, but is ", block);
  Require(node.attributes.Get<std::string>("data_format") == "NHWC",
          "the format must be NHWC for this dtype");
  return [block, to_depth = node.op == "SpaceToDepth"](KernelContext& context) {
    context.SetOutput(0, MoveBlocks(RequireRank(context.input(0), 4, "input"), block, to_depth));
  };
}

Kernel MakeMirrorPad(const KernelNode& node) {
  const int64_t edge = node.attributes.Get<std::string>("mode") == "SYMMETRIC" ? 1 : 0;
  return [edge](KernelContext& context) {
    context.SetOutput(0, MirrorPad(context.input(0), context.input(1), edge));
  };
}

}  // namespace weir::kernels
