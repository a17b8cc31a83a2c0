#include "compiler/transforms/launch_to_device_attribute.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/launch.h"
#include "compiler/transforms/rewriting/replace_value.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::WalkResult;

WalkResult Assign(Operation* op, mlir::StringAttr device) {
  if (tf::OpType(op).empty() || op->hasTrait<mlir::OpTrait::IsTerminator>()) {
    return WalkResult::advance();
  }
  if (const mlir::StringAttr own = DeviceOf(op); own && own != device) {
    return tf::EmitNodeError(op) << "names the device " << own << " inside a launch on " << device;
  }
  op->setAttr(kDeviceAttribute, device);
  return WalkResult::advance();
}

WalkResult Dissolve(tf_device::LaunchOp launch) {
  mlir::Block& body = *launch.getBody();
  if (body.walk([&](Operation* op) { return Assign(op, launch.getDeviceAttr()); })
          .wasInterrupted()) {
    return WalkResult::interrupt();
  }
  launch->getBlock()->getOperations().splice(launch->getIterator(), body.getOperations(),
                                             body.begin(), body.back().getIterator());
  ReplaceOp(launch, body.back().getOperands());
  return WalkResult::advance();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateLaunchToDeviceAttributePass() {
  return MakeFunctionPass(
      {"tf-launch-to-device-attribute", "Replace each launch with ops that name its device"},
      [](mlir::func::FuncOp function) {
        return mlir::failure(function.walk(Dissolve).wasInterrupted());
      });
}

}  // namespace weir
