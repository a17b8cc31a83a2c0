#include "compiler/builder/movement.h"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

#include "compiler/builder/builder.h"
#include "compiler/builder/emitter.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

bool AllKnownEqual(const Shape& dims, int64_t value) {
  return KnownEqual(dims, Shape::Filled(dims.rank(), value));
}

// A kernel either pads or crops an edge, and is compiled for what the example does.
void FixSigns(const Shape& amounts) {
  for (const Dim& amount : amounts) {
    std::ignore = amount >= 0;
  }
}

}  // namespace

Array Reshape(Array x, const Shape& shape) {
  if (KnownEqual(x.shape(), shape)) {
    return x;
  }
  if (x.elements() != shape.elements()) {
    Fail("cannot reshape ", x.shape(), " to ", shape, ": they have ", x.elements(), " and ",
         shape.elements(), " elements");
  }
  const ArrayRecord& record = x.record();
  const OpKind kind =
      record.operands.empty() ? OpKind::kOther : stablehlo::KindOf(record.value.getDefiningOp());
  const bool is_reshape = kind == OpKind::kReshape || kind == OpKind::kDynamicReshape;
  return Conform(is_reshape ? record.operands.front() : x, shape);
}

Array Flatten(Array x) { return Reshape(x, {x.elements()}); }

Array ExpandDims(Array x, int64_t axis) { return Reshape(x, x.shape().Inserted(axis, 1)); }

Array Squeeze(Array x, int64_t axis) {
  if (x.dim(axis) != 1) {
    Fail("cannot squeeze axis ", axis, " of ", x.shape(), ": its size is not 1");
  }
  return Reshape(x, x.shape().Without(axis));
}

Array BroadcastInDim(Array x, const Shape& shape, const Ints& axes) {
  Require(std::ssize(axes) == x.rank(), "a broadcast needs one axis for each of ", x.rank(),
          " dimensions");
  RequireAxes(axes, shape.rank());

  // Makes every axis plainly either kept or stretched, so that no kernel has to ask at run time.
  Shape source = shape.Pick(axes);
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (KnownEqual(x.dim(axis), 1) || x.dim(axis) != source[axis]) {
      if (x.dim(axis) != 1) {
        Fail("cannot broadcast ", x.shape(), " to ", shape);
      }
      source[axis] = 1;
    }
  }
  x = Conform(x, source);
  if (KnownEqual(source, shape) && std::ranges::is_sorted(axes)) {
    return x;
  }

  Emitter& emitter = Emitter::Of(x);
  const mlir::NamedAttribute dimensions = emitter.IntsAttribute("broadcast_dimensions", axes);
  if (shape.is_static()) {
    return emitter.Emit(OpKind::kBroadcastInDim, {x}, {x.dtype(), shape}, dimensions);
  }
  return emitter.Emit(OpKind::kDynamicBroadcastInDim, {x, emitter.DimsCall(shape)},
                      {x.dtype(), shape}, dimensions);
}

Array BroadcastTo(Array x, const Shape& shape) {
  if (KnownEqual(x.shape(), shape)) {
    return x;
  }
  if (x.rank() > shape.rank()) {
    Fail("cannot broadcast ", x.shape(), " to ", shape);
  }
  return BroadcastInDim(x, shape, AxisRange(shape.rank() - x.rank(), shape.rank()));
}

Array Transpose(Array x, const Ints& permutation) {
  if (std::ssize(permutation) != x.rank()) {
    Fail(Shape(permutation), " is not a permutation of the axes of ", x.shape());
  }
  RequireAxes(permutation, x.rank());
  if (std::ranges::is_sorted(permutation)) {
    return x;
  }
  Emitter& emitter = Emitter::Of(x);
  return emitter.Emit(OpKind::kTranspose, {x}, {x.dtype(), x.shape().Pick(permutation)},
                      emitter.IntsAttribute("permutation", permutation));
}

Array MoveAxis(Array x, int64_t from, int64_t to) {
  const int64_t moved = CanonicalAxis(from, x.rank());
  Ints permutation = OtherAxes({moved}, x.rank());
  permutation.insert(permutation.begin() + CanonicalAxis(to, x.rank()), moved);
  return Transpose(x, permutation);
}

Array SwapAxes(Array x, int64_t a, int64_t b) {
  Ints permutation = AxisRange(0, x.rank());
  std::swap(permutation[CanonicalAxis(a, x.rank())], permutation[CanonicalAxis(b, x.rank())]);
  return Transpose(x, permutation);
}

Array Reverse(Array x, const Ints& axes) {
  RequireAxes(axes, x.rank());
  if (AllKnownEqual(x.shape().Pick(axes), 1)) {
    return x;
  }
  Emitter& emitter = Emitter::Of(x);
  return emitter.Emit(OpKind::kReverse, {x}, TypeOf(x), emitter.IntsAttribute("dimensions", axes));
}

