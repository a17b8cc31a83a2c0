#include "runtime/kernels/audio/spectrum.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <span>
#include <vector>

#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

using std::numbers::pi;

// Bounds the tables that a model's attributes can ask for.
constexpr int64_t kLongestWindow = int64_t{1} << 24;
constexpr int64_t kMostMelChannels = 4096;

// The power spectrum of frames under a periodic Hann window, padded to a power of two.
//
// Even and odd samples become the two parts of a complex signal of half the length.
class PowerSpectrum {
 public:
  explicit PowerSpectrum(size_t window_size)
      : half_(std::bit_ceil(window_size) / 2), reversed_(half_) {
    for (size_t i = 0; i < window_size; ++i)
      window_.push_back(0.5 - 0.5 * std::cos(2 * pi * i / window_size));
    for (size_t i = 1; i < half_; ++i) reversed_[i] = reversed_[i / 2] / 2 + (i % 2) * half_ / 2;

    // The roots for butterflies of span s start at index s.
    cosines_.resize(2 * half_ + 1, -1);
    sines_.resize(2 * half_ + 1, 0);
    for (size_t i = 1; i < 2 * half_; ++i) {
      const size_t span = std::bit_floor(i);
      cosines_[i] = std::cos(pi * (i - span) / span);
      sines_[i] = -std::sin(pi * (i - span) / span);
    }
  }

  size_t bins() const { return half_ + 1; }

  // Reads every `step`th sample. `scratch` is the caller's, to be reused between frames.
  void Compute(const float* samples, size_t step, std::vector<double>& scratch,
               float* powers) const {
    scratch.assign(2 * half_, 0);
    double* real = scratch.data();
    double* imaginary = real + half_;
    for (size_t i = 0; i < window_.size(); ++i) {
      (i % 2 == 0 ? real : imaginary)[reversed_[i / 2]] = samples[i * step] * window_[i];
    }
    Transform(real, imaginary);

    for (size_t k = 0; k <= half_; ++k) {
      const size_t ahead = k & (half_ - 1);
      const size_t behind = (half_ - k) & (half_ - 1);
      const double odd_real = imaginary[ahead] + imaginary[behind];
      const double odd_imaginary = real[behind] - real[ahead];
      const double x = real[ahead] + real[behind] + cosines_[half_ + k] * odd_real -
                       sines_[half_ + k] * odd_imaginary;
      const double y = imaginary[ahead] - imaginary[behind] + cosines_[half_ + k] * odd_imaginary +
                       sines_[half_ + k] * odd_real;
      powers[k] = static_cast<float>((x * x + y * y) / 4);
    }
  }

 private:
  // Radix 2, in place, from bit-reversed order.
  void Transform(double* __restrict real, double* __restrict imaginary) const {
    for (size_t span = 1; span < half_; span *= 2) {
      for (size_t first = 0; first < half_; first += 2 * span) {
        for (size_t i = 0; i < span; ++i) {
          const size_t low = first + i;
          const size_t high = low + span;
          const double x = real[high] * cosines_[span + i] - imaginary[high] * sines_[span + i];
          const double y = real[high] * sines_[span + i] + imaginary[high] * cosines_[span + i];
          real[high] = real[low] - x;
          imaginary[high] = imaginary[low] - y;
          real[low] += x;
          imaginary[low] += y;
        }
      }
    }
  }

  size_t half_;
  std::vector<size_t> reversed_;
  std::vector<double> window_;
  std::vector<double> cosines_;
  std::vector<double> sines_;
};

double Mel(double hertz) { return 1127 * std::log1p(hertz / 700); }

// Overlapping triangular filters, evenly spaced on the mel scale.
class MelFilters {
 public:
  MelFilters(int64_t bins, int64_t sample_rate, double lowest, double highest, int64_t channels)
      : channels_(channels) {
    Require(bins >= 2 && sample_rate > 0,
            "the spectrogram needs at least 2 bins and a positive sample rate, not ", bins, " and ",
            sample_rate);
    const double hertz_per_bin = 0.5 * sample_rate / (bins - 1);
    Require(highest / hertz_per_bin < bins, "'upper_frequency_limit' is ", highest,
            ", above half the sample rate of ", sample_rate);

    const double spacing = (Mel(highest) - Mel(lowest)) / (channels + 1);
    first_bin_ = static_cast<int64_t>(1.5 + lowest / hertz_per_bin);
    for (int64_t bin = first_bin_; bin <= static_cast<int64_t>(highest / hertz_per_bin); ++bin) {
      const double position = (Mel(bin * hertz_per_bin) - Mel(lowest)) / spacing;
      const int64_t peak = std::clamp<int64_t>(position, 0, channels);
      shares_.push_back({peak, position - peak});
    }
  }

