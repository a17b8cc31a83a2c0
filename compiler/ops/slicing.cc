// Ops that read or replace a box, or a regular grid, of a tensor's elements.

#include <algorithm>
#include <optional>
#include <vector>

#include "compiler/algorithms/rows.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/operands.h"
#include "compiler/ops/shape_inference.h"
#include "compiler/ops/slice_notation.h"

namespace weir::ops {
namespace {

using Kind = SliceTerm::Kind;

constexpr int kBegin = 1;
constexpr int kEnd = 2;
constexpr int kStrides = 3;

// An offset that only the run knows, such as a loop's counter, need not be known while compiling
// as long as the size of the slice is.
Array SliceAtRunTime(Array x, Array begin, const Shape& sizes) {
  Arrays starts;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    Require(sizes[axis] <= x.dim(axis), "the size ", sizes, " exceeds ", x);
    starts.push_back(IndexInDim(begin, 0, axis));
    CheckInRange(starts.back(), x.dim(axis) - sizes[axis] + 1, "the start of the slice");
  }
  return DynamicSlice(x, starts, sizes);
}

// An element of an integer vector, whose other elements may be unknown while compiling.
Dim ElementOf(Array vector, int64_t index) { return EvaluateDims(IndexInDim(vector, 0, index))[0]; }

Results LowerSlice(Lowering& op) {
  const Array x = op.Input(0);
  const Array begin = op.Input(kBegin);
  Require(begin.shape() == Shape{x.rank()} && op.Input(2).shape() == Shape{x.rank()},
          "begin and size must have an element for each axis of ", x);

  Shape sizes = op.InputDims(2);
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (sizes[axis] == -1) sizes[axis] = x.dim(axis) - ElementOf(begin, axis);
    Require(sizes[axis] >= 0, "the slice has a negative size on axis ", axis);
  }
  const std::optional<Shape> starts = TryEvaluateDims(begin);
  if (!starts) return SliceAtRunTime(x, begin, sizes);

  Shape limits;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    limits.push_back((*starts)[axis] + sizes[axis]);
    Require((*starts)[axis] >= 0 && limits[axis] <= x.dim(axis), "a slice of size ", sizes, " at ",
            *starts, " does not fit in ", x);
  }
  return Slice(x, *starts, limits);
}

// Shapes are taken apart by slices of vectors, of which only some elements may be known.
void SliceContents(ShapeInference& op, const Progression& selected) {
  const std::optional<Contents>& input = op.InputFacts(0).contents;
  if (!input || op.Input(0).rank() != 1) return;
  if (selected.first < 0 || selected.Limit() > input->size()) return;
  Contents contents;
  for (int64_t i = 0; i < selected.count.value(); ++i) {
    contents.push_back((*input)[selected.first.value() + i * selected.step]);
  }
  if (selected.is_reversed) std::reverse(contents.begin(), contents.end());
  op.OutputFacts(0).contents = contents;
}

std::optional<int64_t> KnownElement(const ShapeInference& op, int input, int64_t index) {
  const std::optional<Contents>& contents = op.InputFacts(input).contents;
  return contents && index < std::ssize(*contents) ? (*contents)[index] : std::nullopt;
}

void InferSlice(ShapeInference& op) {
  const InferredShape& input = op.Input(0);
  const int64_t rank = std::max({input.rank(), op.Input(1).elements(), op.Input(2).elements()});
  if (rank == kUnknown || rank > kMaxTrackedElements) return;

  Ints dims(rank);
  for (int64_t axis = 0; axis < rank; ++axis) {
    const std::optional<int64_t> begin = KnownElement(op, kBegin, axis);
    const std::optional<int64_t> size = KnownElement(op, 2, axis);
    const bool is_known_rest = size == -1 && begin && input.dim(axis) != kUnknown;
    dims[axis] = is_known_rest ? (Dim(input.dim(axis)) - *begin).value() : size.value_or(kUnknown);
  }
  op.SetOutput(0, dims);
  const std::optional<int64_t> first = KnownElement(op, kBegin, 0);
  if (rank == 1 && first && dims[0] >= 0) SliceContents(op, {.first = *first, .count = dims[0]});
}

// What a strided slice selects of a tensor.
struct Grid {
  std::vector<Progression> axes;
  Shape result;  // With new axes, and without indexed ones.

  // For each axis, an index that only the run knows, or null. That axis then has one element.
  Arrays run_time_indices;

