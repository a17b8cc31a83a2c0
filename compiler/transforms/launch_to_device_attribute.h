// tf-launch-to-device-attribute: replaces each `tf_device.launch` with its ops, which now name the
// device themselves. An op that names another device is refused.

#ifndef WEIR_COMPILER_TRANSFORMS_LAUNCH_TO_DEVICE_ATTRIBUTE_H_
#define WEIR_COMPILER_TRANSFORMS_LAUNCH_TO_DEVICE_ATTRIBUTE_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateLaunchToDeviceAttributePass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_LAUNCH_TO_DEVICE_ATTRIBUTE_H_
