// Makes the ops that carry a network's weights, in the layouts that LiteRT's kernels want.

#ifndef WEIR_COMPILER_LITE_BUILDER_LAYERS_H_
#define WEIR_COMPILER_LITE_BUILDER_LAYERS_H_

#include <optional>

#include "compiler/lite/builder/builder.h"

namespace weir::lite {

// How a window moves along each spatial axis.
struct Stepping {
  Ints strides;
  Ints dilations;
  // Whether the input is padded to have one position for each stride, or else not at all.
  bool same_padding = false;

  // The padding before and after an axis of `size` that `same_padding` stands for.
  std::pair<int64_t, int64_t> SamePadding(size_t axis, int64_t size, int64_t taps) const;
  // The options of a convolution of two or three dimensions.
  llvm::SmallVector<Setting> ToSettings(bool with_dilations = true) const;
};

// `x` is [batch, spatial..., in] and `filter` [spatial..., in / groups, out], with two or three
// spatial axes. With one group for each channel, it is a depthwise convolution.
Value Convolve(Builder& builder, Value x, Value filter, const Stepping& stepping);

// The product of the last two axes of each, after swapping them if told to. Others broadcast.
Value MatrixProduct(Builder& builder, Value a, Value b, bool swap_a, bool swap_b);

// Zeros for each of `channels`.
Value ZeroBias(Builder& builder, Value like, int64_t channels);

// One recurrent layer, with its gates in the order input, forget, cell, output.
struct Lstm {
  Value sequence;  // [time, batch, in], or [batch, time, in]
  bool time_major = true;
  Value initial_output;  // [batch, units]
  Value initial_cell;    // [batch, units]
  Value input_weights;   // [in, 4 * units]
  Value output_weights;  // [units, 4 * units]
  Value bias;            // [4 * units], or null
};

// The output of every step, in the layout of the sequence.
Value RunLstm(Builder& builder, const Lstm& lstm);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_BUILDER_LAYERS_H_