  Shape Counts() const {
    Shape counts;
    for (const Progression& axis : axes) counts.push_back(axis.count);
    return counts;
  }

  Ints ReversedAxes() const {
    Ints reversed;
    for (int64_t axis = 0; axis < std::ssize(axes); ++axis) {
      if (axes[axis].is_reversed) reversed.push_back(axis);
    }
    return reversed;
  }
};

void AddIndex(Grid& grid, Array index, const Dim& size) {
  if (const std::optional<Shape> known = TryEvaluateDims(index)) {
    grid.axes.push_back({.first = SelectIndex((*known)[0], size), .count = 1});
    return;
  }
  Require(size > 0, "an index is out of range for an empty axis");
  const Array wide = Convert(index, DType::kInt64);
  const Array position = Select(wide < 0, wide + size, wide);
  CheckInRange(position, size, "an index");
  grid.run_time_indices[grid.axes.size()] = position;
  grid.axes.push_back({.count = 1});
}

Grid SelectGrid(const Lowering& op, const Shape& shape) {
  const Array begin = op.InputOfRank(kBegin, 1);
  const Array end = op.Input(kEnd);
  Require(end.shape() == begin.shape() && op.Input(kStrides).shape() == begin.shape(),
          "begin, end and strides must be vectors of one length");
  const Ints strides = op.InputInts(kStrides);

  Grid grid = {.run_time_indices = Arrays(shape.rank())};
  for (const SliceTerm& term : SliceTerms(op.attributes(), std::ssize(strides), shape.rank())) {
    if (term.kind == Kind::kNewAxis) {
      grid.result.push_back(1);
      continue;
    }
    const Dim& size = shape[std::ssize(grid.axes)];
    const int64_t stride = term.kind == Kind::kWhole ? 1 : strides[term.position];
    if (term.kind == Kind::kIndex) {
      Require(stride > 0, "a single index must have a positive stride");
      AddIndex(grid, IndexInDim(begin, 0, term.position), size);
      continue;
    }
    const auto bound = [&](bool is_given, Array bounds) {
      return is_given ? std::optional(ElementOf(bounds, term.position)) : std::nullopt;
    };
    grid.axes.push_back(
        SelectRange(bound(term.has_begin, begin), bound(term.has_end, end), stride, size));
    grid.result.push_back(grid.axes.back().count);
  }
  return grid;
}

Results LowerStridedSlice(Lowering& op) {
  Array x = op.Input(0);
  const Grid grid = SelectGrid(op, x.shape());
  Shape starts;
  Shape limits;
  Ints steps;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const Array index = grid.run_time_indices[axis];
    if (!index.is_null()) x = DynamicSliceInDim(x, axis, index, 1);
    starts.push_back(grid.axes[axis].first);
    limits.push_back(grid.axes[axis].Limit());
    steps.push_back(grid.axes[axis].step);
  }
  return Reshape(Reverse(Slice(x, starts, limits, steps), grid.ReversedAxes()), grid.result);
}

// `target` with `values`, which have the shape of the slice, in the grid's places.
Array Overwrite(Array target, const Grid& grid, Array values) {
  if (grid.result.elements() == 0 || target.rank() == 0) {
    return target.rank() == 0 ? Reshape(values, {}) : target;
  }
  Arrays starts;
  Ints gaps;
  for (int64_t axis = 0; axis < target.rank(); ++axis) {
    const Array index = grid.run_time_indices[axis];
    starts.push_back(index.is_null() ? target.builder().Scalar(DType::kInt64, grid.axes[axis].first)
                                     : index);
    gaps.push_back(grid.axes[axis].step - 1);
  }

  // A grid with gaps is written as its bounding box, with the old elements in the gaps.
  Array box = Reverse(Reshape(values, grid.Counts()), grid.ReversedAxes());
  if (gaps != Ints(gaps.size(), 0)) {
    const Shape none = Shape::Filled(target.rank(), 0);
    const Array is_new = Pad(box.builder().Full(DType::kBool, box.shape(), 1), 0, none, none, gaps);
    box =
        Select(is_new, Pad(box, 0, none, none, gaps), DynamicSlice(target, starts, is_new.shape()));
  }
  return DynamicUpdateSlice(target, box, starts);
}

Results LowerStridedSliceGrad(Lowering& op) {
  const Shape shape = InputShape(op, 0);
  const Grid grid = SelectGrid(op, shape);
  const Array gradient = op.Input(4);
  Require(gradient.shape() == grid.result, "dy must have the slice's shape, ", grid.result,
          ", but is ", gradient);
  return Overwrite(op.builder().Zeros(gradient.dtype(), shape), grid, gradient);
}

