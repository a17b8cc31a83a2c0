// What calibration learns of the values of one tensor.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_DISTRIBUTION_H_
#define WEIR_COMPILER_LITE_QUANTIZE_DISTRIBUTION_H_

#include <cstdint>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir::lite {

// An interval that holds 0.
struct Range {
  float width() const { return high - low; }

  float low = 0;
  float high = 0;
};

class Distribution {
 public:
  // Takes a float32 tensor.
  void Add(const Tensor& tensor);

  // Whether no value was an infinity or a NaN. If one was, the rest means nothing.
  bool is_finite() const { return is_finite_; }
  Range extremes() const { return extremes_; }

  // The range whose 256 levels give the least squared error. It may leave out rare large values.
  Range BestRange() const;

  // `range`, widened for the values yet to come if few have been seen. An end at which the values
  // pile up is a limit, and stays.
  Range WithHeadroom(Range range) const;

  // For each index along the last axis, the mean. It is drawn towards 0 as far as it may be due to
  // chance. Empty if the length of that axis has varied.
  std::vector<double> ChannelMeans() const;

 private:
  void Widen(float magnitude);
  int BinOf(float value) const;
  void AddChannels(const Tensor& tensor);
  double ErrorOf(Range range) const;

  bool is_finite_ = true;
  Range extremes_;

  // Equal bins from -limit_ to limit_, of the values other than 0, which every range holds exactly.
  float limit_ = 0;
  std::vector<int64_t> counts_;

  int64_t rows_ = 0;
  std::vector<double> channel_sums_;
  double squares_ = 0;
};

// The root mean square of the differences between float32 tensors, over that of the exact ones.
class RelativeError {
 public:
  // Leaves out what is not finite, and a pair whose sizes the rounding has made to differ.
  void Add(const Tensor& exact, const Tensor& rounded);
  double value() const;

 private:
  double signal_ = 0;
  double noise_ = 0;
};

// Of the elements of a float32 tensor. It is infinite if one is not finite.
float LargestMagnitude(const Tensor& tensor);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_DISTRIBUTION_H_
