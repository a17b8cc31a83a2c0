// The `tf_saved_model` dialect: variables, assets and initialisers as ops
// (ops.td), and attributes that tie functions to them.

#ifndef WEIR_COMPILER_DIALECT_TF_SAVED_MODEL_OPS_H_
#define WEIR_COMPILER_DIALECT_TF_SAVED_MODEL_OPS_H_

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"

// The generated declarations, each of which needs those before it.
#include "compiler/dialect/tf_saved_model/dialect.h.inc"
#define GET_OP_CLASSES
#include "compiler/dialect/tf_saved_model/ops.h.inc"

namespace weir::tf_saved_model {

// On a module, as a unit: its public functions are exactly the exported ones.
inline constexpr llvm::StringLiteral kSemantics = "tf_saved_model.semantics";

// On a function or a global tensor: the names by which users reach it.
inline constexpr llvm::StringLiteral kExportedNames = "tf_saved_model.exported_names";

// On an argument or a result: the strings and integers that lead to it in the
// nested structure which the user passes or receives.
inline constexpr llvm::StringLiteral kIndexPath = "tf_saved_model.index_path";

// On an argument: the global tensor or asset that it stands for.
inline constexpr llvm::StringLiteral kBoundInput = "tf_saved_model.bound_input";

// On an initialiser: "restore_op" or "init_op".
inline constexpr llvm::StringLiteral kInitializerType = "tf_saved_model.initializer_type";

// Empty unless `op` is exported.
llvm::SmallVector<llvm::StringRef> ExportedNames(mlir::Operation* op);

}  // namespace weir::tf_saved_model

#endif  // WEIR_COMPILER_DIALECT_TF_SAVED_MODEL_OPS_H_
