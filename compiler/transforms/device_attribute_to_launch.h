// tf-device-attribute-to-launch: wraps each op that names a device in a `tf_device.launch` on it.

#ifndef WEIR_COMPILER_TRANSFORMS_DEVICE_ATTRIBUTE_TO_LAUNCH_H_
#define WEIR_COMPILER_TRANSFORMS_DEVICE_ATTRIBUTE_TO_LAUNCH_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateDeviceAttributeToLaunchPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DEVICE_ATTRIBUTE_TO_LAUNCH_H_
