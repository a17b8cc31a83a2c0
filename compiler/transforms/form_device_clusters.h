// tf-device-cluster-formation: gathers the ops that name the same device into `tf_device.launch`
// ops.
//
// An op moves up to join the last group of its device, unless it would pass something that it uses,
// or it has side effects and would pass another op that has.

#ifndef WEIR_COMPILER_TRANSFORMS_FORM_DEVICE_CLUSTERS_H_
#define WEIR_COMPILER_TRANSFORMS_FORM_DEVICE_CLUSTERS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateFormDeviceClustersPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_FORM_DEVICE_CLUSTERS_H_
