#include "compiler/lite/fusion/channels.h"

namespace weir::lite {

Tensor ScaleChannels(const Tensor& weights, int axis, std::span<const float> factors) {
  const int64_t channels = weights.dim(axis);
  const int64_t run = ElementCount(std::span(weights.shape()).subspan(axis + 1));
  Tensor scaled = Tensor::Uninitialized(DType::kFloat32, weights.shape());
  const float* from = weights.values<float>().data();
  float* to = scaled.mutable_values<float>().data();
  for (int64_t slice = 0; slice * run < weights.size(); ++slice) {
    const float factor = factors[slice % channels % factors.size()];
    for (int64_t i = slice * run; i < (slice + 1) * run; ++i) to[i] = from[i] * factor;
  }
  return scaled;
}

}  // namespace weir::lite
