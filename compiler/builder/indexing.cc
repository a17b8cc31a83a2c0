#include "compiler/builder/indexing.h"

#include <algorithm>
#include <cstdint>

#include "compiler/builder/builder.h"
#include "compiler/builder/elementwise.h"
#include "compiler/builder/emitter.h"
#include "compiler/builder/scalar_body.h"
#include "compiler/dialect/stablehlo/attributes.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

void RequireFits(const Shape& sizes, Array x) {
  Require(sizes.rank() == x.rank(), "a window needs a size for each of ", x.rank(), " dimensions");
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (sizes[axis] < 0 || sizes[axis] > x.dim(axis)) {
      Fail("a window of shape ", sizes, " does not fit in ", x.shape());
    }
  }
}

// `operands` followed by `starts`, which stablehlo wants in one dtype.
Arrays WithStarts(Arrays operands, const Arrays& starts) {
  const int64_t rank = operands.front().rank();
  Require(std::ssize(starts) == rank, "a dynamic slice needs a start for each of ", rank,
          " dimensions");
  const bool mixed = std::ranges::any_of(
      starts, [&](Array start) { return start.dtype() != starts.front().dtype(); });
  for (const Array start : starts) {
    Require(start.rank() == 0 && IsInteger(start.dtype()), "a start must be an integer scalar");
    operands.push_back(mixed ? Convert(start, DType::kInt64) : start);
  }
  return operands;
}

Arrays StartsAlong(Array x, int64_t axis, Array start) {
  Arrays starts(x.rank(), ScalarLike(start, 0));
  starts[CanonicalAxis(axis, x.rank())] = start;
  return starts;
}

// What gather and scatter share: how an array of indices addresses an operand.
struct Addressing {
  const Ints& window_axes;   // Of the result, or of the updates.
  const Ints& dropped_axes;  // This and the next two are axes of the operand.
  const Ints& batching_axes;
  const Ints& indexed_axes;
  const Ints& indices_batching_axes;
  int64_t index_vector_axis;

  // The operand's axes along which a window extends.
  Ints SpannedAxes(Array x) const {
    return OtherAxes(JoinAxes(dropped_axes, batching_axes), x.rank());
  }

  Ints BatchAxes(Array indices) const { return OtherAxes({index_vector_axis}, indices.rank()); }

  // Checks all this against the arrays, and gives `indices` the operand's batch dimensions.
  Array Validate(Array x, Array indices) const {
    Require(IsInteger(indices.dtype()), "indices must be integers, not ", indices.dtype());
    CanonicalAxis(index_vector_axis, indices.rank() + 1);
    RequireAxes(JoinAxes(dropped_axes, batching_axes), x.rank());
    RequireAxes(JoinAxes(indexed_axes, batching_axes), x.rank());
    RequireAxes(JoinAxes(indices_batching_axes, {index_vector_axis}), indices.rank() + 1);
    RequireAxes(window_axes, std::ssize(window_axes) + std::ssize(BatchAxes(indices)));
    Require(std::ranges::is_sorted(window_axes) && std::ranges::is_sorted(dropped_axes) &&
                std::ranges::is_sorted(batching_axes) &&
                window_axes.size() == SpannedAxes(x).size(),
            "the window's axes must be in order and match the operand's");

    const bool implicit = index_vector_axis == indices.rank();
    Shape shape = indices.shape();
    if ((implicit ? Dim(1) : shape[index_vector_axis]) != indexed_axes.size() ||
        shape.Pick(indices_batching_axes) != x.shape().Pick(batching_axes)) {
      Fail("indices of shape ", shape, " do not fit an operand of shape ", x.shape());
    }
    if (!implicit) {
      shape[index_vector_axis] = indexed_axes.size();
    }
    for (size_t i = 0; i < batching_axes.size(); ++i) {
      shape[indices_batching_axes[i]] = x.dim(batching_axes[i]);
    }
    return Conform(indices, shape);
  }

  // The shape of a result, or of the updates, that has windows of this shape.
  Shape Interleave(Array indices, const Shape& window) const {
    Shape shape = indices.shape().Pick(BatchAxes(indices));
    for (int64_t i = 0; i < window.rank(); ++i) {
      shape = shape.Inserted(window_axes[i], window[i]);
    }
    return shape;
  }
};

}  // namespace

Array DynamicSlice(Array x, const Arrays& starts, const Shape& sizes) {
  RequireFits(sizes, x);
  const Arrays operands = WithStarts({x}, starts);
  if (KnownEqual(sizes, x.shape())) {
    return x;
  }
  Emitter& emitter = Emitter::Of(x);
  return emitter.Emit(OpKind::kDynamicSlice, operands, {x.dtype(), sizes},
                      emitter.IntsAttribute("slice_sizes", StaticSizes(sizes)));
}

