// The passes that give a module's variables the form that Model::Import promises.

#ifndef WEIR_COMPILER_FORMATS_VARIABLE_PIPELINE_H_
#define WEIR_COMPILER_FORMATS_VARIABLE_PIPELINE_H_

#include "mlir/IR/BuiltinOps.h"
#include "runtime/core/status.h"

namespace weir::formats {

Status ConvertReferenceVariables(mlir::ModuleOp module);

// Freezes the global tensors that nothing writes, and leaves the others, with the assets and the
// initialisers, to @init.
Status FreezeVariables(mlir::ModuleOp module);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_VARIABLE_PIPELINE_H_
