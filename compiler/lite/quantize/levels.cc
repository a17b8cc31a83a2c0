#include "compiler/lite/quantize/levels.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace weir::lite {
namespace {

constexpr int kLeast = -128;
constexpr int kGreatest = 127;
// Smaller scales make products of scales that LiteRT's kernels refuse.
constexpr float kLeastScale = 1e-9F;

// Calls `visit` with each element's offset and the index of its slice along `axis`.
template <typename Visit>
void ForEachElement(const Dims& shape, int axis, Visit visit) {
  const int64_t size = ElementCount(shape);
  const int64_t slices = axis == Scheme::kWholeTensor ? 1 : shape[axis];
  const int64_t run = ElementCount(std::span(shape).subspan(axis + 1));
  for (int64_t offset = 0, slice = 0; offset < size; slice = slice + 1 < slices ? slice + 1 : 0) {
    for (const int64_t end = offset + run; offset < end; ++offset) visit(offset, slice);
  }
}

}  // namespace

Scheme SchemeSpanning(Range range) {
  if (range.width() == 0) range = {-1, 1};
  // The width of a finite range may be past float's own.
  const double width = static_cast<double>(range.high) - range.low;
  const float scale = std::max(static_cast<float>(width / (kGreatest - kLeast)), kLeastScale);
  const int64_t zero =
      std::clamp<int64_t>(kLeast - std::lround(range.low / scale), kLeast, kGreatest);
  return {DType::kInt8, {scale}, {zero}};
}

Scheme StoredAs(DType storage, Scheme scheme) {
  const int64_t old_least = scheme.least();
  scheme.storage = storage;
  for (int64_t& zero : scheme.zeros) zero += scheme.least() - old_least;
  return scheme;
}

Scheme SymmetricScheme(const Tensor& weights, int axis) {
  if (axis != Scheme::kWholeTensor && weights.dim(axis) == 1) axis = Scheme::kWholeTensor;
  std::vector<float> scales(axis == Scheme::kWholeTensor ? 1 : weights.dim(axis));
  const std::span<const float> values = weights.values<float>();
  ForEachElement(weights.shape(), axis, [&](int64_t offset, int64_t slice) {
    scales[slice] = std::max(scales[slice], std::abs(values[offset]));
  });
  for (float& scale : scales) scale = std::max(scale / kGreatest, kLeastScale);
  return {DType::kInt8, scales, std::vector<int64_t>(scales.size()), axis};
}

Tensor Quantize(const Tensor& real, const Scheme& scheme) {
  const auto least = static_cast<double>(scheme.least());
  const auto greatest = static_cast<double>(scheme.greatest());
  const std::span<const float> values = real.values<float>();
  std::vector<int64_t> levels(values.size());
  ForEachElement(real.shape(), scheme.axis, [&](int64_t offset, int64_t slice) {
    const double level = std::round(static_cast<double>(values[offset]) / scheme.scales[slice]) +
                         static_cast<double>(scheme.zeros[slice]);
    levels[offset] = static_cast<int64_t>(std::fmin(std::fmax(level, least), greatest));
  });
  return Tensor::FromIntegers(scheme.storage, real.shape(), levels);
}

Tensor Dequantize(const Tensor& stored, const Scheme& scheme) {
  const std::vector<int64_t> levels = stored.ToIntegers();
  Tensor real = Tensor::Uninitialized(DType::kFloat32, stored.shape());
  const std::span<float> values = real.mutable_values<float>();
  ForEachElement(stored.shape(), scheme.axis, [&](int64_t offset, int64_t slice) {
    values[offset] =
        static_cast<float>(levels[offset] - scheme.zeros[slice]) * scheme.scales[slice];
  });
  return real;
}

}  // namespace weir::lite
