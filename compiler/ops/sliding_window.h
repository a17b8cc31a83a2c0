// The attributes by which convolutions and pools place their windows.
#ifndef WEIR_COMPILER_OPS_SLIDING_WINDOW_H_
#define WEIR_COMPILER_OPS_SLIDING_WINDOW_H_

#include <cstdint>

#include "compiler/ops/lowering.h"
#include "runtime/core/attributes.h"

namespace weir::ops {

// Where an image of some rank has its channels. The batch is always axis 0.
struct ImageLayout {
  // Reads `data_format`, and without one puts the channels last.
  static ImageLayout Of(const Attributes& attributes, int64_t rank);

  int64_t channel_axis() const { return channels_first ? 1 : rank - 1; }
  Ints spatial_axes() const;

  int64_t rank = 0;
  bool channels_first = false;
};

// How a window covers one axis.
struct Placement {
  Dim low_padding;
  Dim high_padding;
  Dim positions;
};

// SAME padding: one position for each `stride` elements, with any odd element of padding last.
Placement PlaceToKeepSize(const Dim& extent, const Dim& span, int64_t stride);

// Strides, dilations and padding, for every axis of an image. Bad ones throw Failure.
class SlidingWindow {
 public:
  // `padding` and `explicit_paddings` come from `attributes`. No dilations means ones.
  SlidingWindow(const Attributes& attributes, int64_t rank, Ints strides, Ints dilations = {});

  const ImageLayout& layout() const { return layout_; }
  const Ints& strides() const { return strides_; }
  const Ints& dilations() const { return dilations_; }

  // The distance that `size` dilated taps cover.
  Dim Span(int64_t axis, const Dim& size) const { return (size - 1) * dilations_[axis] + 1; }

  // Places a window of `size` taps on an axis of length `extent`.
  Placement Place(int64_t axis, const Dim& extent, const Dim& size) const;

  // The same count of positions for shape functions, where any size may be negative for unknown.
  int64_t CountPositions(int64_t axis, int64_t extent, int64_t size) const;

  // Throws unless the window moves by single steps along the batch and the channels.
  void RequireSpatial() const;

  // Where SAME windows end short of a volume's edge, TensorFlow's CPU kernels centre them, unlike
  // its gradients and its kernels for images. This drops what then lies before the first. `taps`
  // has a size for each spatial axis.
  Array CentreVolume(Array image, const Shape& taps) const;

  // The contents of each window, with `fill` for padding: the result has the axes of the windows'
  // positions, then one for each spatial axis of the window. `sizes` covers every axis.
  Array Patches(Array image, const Ints& sizes, const hlo::Operand& fill) const;

 private:
  ImageLayout layout_;
  Ints strides_;
  Ints dilations_;
  bool pads_to_same_size_;
  Ints paddings_;  // Before and after each axis, unless the above holds.
};

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_SLIDING_WINDOW_H_
