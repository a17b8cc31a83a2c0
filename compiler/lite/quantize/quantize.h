// Quantises a TensorFlow Lite model.

#ifndef WEIR_COMPILER_LITE_QUANTIZE_QUANTIZE_H_
#define WEIR_COMPILER_LITE_QUANTIZE_QUANTIZE_H_

#include <vector>

#include "compiler/lite/quantize/options.h"
#include "runtime/core/status.h"

namespace mlir {
class ModuleOp;
}  // namespace mlir

namespace weir::lite {

// Rewrites a module of `tfl` ops on float32, and reports on each of its signatures. After an error
// the module is unspecified.
//
// For int8, an op that stays in float32 for want of a kernel or a range still gets int8 weights. So
// do the ops in loops and branches.
Result<std::vector<SignatureReport>> QuantizeModel(mlir::ModuleOp module,
                                                   const QuantizationOptions& options);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_QUANTIZE_QUANTIZE_H_
