// What a cluster runs: its own ops, and those of the functions that they name.

#ifndef WEIR_COMPILER_BRIDGE_TPU_REACHABLE_H_
#define WEIR_COMPILER_BRIDGE_TPU_REACHABLE_H_

#include "mlir/IR/BuiltinOps.h"

namespace weir::tpu {

// Calls `visit` on the body of each cluster, and once on that of each function that a cluster can
// reach. The callees are looked up after the visit.
void VisitClusterCode(mlir::ModuleOp module, llvm::function_ref<void(mlir::Region&)> visit);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_REACHABLE_H_
