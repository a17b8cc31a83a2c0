// Replaces TensorLists with a tensor of all their items and a count of those in use.

#ifndef WEIR_COMPILER_TRANSFORMS_CONTAINERS_LIST_DECOMPOSITION_H_
#define WEIR_COMPILER_TRANSFORMS_CONTAINERS_LIST_DECOMPOSITION_H_

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Operation.h"

namespace weir {

// Decomposes the lists whose makers are `wanted`, which must have been exposed (exposure.h). Each
// op is asked about once.
mlir::LogicalResult DecomposeLists(mlir::Operation* function,
                                   llvm::function_ref<bool(mlir::Operation*)> wanted);

// Decomposes each container that an op of `creator_type`, TensorArrayV3 or StackV2, makes.
mlir::LogicalResult DecomposeContainers(mlir::ModuleOp module, llvm::StringRef creator_type);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_CONTAINERS_LIST_DECOMPOSITION_H_
