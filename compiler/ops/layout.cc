// Ops that add, remove, reorder, mirror or repeat the axes of one tensor.

#include <algorithm>
#include <vector>

#include "compiler/algorithms/rows.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/operands.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

void InferExpandDims(ShapeInference& op) {
  const InferredShape& input = op.Input(0);
  if (!input.is_ranked()) return;
  const std::optional<int64_t> known_axis = op.InputInt(1);
  if (!known_axis) return op.SetOutput(0, InferredShape::OfRank(input.rank() + 1));

  Ints dims = input.dims();
  dims.insert(dims.begin() + hlo::CanonicalAxis(*known_axis, input.rank() + 1), 1);
  op.SetOutput(0, dims);
  op.OutputFacts(0).contents = op.InputFacts(0).contents;
}

// The axes that remain. Without `squeeze_dims`, all of size 1 go.
Ints UnsqueezedAxes(const Attributes& attributes, const Shape& shape) {
  Ints axes = attributes.Get<Ints>("squeeze_dims");
  for (int64_t& axis : axes) axis = hlo::CanonicalAxis(axis, shape.rank());
  if (axes.empty()) {
    for (int64_t axis = 0; axis < shape.rank(); ++axis) {
      if (shape[axis] == 1) axes.push_back(axis);
    }
  }
  return hlo::OtherAxes(axes, shape.rank());
}

Results LowerSqueeze(Lowering& op) {
  const Array x = op.Input(0);
  for (const int64_t axis : op.Attr<Ints>("squeeze_dims")) {
    Require(x.dim(axis) == 1, "axis ", axis, " of ", x, " must have size 1");
  }
  return Reshape(x, x.shape().Pick(UnsqueezedAxes(op.attributes(), x.shape())));
}

void InferSqueeze(ShapeInference& op) {
  const InferredShape& input = op.Input(0);
  if (op.Attr<Ints>("squeeze_dims").empty() ? !input.is_static() : !input.is_ranked()) return;
  const Shape shape = input.dims();
  op.SetOutput(0, shape.Pick(UnsqueezedAxes(op.attributes(), shape)).values());
  op.OutputFacts(0).contents = op.InputFacts(0).contents;
}

Array Transposed(const Lowering& op) {
  const Array x = op.Input(0);
  op.InputOfRank(1, 1);
  Ints permutation = op.InputInts(1);
  Require(std::ssize(permutation) == x.rank() &&
              std::ssize(DistinctAxes(permutation, x.rank())) == x.rank(),
          Shape(permutation), " is not a permutation of the axes of ", x);
  for (int64_t& axis : permutation) axis = hlo::CanonicalAxis(axis, x.rank());
  return Transpose(x, permutation);
}

void InferTranspose(ShapeInference& op) {
  const InferredShape& input = op.Input(0);
  std::optional<Ints> dims = op.InputInts(1);
  if (!dims) {
    return op.SetOutput(0, InferredShape::OfRank(std::max(input.rank(), op.Input(1).elements())));
  }
  for (int64_t& dim : *dims) dim = input.dim(dim);
  op.SetOutput(0, *dims);
}

OpDef& AddTranspose(OpTable& table, std::string_view name) {
  return table.Add(name)
      .In("x: T, perm: Tperm")
      .Out("y: T")
      .Attr("T: type, Tperm: index = int32")
      .ShapeLike("perm")
      .Shape(InferTranspose);
}

Results LowerReverseByMask(Lowering& op) {
  const Array x = op.Input(0);
  const Ints mask = op.InputInts(1);
  Require(std::ssize(mask) == x.rank(), "'dims' must have a flag for each axis of ", x);
  Ints axes;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (mask[axis] != 0) axes.push_back(axis);
  }
  return Reverse(x, axes);
}

Results LowerReverseSequence(Lowering& op) {
  const Array x = op.Input(0);
  const Array lengths = Convert(op.InputOfRank(1, 1), DType::kInt64);
  const int64_t batch = hlo::CanonicalAxis(op.Attr<int64_t>("batch_dim"), x.rank());
  const int64_t time = hlo::CanonicalAxis(op.Attr<int64_t>("seq_dim"), x.rank());
  Require(batch != time, "batch_dim and seq_dim must differ");
  Require(lengths.dim(0) == x.dim(batch), "there are ", lengths.dim(0), " lengths for a batch of ",
          x.dim(batch));
  CheckInRange(lengths, x.dim(time) + 1, "a sequence length");

  const Array step = op.builder().Iota(DType::kInt64, {x.dim(batch), x.dim(time)}, 1);
  const Array length = ExpandDims(lengths, 1);
  const Array source = Select(step < length, length - 1 - step, step);
  const int64_t time_behind_batch = time < batch ? time + 1 : time;
  const Array reversed = Take(MoveAxis(x, batch, 0), source, time_behind_batch, /*batch_dims=*/1);
  return MoveAxis(reversed, 0, batch);
}

