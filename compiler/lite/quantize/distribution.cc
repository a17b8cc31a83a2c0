#include "compiler/lite/quantize/distribution.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace weir::lite {
namespace {

constexpr int kBins = 4096;
constexpr int kMiddle = kBins / 2;
constexpr double kSteps = 255;
// The mean square of an error that is spread evenly over one step.
constexpr double kRoundingVariance = 1.0 / 12;
// Errors of rounding cancel in the next layer's sums. Those of clipping all have one sign, and
// fall on the values that matter most.
constexpr double kClippingWeight = 4;
// Each end of a range is tried at this many places.
constexpr int kCandidates = 64;
// Within these, the arithmetic of the bins neither overflows nor underflows.
constexpr float kLeastLimit = 0x1p-60F;
constexpr float kGreatestLimit = 0x1p100F;

}  // namespace

void Distribution::Add(const Tensor& tensor) {
  const std::span<const float> values = tensor.values<float>();
  Range seen = extremes_;
  bool is_finite = is_finite_;
  for (const float value : values) {
    seen = {std::min(seen.low, value), std::max(seen.high, value)};
    is_finite &= std::abs(value) < kGreatestLimit;
  }
  extremes_ = seen;
  is_finite_ = is_finite;
  if (!is_finite || values.empty()) return;

  Widen(std::max({-seen.low, seen.high, kLeastLimit}));
  for (const float value : values) counts_[BinOf(value)] += value != 0 ? 1 : 0;
  AddChannels(tensor);
}

int Distribution::BinOf(float value) const {
  return std::min(static_cast<int>((value * (kMiddle / limit_)) + kMiddle), kBins - 1);
}

void Distribution::Widen(float magnitude) {
  if (counts_.empty()) {
    counts_.resize(kBins);
    limit_ = magnitude;
  }
  while (limit_ < magnitude) {
    std::vector<int64_t> merged(kBins);
    for (int bin = 0; bin < kBins; ++bin) merged[(bin + kMiddle) / 2] += counts_[bin];
    counts_ = std::move(merged);
    limit_ *= 2;
  }
}

void Distribution::AddChannels(const Tensor& tensor) {
  const int64_t channels = tensor.rank() > 0 ? tensor.shape().back() : 1;
  if (rows_ == 0) channel_sums_.resize(channels);
  rows_ += tensor.size() / channels;
  if (std::ssize(channel_sums_) != channels) return channel_sums_.clear();

  const std::span<const float> values = tensor.values<float>();
  double squares = 0;
  for (int64_t row = 0; row < tensor.size(); row += channels) {
    for (int64_t channel = 0; channel < channels; ++channel) {
      const double value = values[row + channel];
      channel_sums_[channel] += value;
      squares += value * value;
    }
  }
  squares_ += squares;
}

double Distribution::ErrorOf(Range range) const {
  const double step = range.width() / kSteps;
  double error = 0;
  for (int bin = 0; bin < kBins; ++bin) {
    if (counts_[bin] == 0) continue;
    const double value = (bin - kMiddle + 0.5) * limit_ / kMiddle;
    const double excess = std::max({range.low - value, value - range.high, 0.0});
    error += static_cast<double>(counts_[bin]) *
             ((kRoundingVariance * step * step) + (kClippingWeight * excess * excess));
  }
  return error;
}

Range Distribution::BestRange() const {
  if (counts_.empty()) return extremes_;
  Range best = extremes_;
  double least = ErrorOf(best);
  for (float Range::* end : {&Range::high, &Range::low, &Range::high}) {
    // The error is convex in either end.
    for (int candidate = kCandidates - 1; candidate > 0 && best.*end != 0; --candidate) {
      Range trial = best;
      trial.*end = extremes_.*end * static_cast<float>(candidate) / kCandidates;
      if (std::abs(trial.*end) >= std::abs(best.*end)) continue;
      const double error = ErrorOf(trial);
      if (error >= least) break;
      best = trial;
      least = error;
    }
  }
  return best;
}

// The largest of n normal values grows as the root of log n.
Range Distribution::WithHeadroom(Range range) const {
  constexpr double kEnoughValues = 2000;
  constexpr int64_t kPile = 3;
  const auto count = static_cast<double>(std::reduce(counts_.begin(), counts_.end()));
  if (count < 2 || count >= kEnoughValues) return range;
  const auto factor = static_cast<float>(std::sqrt(std::log(kEnoughValues) / std::log(count)));
  for (float Range::* end : {&Range::low, &Range::high}) {
    if (counts_[BinOf(extremes_.*end)] < kPile) range.*end *= factor;
  }
  return range;
}

std::vector<double> Distribution::ChannelMeans() const {
  std::vector<double> means = channel_sums_;
  const auto rows = static_cast<double>(rows_);
  double signal = 0;
  for (double& mean : means) {
    mean /= rows;
    signal += mean * mean;
  }
  if (rows_ < 2 || signal == 0) return {};
  const double noise = ((squares_ / rows) - signal) / (rows - 1);
  for (double& mean : means) mean *= std::max(1 - (noise / signal), 0.0);
  return means;
}

void RelativeError::Add(const Tensor& exact, const Tensor& rounded) {
  if (exact.shape() != rounded.shape()) return;
  const std::span<const float> wanted = exact.values<float>();
  const std::span<const float> found = rounded.values<float>();
  for (size_t i = 0; i < wanted.size(); ++i) {
    const double gap = wanted[i] - found[i];
    if (!std::isfinite(gap)) continue;
    signal_ += static_cast<double>(wanted[i]) * wanted[i];
    noise_ += gap * gap;
  }
}

double RelativeError::value() const { return signal_ > 0 ? std::sqrt(noise_ / signal_) : 0; }

float LargestMagnitude(const Tensor& tensor) {
  float largest = 0;
  for (const float value : tensor.values<float>()) {
    if (std::isnan(value)) return std::numeric_limits<float>::infinity();
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace weir::lite
