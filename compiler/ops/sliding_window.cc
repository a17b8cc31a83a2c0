#include "compiler/ops/sliding_window.h"

#include <algorithm>
#include <string>
#include <utility>

namespace weir::ops {
namespace {

void RequirePositive(const Ints& values, int64_t rank, std::string_view name) {
  Require(std::ssize(values) == rank, "'", name, "' must have ", rank, " elements, but has ",
          values.size());
  for (const int64_t value : values)
    Require(value > 0, "'", name, "' must be positive, not ", value);
}

Ints ExplicitPaddings(const Attributes& attributes, int64_t rank) {
  if (attributes.Get<std::string>("padding") != "EXPLICIT") return Ints(2 * rank, 0);

  const Ints& paddings = attributes.Get<Ints>("explicit_paddings");
  Require(std::ssize(paddings) == 2 * rank, "'explicit_paddings' must have ", 2 * rank,
          " elements, but has ", paddings.size());
  for (const int64_t padding : paddings) {
    Require(padding >= 0, "'explicit_paddings' must not be negative, but holds ", padding);
  }
  return paddings;
}

}  // namespace

ImageLayout ImageLayout::Of(const Attributes& attributes, int64_t rank) {
  if (!attributes.Has("data_format")) return {.rank = rank};

  const std::string& format = attributes.Get<std::string>("data_format");
  if (format == "NCHW_VECT_C") Unsupported("data_format NCHW_VECT_C is for GPUs alone");
  return {.rank = rank, .channels_first = format.starts_with("NC") || format == "CHANNELS_FIRST"};
}

Ints ImageLayout::spatial_axes() const { return hlo::OtherAxes({0, channel_axis()}, rank); }

Placement PlaceToKeepSize(const Dim& extent, const Dim& span, int64_t stride) {
  const Dim positions = CeilDiv(extent, stride);
  if (KnownEqual(span, 1)) return {0, 0, positions};

  // Only a window that skips elements can end short of the last one.
  const Dim overhang = (positions - 1) * stride + span - extent;
  const Dim padding = KnownAtLeast(span, stride) ? overhang : Max(overhang, 0);
  return {padding / 2, padding - padding / 2, positions};
}

SlidingWindow::SlidingWindow(const Attributes& attributes, int64_t rank, Ints strides,
                             Ints dilations)
    : layout_(ImageLayout::Of(attributes, rank)),
      strides_(std::move(strides)),
      dilations_(dilations.empty() ? Ints(rank, 1) : std::move(dilations)),
      pads_to_same_size_(attributes.Get<std::string>("padding") == "SAME"),
      paddings_(ExplicitPaddings(attributes, rank)) {
  RequirePositive(strides_, rank, "strides");
  RequirePositive(dilations_, rank, "dilations");
}

Placement SlidingWindow::Place(int64_t axis, const Dim& extent, const Dim& size) const {
  Require(size > 0, "the window must not be empty along axis ", axis);
  const int64_t stride = strides_[axis];
  const Dim span = Span(axis, size);
  if (pads_to_same_size_) return PlaceToKeepSize(extent, span, stride);

  const int64_t low = paddings_[2 * axis];
  const int64_t high = paddings_[2 * axis + 1];
  const Dim room = extent + low + high - span;
  if (room >= 0) return {low, high, room / stride + 1};

  // TensorFlow's division truncates, so a window that nearly fits gives an empty result.
  Require(room + stride + stride > 0, "a window that spans ", span, " does not fit in axis ", axis,
          ", whose size is ", extent);
  return {low, high, 0};
}

int64_t SlidingWindow::CountPositions(int64_t axis, int64_t extent, int64_t size) const {
  if (extent < 0 || (size < 0 && !pads_to_same_size_)) return PartialShape::kUnknown;
  return Place(axis, extent, std::max<int64_t>(size, 1)).positions.value();
}

void SlidingWindow::RequireSpatial() const {
  for (const int64_t axis : {int64_t{0}, layout_.channel_axis()}) {
    Require(strides_[axis] == 1 && dilations_[axis] == 1 && paddings_[2 * axis] == 0 &&
                paddings_[2 * axis + 1] == 0,
            "only spatial axes may have strides, dilations or padding");
  }
}

Array SlidingWindow::CentreVolume(Array image, const Shape& taps) const {
  constexpr int64_t kVolumeRank = 5;
  if (!pads_to_same_size_ || layout_.rank != kVolumeRank) return image;

  int64_t position = 0;
  for (const int64_t axis : layout_.spatial_axes()) {
    const Dim span = Span(axis, taps[position++]);
    if (span + 1 >= strides_[axis]) continue;
    const Dim extent = image.dim(axis);
    const Dim reach = (CeilDiv(extent, strides_[axis]) - 1) * strides_[axis] + span;
    if (extent == 0) continue;
    image = SliceInDim(image, axis, Max(extent - reach, 0) / 2, extent);
  }
  return image;
}

Array SlidingWindow::Patches(Array image, const Ints& sizes, const hlo::Operand& fill) const {
  Array patches = image;
  for (const int64_t axis : layout_.spatial_axes()) {
    const Placement place = Place(axis, image.dim(axis), sizes[axis]);
    const Shape grid = {place.positions, sizes[axis]};
    const Array indices = image.builder().Iota(DType::kInt64, grid, 0) * strides_[axis] +
                          image.builder().Iota(DType::kInt64, grid, 1) * dilations_[axis];
    patches =
        Take(PadInDim(patches, fill, axis, place.low_padding, place.high_padding), indices, axis);
    patches = MoveAxis(patches, axis + 1, patches.rank() - 1);
  }
  return patches;
}

}  // namespace weir::ops
