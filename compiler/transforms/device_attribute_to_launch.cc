#include "compiler/transforms/device_attribute_to_launch.h"

#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/launch.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateDeviceAttributeToLaunchPass() {
  return MakeFunctionPass(
      {"tf-device-attribute-to-launch", "Wrap each op that names a device in a launch"},
      [](mlir::func::FuncOp function) {
        function.walk([](mlir::Operation* op) {
          if (DeviceOf(op)) WrapInLaunch(op);
        });
        return mlir::success();
      });
}

}  // namespace weir
