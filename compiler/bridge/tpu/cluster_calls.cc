#include "compiler/bridge/tpu/cluster_calls.h"

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/rewriting/launch.h"

namespace weir::tpu {

using mlir::func::FuncOp;
using tf_device::ClusterFuncOp;

mlir::LogicalResult ForEachClusterCall(
    mlir::ModuleOp module, llvm::function_ref<mlir::LogicalResult(ClusterFuncOp, FuncOp)> visit) {
  llvm::SmallVector<ClusterFuncOp> calls;
  module.walk([&](ClusterFuncOp call) { calls.push_back(call); });

  mlir::SymbolTableCollection symbols;
  for (ClusterFuncOp call : calls) {
    auto function = symbols.lookupNearestSymbolFrom<FuncOp>(call, call.getFuncAttr());
    if (!function || !function.getBody().hasOneBlock()) {
      return call.emitOpError("requires a function of one block");
    }
    if (mlir::failed(visit(call, function))) return mlir::failure();
  }
  return mlir::success();
}

mlir::Operation* OnlyAssignment(mlir::Value value) {
  if (!value.hasOneUse()) return nullptr;
  mlir::Operation* user = *value.user_begin();
  return tf::OpType(user) == "AssignVariableOp" && user->getOperand(1) == value ? user : nullptr;
}

llvm::StringRef DeviceOfVariable(mlir::Value handle) {
  if (mlir::Operation* maker = handle.getDefiningOp()) return Text(maker, kDeviceAttribute);
  const auto argument = llvm::cast<mlir::BlockArgument>(handle);
  auto function = llvm::dyn_cast<FuncOp>(argument.getOwner()->getParentOp());
  if (!function || !argument.getOwner()->isEntryBlock()) return {};
  const auto device =
      function.getArgAttrOfType<mlir::StringAttr>(argument.getArgNumber(), "tf.device");
  return device ? device.getValue() : llvm::StringRef();
}

bool IsComposite(llvm::StringRef device) { return device.contains("COMPOSITE"); }

}  // namespace weir::tpu
