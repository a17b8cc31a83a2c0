// The `host` dialect. ops.td describes each type and op.

#ifndef WEIR_COMPILER_DIALECT_HOST_OPS_H_
#define WEIR_COMPILER_DIALECT_HOST_OPS_H_

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

// The generated declarations, each of which needs those before it.
#include "compiler/dialect/host/dialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "compiler/dialect/host/types.h.inc"
#define GET_OP_CLASSES
#include "compiler/dialect/host/ops.h.inc"

namespace weir::host {

// The host functions that `op` may call: a loop's condition and body, the branches, or a fallback.
llvm::SmallVector<mlir::FlatSymbolRefAttr> Callees(mlir::Operation* op);

}  // namespace weir::host

#endif  // WEIR_COMPILER_DIALECT_HOST_OPS_H_
