// Runs a signature on samples, to learn the values of its tensors and the errors of its layers.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_OBSERVER_H_
#define WEIR_COMPILER_LITE_QUANTIZE_OBSERVER_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "compiler/lite/quantize/integer_plan.h"
#include "compiler/lite/quantize/options.h"
#include "compiler/lite/quantize/samples.h"

namespace weir::lite {

// Every member may throw a Failure. Tensors inside loops and branches are not seen.
class Observer {
 public:
  // `function` is still in float32. `options` must outlive the observer.
  Observer(mlir::func::FuncOp function, const QuantizationOptions& options);

  // How often the next two call `on_run`.
  int64_t calibration_runs() const { return runs_; }
  int64_t measuring_runs() const;

  // Before the function is quantised.
  void Calibrate(Evidence& evidence, const std::function<void()>& on_run);

  // After it has been quantised in place. Sets the errors of `report`.
  void Measure(SignatureReport& report, const std::function<void()>& on_run);

 private:
  // A tap is the position of a tensor among the float32 activations.
  struct Layer {
    mlir::Operation* op;
    std::vector<std::optional<size_t>> operand_taps;
    size_t result_tap;
  };

  void FindTaps();
  std::vector<Tensor> InputsOf(int64_t run) const;
  RunModel LoadFloatModel() const;
  RunModel LoadComparison(const std::vector<Layer>& layers) const;

  mlir::func::FuncOp function_;
  const QuantizationOptions& options_;
  std::vector<InputSamples> samples_;
  int64_t runs_ = 1;
  std::vector<mlir::Value> taps_;
  std::vector<Layer> layers_;
  std::vector<std::optional<size_t>> output_taps_;
  RunModel run_float_;
};

// "CONV_2D"
std::string KindName(mlir::Operation* op);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_OBSERVER_H_
