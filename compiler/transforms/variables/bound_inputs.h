// Replaces the arguments through which functions take global tensors and assets.

#ifndef WEIR_COMPILER_TRANSFORMS_VARIABLES_BOUND_INPUTS_H_
#define WEIR_COMPILER_TRANSFORMS_VARIABLES_BOUND_INPUTS_H_

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir {

// Calls `make` for each argument that is bound to a symbol. If it creates an op with `builder`,
// that op's result replaces the argument; inside a graph it gets an island.
void ReplaceBoundInputs(
    mlir::ModuleOp module,
    llvm::function_ref<mlir::Operation*(mlir::OpBuilder& builder, llvm::StringRef symbol)> make);

// The type of a handle to a variable of type `held`.
mlir::Type HandleType(mlir::Type held);

// Makes each function's type agree with its arguments and with what it returns.
void RefreshFunctionTypes(mlir::ModuleOp module);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_VARIABLES_BOUND_INPUTS_H_
