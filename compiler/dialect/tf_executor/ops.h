// The `tf_executor` dialect: a TensorFlow graph as the file has it, with control
// edges and Switch/Merge control flow. ops.td describes each op.

#ifndef WEIR_COMPILER_DIALECT_TF_EXECUTOR_OPS_H_
#define WEIR_COMPILER_DIALECT_TF_EXECUTOR_OPS_H_

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"

// The generated declarations, each of which needs those before it.
#include "compiler/dialect/tf_executor/dialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "compiler/dialect/tf_executor/types.h.inc"
#define GET_OP_CLASSES
#include "compiler/dialect/tf_executor/ops.h.inc"

namespace weir::tf_executor {

inline bool IsControl(mlir::Value value) { return llvm::isa<ControlType>(value.getType()); }

// What `node` takes from other nodes of its graph, by data or control edges: its operands and, for
// an island, the values that its body uses. One may appear more than once.
llvm::SmallVector<mlir::Value> InputsOf(mlir::Operation* node);

}  // namespace weir::tf_executor

#endif  // WEIR_COMPILER_DIALECT_TF_EXECUTOR_OPS_H_