Results LowerStridedSliceUpdate(Lowering& op) {
  const Grid grid = SelectGrid(op, op.Input(0).shape());
  Array values = op.Input(4);
  while (values.rank() > grid.result.rank() && values.dim(0) == 1) values = Squeeze(values, 0);
  return Overwrite(op.Input(0), grid, BroadcastTo(values, grid.result));
}

// What a term other than a new axis selects, if that is known.
std::optional<Progression> KnownProgression(const ShapeInference& op, const SliceTerm& term,
                                            int64_t size) {
  if (size == kUnknown) return std::nullopt;
  if (term.kind == Kind::kWhole) return Progression{.count = size};

  const std::optional<int64_t> begin = KnownElement(op, kBegin, term.position);
  if (term.kind == Kind::kIndex) {
    if (!begin) return std::nullopt;
    return Progression{.first = SelectIndex(*begin, size), .count = 1};
  }
  const std::optional<int64_t> end = KnownElement(op, kEnd, term.position);
  const std::optional<int64_t> stride = KnownElement(op, kStrides, term.position);
  if (!stride || (term.has_begin && !begin) || (term.has_end && !end)) return std::nullopt;
  return SelectRange(term.has_begin ? begin : std::nullopt, term.has_end ? end : std::nullopt,
                     *stride, size);
}

void InferStridedSlice(ShapeInference& op) {
  const InferredShape& input = op.Input(0);
  const int64_t count = std::max(
      {op.Input(kBegin).elements(), op.Input(kEnd).elements(), op.Input(kStrides).elements()});
  if (!input.is_ranked() || count == kUnknown) return;

  Ints dims;
  int64_t axis = 0;
  std::optional<Progression> selected;
  for (const SliceTerm& term : SliceTerms(op.attributes(), count, input.rank())) {
    if (term.kind == Kind::kNewAxis) {
      dims.push_back(1);
      continue;
    }
    selected = KnownProgression(op, term, input.dim(axis++));
    if (term.kind != Kind::kIndex) dims.push_back(selected ? selected->count.value() : kUnknown);
  }
  op.SetOutput(0, dims);
  if (selected) SliceContents(op, *selected);
}

OpDef& AddStrided(OpTable& table, std::string_view name, std::string_view first_input) {
  return table.Add(name)
      .In(first_input)
      .In("begin: Index, end: Index, strides: Index")
      .Out("output: T")
      .Attr("T: type, Index: {int16, index}, begin_mask: int = 0, end_mask: int = 0")
      .Attr("ellipsis_mask: int = 0, new_axis_mask: int = 0, shrink_axis_mask: int = 0")
      .ShapeLike("begin, end, strides");
}

// The start is moved as far as it must be for the update to fit.
Array LowerDynamicUpdate(Lowering& op) {
  const Array x = op.Input(0);
  const Array indices = op.InputOfRank(2, 1);
  Require(indices.dim(0) == x.rank(), "'indices' must have ", x.rank(), " elements, but is ",
          indices);
  Arrays starts;
  for (int64_t axis = 0; axis < x.rank(); ++axis) starts.push_back(IndexInDim(indices, 0, axis));
  return DynamicUpdateSlice(x, op.Input(1), starts);
}

}  // namespace

void RegisterSlicingOps(OpTable& table) {
  table.Add("Slice")
      .In("input: T, begin: Index, size: Index")
      .Out("output: T")
      .Attr("T: type, Index: index")
      .ShapeLike("begin, size")
      .Shape(InferSlice)
      .Lower(LowerSlice);
  AddStrided(table, "StridedSlice", "input: T").Shape(InferStridedSlice).Lower(LowerStridedSlice);
  AddStrided(table, "StridedSliceGrad", "shape: Index")
      .In("dy: T")
      .ShapeLike("shape")
      .Shape(ShapeFromInput(0))
      .Lower(LowerStridedSliceGrad);
  AddStrided(table, "TensorStridedSliceUpdate", "input: T")
      .In("value: T")
      .Shape(SameAsInput)
      .Lower(LowerStridedSliceUpdate);
  table.Add("XlaDynamicUpdateSlice")
      .In("input: T, update: T, indices: Tindices")
      .Out("output: T")
      .Attr("T: type, Tindices: index")
      .Shape(SameAsInput)
      .Lower(LowerDynamicUpdate);
}

}  // namespace weir::ops