  // Leaves the channels in elements 1 to `channels` of `sums`.
  void Apply(const float* powers, std::vector<double>& sums) const {
    sums.assign(channels_ + 2, 0);
    for (size_t i = 0; i < shares_.size(); ++i) {
      const double magnitude = std::sqrt(double{powers[first_bin_ + i]});
      sums[shares_[i].lower_peak] += magnitude * (1 - shares_[i].upper_weight);
      sums[shares_[i].lower_peak + 1] += magnitude * shares_[i].upper_weight;
    }
  }

 private:
  // How a bin divides between the peaks on either side. The two limits count as peaks.
  struct Share {
    int64_t lower_peak;
    double upper_weight;
  };

  int64_t channels_;
  int64_t first_bin_;
  std::vector<Share> shares_;
};

// The first rows of a DCT-II, as [coefficients, channels].
std::vector<double> CosineBasis(int64_t coefficients, int64_t channels) {
  std::vector<double> basis;
  for (int64_t row = 0; row < coefficients; ++row) {
    for (int64_t column = 0; column < channels; ++column) {
      basis.push_back(std::sqrt(2.0 / channels) * std::cos(pi / channels * row * (column + 0.5)));
    }
  }
  return basis;
}

}  // namespace

Kernel MakeAudioSpectrogram(const KernelNode& node) {
  const int64_t window = node.attributes.Get<int64_t>("window_size");
  const int64_t stride = node.attributes.Get<int64_t>("stride");
  const bool squared = node.attributes.Get<bool>("magnitude_squared");
  Require(window >= 2 && window <= kLongestWindow, "'window_size' must be in [2, ", kLongestWindow,
          "], but is ", window);
  Require(stride >= 1, "'stride' must be positive, but is ", stride);

  return [=, spectrum = PowerSpectrum(window)](KernelContext& context) {
    const Tensor& audio = RequireRank(context.input(0), 2, "input");
    const int64_t channels = audio.dim(1);
    const int64_t frames = audio.dim(0) < window ? 0 : 1 + (audio.dim(0) - window) / stride;
    Tensor result = Tensor::Uninitialized(
        DType::kFloat32, {channels, frames, static_cast<int64_t>(spectrum.bins())});

    const std::span<float> powers = result.mutable_values<float>();
    std::vector<double> scratch;
    for (int64_t row = 0; row < channels * frames; ++row) {
      const int64_t first = row % frames * stride * channels + row / frames;
      spectrum.Compute(&audio.values<float>()[first], channels, scratch,
                       &powers[row * spectrum.bins()]);
    }
    if (!squared) {
      for (float& power : powers) power = std::sqrt(power);
    }
    context.SetOutput(0, result);
  };
}

Kernel MakeMfcc(const KernelNode& node) {
  const double lowest = node.attributes.Get<float>("lower_frequency_limit");
  const double highest = node.attributes.Get<float>("upper_frequency_limit");
  const int64_t channels = node.attributes.Get<int64_t>("filterbank_channel_count");
  const int64_t coefficients = node.attributes.Get<int64_t>("dct_coefficient_count");
  Require(lowest >= 0 && highest > lowest, "the frequency limits must ascend from 0, but are ",
          lowest, " and ", highest);
  Require(coefficients >= 1 && coefficients <= channels && channels <= kMostMelChannels,
          "there must be 1 <= coefficients <= channels <= ", kMostMelChannels, ", but there are ",
          coefficients, " and ", channels);

  return [=, basis = CosineBasis(coefficients, channels)](KernelContext& context) {
    constexpr double kLeastEnergy = 1e-12;
    const Tensor& spectrogram = RequireRank(context.input(0), 3, "spectrogram");
    const int64_t bins = spectrogram.dim(2);
    Tensor result = Tensor::Uninitialized(DType::kFloat32,
                                          {spectrogram.dim(0), spectrogram.dim(1), coefficients});
    if (result.size() == 0) return context.SetOutput(0, result);

    const MelFilters filters(bins, ScalarInteger(context.input(1), "sample_rate"), lowest, highest,
                             channels);
    float* next = result.mutable_values<float>().data();
    std::vector<double> energies;
    for (int64_t first = 0; first < spectrogram.size(); first += bins) {
      filters.Apply(&spectrogram.values<float>()[first], energies);
      for (double& energy : energies) energy = std::log(std::max(energy, kLeastEnergy));
      for (auto row = basis.begin(); row != basis.end(); row += channels) {
        *next++ = static_cast<float>(
            std::transform_reduce(row, row + channels, energies.begin() + 1, 0.0));
      }
    }
    context.SetOutput(0, result);
  };
}

}  // namespace weir::kernels