Array Slice(Array x, const Shape& starts, const Shape& limits, const Ints& strides) {
  const Ints steps = strides.empty() ? Ints(x.rank(), 1) : strides;
  Require(starts.rank() == x.rank() && limits.rank() == x.rank() && std::ssize(steps) == x.rank(),
          "a slice needs bounds for each of ", x.rank(), " dimensions");
  Shape shape;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    Require(steps[axis] > 0, "a slice's stride must be positive, not ", steps[axis]);
    if (starts[axis] < 0 || starts[axis] > limits[axis] || limits[axis] > x.dim(axis)) {
      Fail("the slice from ", starts, " to ", limits, " is outside ", x.shape());
    }
    shape.push_back(CeilDiv(limits[axis] - starts[axis], steps[axis]));
  }
  if (KnownEqual(shape, x.shape())) {
    return x;
  }

  Emitter& emitter = Emitter::Of(x);
  if (starts.is_static() && limits.is_static()) {
    return emitter.Emit(OpKind::kSlice, {x}, {x.dtype(), shape},
                        {emitter.IntsAttribute("start_indices", starts.values()),
                         emitter.IntsAttribute("limit_indices", limits.values()),
                         emitter.IntsAttribute("strides", steps)});
  }
  return emitter.Emit(
      OpKind::kRealDynamicSlice,
      {x, emitter.DimsCall(starts), emitter.DimsCall(limits), emitter.DimsCall(steps)},
      {x.dtype(), shape});
}

Array SliceInDim(Array x, int64_t axis, const Dim& start, const Dim& limit, int64_t stride) {
  Ints strides(x.rank(), 1);
  strides[CanonicalAxis(axis, x.rank())] = stride;
  return Slice(x, Shape::Filled(x.rank(), 0).With(axis, start), x.shape().With(axis, limit),
               strides);
}

Array IndexInDim(Array x, int64_t axis, const Dim& index) {
  return Squeeze(SliceInDim(x, axis, index, index + 1), axis);
}

Array Concatenate(const Arrays& parts, int64_t axis) {
  Require(!parts.empty(), "there is nothing to concatenate");
  const Array first = parts.front();
  axis = CanonicalAxis(axis, first.rank());

  Dim length = 0;
  Arrays operands;
  for (const Array part : parts) {
    if (part.dtype() != first.dtype() || part.rank() != first.rank() ||
        part.shape().Without(axis) != first.shape().Without(axis)) {
      Fail("cannot concatenate ", first, " and ", part, " along axis ", axis);
    }
    length += part.dim(axis);
    if (!KnownEqual(part.dim(axis), 0)) {
      operands.push_back(Conform(part, first.shape().With(axis, part.dim(axis))));
    }
  }
  if (operands.size() <= 1) {
    return operands.empty() ? first : operands.front();
  }
  Emitter& emitter = Emitter::Of(first);
  return emitter.Emit(OpKind::kConcatenate, operands,
                      {first.dtype(), first.shape().With(axis, length)},
                      emitter.IntAttribute("dimension", axis));
}

Array Stack(const Arrays& parts, int64_t axis) {
  Arrays rows;
  for (const Array part : parts) {
    if (part.shape() != parts.front().shape()) {
      Fail("cannot stack ", parts.front(), " and ", part);
    }
    rows.push_back(ExpandDims(part, axis));
  }
  return Concatenate(rows, axis);
}

Array Pad(Array x, const Operand& value, const Shape& low, const Shape& high,
          const Ints& interior) {
  const Ints gaps = interior.empty() ? Ints(x.rank(), 0) : interior;
  Require(low.rank() == x.rank() && high.rank() == x.rank() && std::ssize(gaps) == x.rank(),
          "padding needs amounts for each of ", x.rank(), " dimensions");
  if (AllKnownEqual(low, 0) && AllKnownEqual(high, 0) && AllKnownEqual(gaps, 0)) {
    return x;
  }
  Shape shape;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    Require(gaps[axis] >= 0, "interior padding cannot be ", gaps[axis]);
    const Dim between = gaps[axis] == 0 ? Dim(0) : Max(x.dim(axis) - 1, 0) * gaps[axis];
    shape.push_back(low[axis] + x.dim(axis) + between + high[axis]);
  }

  Emitter& emitter = Emitter::Of(x);
  const Array filler = AsArray(emitter, x.dtype(), value);
  Require(filler.rank() == 0, "the padding value must be a scalar");
  if (low.is_static() && high.is_static()) {
    return emitter.Emit(OpKind::kPad, {x, filler}, {x.dtype(), shape},
                        {emitter.IntsAttribute("edge_padding_low", low.values()),
                         emitter.IntsAttribute("edge_padding_high", high.values()),
                         emitter.IntsAttribute("interior_padding", gaps)});
  }
  FixSigns(low);
  FixSigns(high);
  return emitter.Emit(
      OpKind::kDynamicPad,
      {x, filler, emitter.DimsCall(low), emitter.DimsCall(high), emitter.DimsCall(gaps)},
      {x.dtype(), shape});
}

Array PadInDim(Array x, const Operand& value, int64_t axis, const Dim& low, const Dim& high) {
  const Shape none = Shape::Filled(x.rank(), 0);
  return Pad(x, value, none.With(axis, low), none.With(axis, high));
}

}  // namespace weir::hlo