Array DynamicUpdateSlice(Array x, Array update, const Arrays& starts) {
  Require(update.dtype() == x.dtype(), "cannot write ", update.dtype(), " into ", x.dtype());
  RequireFits(update.shape(), x);
  const Arrays operands = WithStarts({x, update}, starts);
  if (KnownEqual(update.shape(), x.shape())) {
    return update;
  }
  return Emitter::Of(x).Emit(OpKind::kDynamicUpdateSlice, operands, TypeOf(x));
}

Array DynamicSliceInDim(Array x, int64_t axis, Array start, const Dim& size) {
  return DynamicSlice(x, StartsAlong(x, axis, start), x.shape().With(axis, size));
}

Array DynamicUpdateInDim(Array x, Array update, int64_t axis, Array start) {
  return DynamicUpdateSlice(x, update, StartsAlong(x, axis, start));
}

Array Gather(Array x, Array indices, const GatherAxes& axes, const Shape& slice_sizes) {
  const Addressing addressing{
      axes.offset_dims,     axes.collapsed_slice_dims,        axes.operand_batching_dims,
      axes.start_index_map, axes.start_indices_batching_dims, axes.index_vector_dim};
  indices = addressing.Validate(x, indices);
  Require(slice_sizes.rank() == x.rank(), "a gather needs a slice size for each of ", x.rank(),
          " dimensions");
  const Shape shape = addressing.Interleave(indices, slice_sizes.Pick(addressing.SpannedAxes(x)));
  Emitter& emitter = Emitter::Of(x);
  if (x.elements() == 0) {
    return emitter.Zeros(x.dtype(), shape);
  }

  Shape sizes = slice_sizes;
  for (const int64_t axis : JoinAxes(axes.collapsed_slice_dims, axes.operand_batching_dims)) {
    Require(sizes[axis] == 1, "a collapsed or batching axis must have a slice size of 1");
    sizes[axis] = 1;
  }
  RequireFits(sizes, x);
  const auto numbers = stablehlo::GatherDimensionNumbersAttr::get(
      emitter.context(), axes.offset_dims, axes.collapsed_slice_dims, axes.operand_batching_dims,
      axes.start_indices_batching_dims, axes.start_index_map, axes.index_vector_dim);
  return emitter.Emit(OpKind::kGather, {x, indices}, {x.dtype(), shape},
                      {emitter.Attribute("dimension_numbers", numbers),
                       emitter.IntsAttribute("slice_sizes", StaticSizes(sizes))});
}

Array Take(Array x, Array indices, int64_t axis, int64_t batch_dims) {
  axis = CanonicalAxis(axis, x.rank());
  Require(batch_dims >= 0 && batch_dims <= axis && batch_dims <= indices.rank(), "batch_dims is ",
          batch_dims, ", but must be at most the axis, ", axis, ", and the rank of the indices, ",
          indices.rank());
  const int64_t index_rank = indices.rank() - batch_dims;
  const GatherAxes axes{
      .offset_dims = JoinAxes(AxisRange(batch_dims, axis),
                              AxisRange(axis + index_rank, x.rank() - 1 + index_rank)),
      .collapsed_slice_dims = {axis},
      .operand_batching_dims = AxisRange(0, batch_dims),
      .start_indices_batching_dims = AxisRange(0, batch_dims),
      .start_index_map = {axis},
      .index_vector_dim = indices.rank()};
  return Gather(x, indices, axes,
                Join(Shape::Filled(batch_dims, 1), x.shape().With(axis, 1).From(batch_dims)));
}

Array Scatter(Array x, Array indices, Array updates, const ScatterAxes& axes,
              const Combiner& combine) {
  const Addressing addressing{axes.update_window_dims,
                              axes.inserted_window_dims,
                              axes.input_batching_dims,
                              axes.scatter_dims_to_operand_dims,
                              axes.scatter_indices_batching_dims,
                              axes.index_vector_dim};
  indices = addressing.Validate(x, indices);
  const Shape window = updates.shape().Pick(axes.update_window_dims);
  const Shape expected = addressing.Interleave(indices, window);
  const Shape room = x.shape().Pick(addressing.SpannedAxes(x));
  if (updates.dtype() != x.dtype() || updates.shape() != expected ||
      !std::equal(window.begin(), window.end(), room.begin(),
                  [](const Dim& a, const Dim& b) { return a <= b; })) {
    Fail("updates ", updates, " do not fit indices ", indices, " into ", x);
  }
  if (x.elements() == 0 || KnownEqual(updates.elements(), 0)) {
    return x;
  }

  Emitter& emitter = Emitter::Of(x);
  const auto numbers = stablehlo::ScatterDimensionNumbersAttr::get(
      emitter.context(), axes.update_window_dims, axes.inserted_window_dims,
      axes.input_batching_dims, axes.scatter_indices_batching_dims,
      axes.scatter_dims_to_operand_dims, axes.index_vector_dim);
  Body body = CombinerBody({x}, OnTuples(combine));
  return emitter
      .EmitMany(OpKind::kScatter, {x, indices, Conform(updates, expected)}, {TypeOf(x)},
                emitter.Attribute("scatter_dimension_numbers", numbers), body)
      .front();
}

}  // namespace weir::hlo
