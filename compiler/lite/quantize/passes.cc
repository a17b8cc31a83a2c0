#include "compiler/lite/quantize/passes.h"

#include "compiler/lite/quantize/integers.h"
#include "compiler/transforms/pass.h"
#include "mlir/Pass/PassRegistry.h"

namespace weir::lite {
namespace {

void QuantizeAsTrained(mlir::func::FuncOp function, const OpSet& kept) {
  Evidence evidence;
  TakeTrainedSchemes(function, evidence);
  QuantizeToIntegers(function, evidence, kept, {});
}

struct Step {
  PassDescription description;
  void (*run)(mlir::func::FuncOp, const OpSet& kept);
};

constexpr Step kSteps[] = {
    {{"tfl-quantize", "Run on int8 the ops whose tensors a quantize and a dequantize give ranges"},
     QuantizeAsTrained},
    {{"tfl-quantize-weights", "Store the weights of layers as int8"}, StoreWeightsAsInt8},
    {{"tfl-quantize-float16", "Store constants as float16"}, StoreWeightsAsFloat16},
};

mlir::LogicalResult Run(const Step& step, mlir::func::FuncOp function) {
  const Status status = Capture([&] { step.run(function, {}); });
  if (status.ok()) return mlir::success();
  return mlir::emitError(function.getLoc(), status.message());
}

}  // namespace

void RegisterQuantizationPasses() {
  for (const Step& step : kSteps) {
    mlir::registerPass([&step] {
      return MakeFunctionPass(step.description,
                              [&step](mlir::func::FuncOp function) { return Run(step, function); });
    });
  }
}

}  // namespace weir::lite
