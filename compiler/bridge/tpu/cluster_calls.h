// Visits the outlined clusters of a module, each with its function.

#ifndef WEIR_COMPILER_BRIDGE_TPU_CLUSTER_CALLS_H_
#define WEIR_COMPILER_BRIDGE_TPU_CLUSTER_CALLS_H_

#include "compiler/dialect/tf_device/ops.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir::tpu {

// `visit` may change anything but other clusters. Stops at the first failure, and reports a
// function that is not one block.
mlir::LogicalResult ForEachClusterCall(
    mlir::ModuleOp module,
    llvm::function_ref<mlir::LogicalResult(tf_device::ClusterFuncOp, mlir::func::FuncOp)> visit);

// The AssignVariableOp that assigns `value` and is its only user, or null.
mlir::Operation* OnlyAssignment(mlir::Value value);

// The device that holds a variable, as its handle's maker or the function's argument names it.
llvm::StringRef DeviceOfVariable(mlir::Value handle);

// Whether that device stands for all those that have a copy.
bool IsComposite(llvm::StringRef device);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_CLUSTER_CALLS_H_
