// Turns MLIR's diagnostics into a Status.

#ifndef WEIR_COMPILER_SUPPORT_DIAGNOSTICS_H_
#define WEIR_COMPILER_SUPPORT_DIAGNOSTICS_H_

#include "mlir/IR/MLIRContext.h"
#include "mlir/Support/LLVM.h"
#include "runtime/core/status.h"

namespace weir {

// Calls `action`. If it fails, gives the first error that it reported, starting with the error's
// node or its place in a file. Nothing is printed.
Status CaptureDiagnostics(mlir::MLIRContext* context,
                          llvm::function_ref<mlir::LogicalResult()> action);

}  // namespace weir

#endif  // WEIR_COMPILER_SUPPORT_DIAGNOSTICS_H_
