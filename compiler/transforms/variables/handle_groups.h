// Follows the handles of global tensors through graphs, calls and control flow.

#ifndef WEIR_COMPILER_TRANSFORMS_VARIABLES_HANDLE_GROUPS_H_
#define WEIR_COMPILER_TRANSFORMS_VARIABLES_HANDLE_GROUPS_H_

#include <vector>

#include "compiler/dialect/tf_saved_model/ops.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir {

// Values that may hold the same handle at run time. Two variables share a group if, say, one
// function is called with each of them.
struct HandleGroup {
  llvm::SmallVector<tf_saved_model::GlobalTensorOp> globals;
  llvm::SmallVector<mlir::Value> handles;
  // Whether the handles could be replaced by values: they come only from `globals`, which have one
  // dtype, and are only passed on or read.
  bool only_read = true;
};

// Each global tensor is in exactly one group.
std::vector<HandleGroup> GroupHandles(mlir::ModuleOp module);

// Whether `op` does nothing to its first operand but read it.
bool ReadsVariable(mlir::Operation* op);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_VARIABLES_HANDLE_GROUPS_H_
