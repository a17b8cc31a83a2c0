#include "compiler/transforms/launch_to_device_attribute.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/transforms/rewriting/islands.h"
#include "compiler/transforms/rewriting/launch.h"
#include "compiler/transforms/rewriting/replace_value.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::WalkResult;

WalkResult Assign(Operation* op, tf_device::LaunchOp launch) {
  if (tf::OpType(op).empty() || op->hasTrait<mlir::OpTrait::IsTerminator>()) {
    return WalkResult::advance();
  }
  const mlir::Attribute own = op->getAttr(kDeviceAttribute);
  if (own && !llvm::isa<mlir::StringAttr>(own)) {
    return launch.emitOpError("inner op has bad 'device' attribute, got ") << own;
  }
  if (DeviceOf(op) && own != launch.getDeviceAttr()) {
    return launch.emitOpError("inner op has conflicting 'device' attribute, got '")
           << DeviceOf(op).getValue() << "' but expected '" << launch.getDevice() << "'";
  }
  op->setAttr(kDeviceAttribute, launch.getDeviceAttr());
  if (const mlir::Attribute ids = launch->getAttr(kParallelExecutionIds)) {
    op->setAttr(kParallelExecutionIds, ids);
  }
  return WalkResult::advance();
}

WalkResult Dissolve(tf_device::LaunchOp launch) {
  mlir::Block& body = *launch.getBody();
  if (body.walk([&](Operation* op) { return Assign(op, launch); }).wasInterrupted()) {
    return WalkResult::interrupt();
  }
  launch->getBlock()->getOperations().splice(launch->getIterator(), body.getOperations(),
                                             body.begin(), body.back().getIterator());
  ReplaceOp(launch, body.back().getOperands());
  return WalkResult::advance();
}

mlir::LogicalResult Run(mlir::func::FuncOp function, ExportForm form) {
  if (function.walk(Dissolve).wasInterrupted()) return mlir::failure();
  if (form == ExportForm::kLabels) function.walk(SplitIsland);
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateLaunchToDeviceAttributePass() {
  return MakeExportPass(
      {"tf-launch-to-device-attribute", "Replace each launch with ops that name its device"}, Run);
}

}  // namespace weir