// The shift may be known only at run time: the result is a window into two copies of the input.
Array RollAlong(Array x, int64_t axis, Array shift) {
  const Dim size = x.dim(axis);
  if (size == 0) return x;
  const Array remainder = shift % size;
  const Array start = Select(remainder <= 0, -remainder, size - remainder);
  return DynamicSliceInDim(hlo::Concatenate({x, x}, axis), axis, start, size);
}

Results LowerRoll(Lowering& op) {
  Array x = op.InputOfMinRank(0, 1);
  Require(op.Input(1).rank() <= 1 && op.Input(1).shape() == op.Input(2).shape(),
          "shift and axis must be two scalars, or two vectors of one length");
  const Array shifts = Flatten(Convert(op.Input(1), DType::kInt64));
  const Ints axes = op.InputInts(2);
  for (int64_t i = 0; i < std::ssize(axes); ++i) {
    x = RollAlong(x, hlo::CanonicalAxis(axes[i], x.rank()), IndexInDim(shifts, 0, i));
  }
  return x;
}

// Each repeated axis gets a new one in front of it, which is broadcast and then merged in.
Results LowerTile(Lowering& op) {
  const Array x = op.Input(0);
  const Shape multiples = InputShape(op, 1);
  Require(multiples.rank() == x.rank(), "there are ", multiples.rank(), " multiples for ", x);
  Shape spread;
  Shape tiled;
  Ints axes;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!KnownEqual(multiples[axis], 1)) spread.push_back(multiples[axis]);
    axes.push_back(spread.rank());
    spread.push_back(x.dim(axis));
    tiled.push_back(multiples[axis] * x.dim(axis));
  }
  return Reshape(BroadcastInDim(x, spread, axes), tiled);
}

void InferTile(ShapeInference& op) {
  const InferredShape& input = op.Input(0);
  const InferredShape multiples = op.InputAsShape(1);
  if (!multiples.is_ranked()) return op.SetOutput(0, InferredShape::OfRank(input.rank()));
  Ints dims = multiples.dims();
  for (int64_t axis = 0; axis < multiples.rank(); ++axis) {
    dims[axis] = InferredShape({dims[axis], input.dim(axis)}).elements();
  }
  op.SetOutput(0, dims);
}

void RegisterReversals(OpTable& table) {
  table.Add("Reverse")
      .In("tensor: T, dims: bool")
      .Out("output: T")
      .Attr("T: type")
      .ShapeLike("dims")
      .Shape(SameAsInput)
      .Lower(LowerReverseByMask);
  table.Add("ReverseV2")
      .In("tensor: T, axis: Tidx")
      .Out("output: T")
      .Attr("Tidx: index = int32, T: type")
      .ShapeLike("axis")
      .Shape(SameAsInput)
      .Lower([](Lowering& op) {
        return Reverse(op.Input(0), DistinctAxes(op.InputInts(1), op.Input(0).rank()));
      });
  table.Add("ReverseSequence")
      .In("input: T, seq_lengths: Tlen")
      .Out("output: T")
      .Attr("seq_dim: int, batch_dim: int = 0, T: type, Tlen: index = int64")
      .Shape(SameAsInput)
      .Lower(LowerReverseSequence);
  table.Add("Roll")
      .In("input: T, shift: Tshift, axis: Taxis")
      .Out("output: T")
      .Attr("T: type, Tshift: index, Taxis: index")
      .ShapeLike("axis")
      .Shape(SameAsInput)
      .Lower(LowerRoll);
}

}  // namespace

void RegisterLayoutOps(OpTable& table) {
  table.Add("ExpandDims")
      .In("input: T, dim: Tdim")
      .Out("output: T")
      .Attr("T: type, Tdim: index = int32")
      .ShapeLike("dim")
      .Shape(InferExpandDims)
      .Lower([](Lowering& op) { return ExpandDims(op.Input(0), op.InputInt(1)); });
  table.Add("Squeeze")
      .In("input: T")
      .Out("output: T")
      .Attr("T: type, squeeze_dims: list(int) = []")
      .Shape(InferSqueeze)
      .Lower(LowerSqueeze);
  AddTranspose(table, "Transpose").Lower(Transposed);
  AddTranspose(table, "ConjugateTranspose").Lower([](Lowering& op) {
    return Conj(Transposed(op));
  });
  RegisterReversals(table);

  table.Add("BroadcastTo")
      .In("input: T, shape: Tidx")
      .Out("output: T")
      .Attr("T: type, Tidx: index = int32")
      .ShapeLike("shape")
      .Shape(ShapeFromInput(1))
      .Lower([](Lowering& op) { return BroadcastTo(op.Input(0), InputShape(op, 1)); });
  table.Add("Tile")
      .In("input: T, multiples: Tmultiples")
      .Out("output: T")
      .Attr("T: type, Tmultiples: index = int32")
      .ShapeLike("multiples")
      .Shape(InferTile)
      .Lower(LowerTile);
}

}  // namespace weir::ops
