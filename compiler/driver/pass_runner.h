// Runs pipelines for a caller that wants a Status rather than diagnostics.

#ifndef WEIR_COMPILER_DRIVER_PASS_RUNNER_H_
#define WEIR_COMPILER_DRIVER_PASS_RUNNER_H_

#include "compiler/driver/ir_dump.h"
#include "compiler/driver/pipelines.h"
#include "mlir/IR/BuiltinOps.h"
#include "runtime/core/status.h"

namespace weir::driver {

// Fails with the first error that a pass or the verifier reports.
Status RunPipeline(Pipeline pipeline, mlir::ModuleOp module, const IrDump& dump);

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_PASS_RUNNER_H_
