// Replaces an island that holds one op of several branches with an island for each branch.

#ifndef WEIR_COMPILER_BRIDGE_TPU_BRANCH_ISLANDS_H_
#define WEIR_COMPILER_BRIDGE_TPU_BRANCH_ISLANDS_H_

#include <cstdint>

#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/rewriting/islands.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::tpu {

// The islands of a function that hold just an op of that name.
llvm::SmallVector<tf_executor::IslandOp> IslandsWrapping(mlir::func::FuncOp function,
                                                         llvm::StringRef op_name);

// An island in front of `original`, with its control inputs, that takes over the block of `body`.
// That has no arguments, and ends in a `tf_device.return`.
tf_executor::IslandOp MakeBranchIsland(tf_executor::IslandOp original, mlir::Region& body);

// Erases `original`, whose outputs have no users by now. Whatever waited for it waits for all the
// branches. `group`, such as "r0", names them in the export form that has no control edges.
void ReplaceWithBranches(tf_executor::IslandOp original,
                         llvm::ArrayRef<tf_executor::IslandOp> branches, llvm::StringRef group,
                         ExportForm form);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_BRANCH_ISLANDS_H_
