// Finds all that keeps a module from being a TensorFlow Lite file.

#ifndef WEIR_COMPILER_LITE_OBSTACLES_H_
#define WEIR_COMPILER_LITE_OBSTACLES_H_

#include "mlir/IR/BuiltinOps.h"
#include "runtime/core/status.h"

namespace weir::lite {

// Fails if the passes have left any op of another dialect. The message has an entry for each kind
// of op and reason, with its nodes.
Status CheckFullyConverted(mlir::ModuleOp module);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_OBSTACLES_H_
