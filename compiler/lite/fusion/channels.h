// Arithmetic on the float32 weights of a layer, one number for each channel.

#ifndef WEIR_COMPILER_LITE_FUSION_CHANNELS_H_
#define WEIR_COMPILER_LITE_FUSION_CHANNELS_H_

#include <span>

#include "runtime/core/tensor.h"

namespace weir::lite {

// Multiplies the slices of `weights` along `axis` by `factors`, which repeat as often as needed.
Tensor ScaleChannels(const Tensor& weights, int axis, std::span<const float> factors);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_FUSION_CHANNELS_H_
