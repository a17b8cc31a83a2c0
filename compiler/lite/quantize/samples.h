// Cuts arrays of calibration samples into the inputs of single runs.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_SAMPLES_H_
#define WEIR_COMPILER_LITE_QUANTIZE_SAMPLES_H_

#include <cstdint>
#include <string>

#include "runtime/core/attributes.h"
#include "runtime/core/tensor.h"

namespace weir::lite {

// The samples of one input. They are stacked along a new first axis, or joined along the input's
// own, which is then read a batch at a time; the last batch is filled up from the start.
class InputSamples {
 public:
  // Throws a Failure if `array` is no samples of an input of that dtype and shape.
  InputSamples(const std::string& name, Tensor array, DType dtype, const PartialShape& shape);

  int64_t runs() const { return runs_; }
  // Past the last run, it starts again.
  Tensor ForRun(int64_t run) const;

 private:
  Tensor array_;
  Dims shape_;
  int64_t rows_per_run_ = 1;
  int64_t runs_ = 1;
};

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_SAMPLES_H_
