// Turns functions of the host dialect into the program that the executor runs.

#ifndef WEIR_COMPILER_DIALECT_HOST_TRANSLATE_H_
#define WEIR_COMPILER_DIALECT_HOST_TRANSLATE_H_

#include "mlir/IR/BuiltinOps.h"
#include "runtime/core/status.h"
#include "runtime/executor/program.h"

namespace weir::host {

// Translates the public functions of a verified module, and the host functions that they call. The
// program names each cluster by its function. Independent kernels are gathered into waves, each
// pair of `host.compile` and `host.run` is one instruction, and a tensor is given up at its last
// use. The program shares the module's constants, and may outlive it.
Result<executor::Program> Translate(mlir::ModuleOp module);

}  // namespace weir::host

#endif  // WEIR_COMPILER_DIALECT_HOST_TRANSLATE_H_
