// Outlines the largest groups of tf ops that can be compiled as one.
//
//   %0 = "tf.Neg"(%x)                 %1 = "tf_device.cluster_func"(%x) <{func = @cluster_0}>
//   %1 = "tf.Abs"(%0)          =>     %2 = "tf.Where"(%1) {_host_reason = "..."}
//   %2 = "tf.Where"(%1)
//
// It works on the public functions of a module with functional control flow, and on whatever the
// host calls from them. clustering/cluster_plan.h has the rules.

#ifndef WEIR_COMPILER_BRIDGE_AUTO_CLUSTERING_H_
#define WEIR_COMPILER_BRIDGE_AUTO_CLUSTERING_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateAutoClusteringPass();

}  // namespace weir

#endif  // WEIR_COMPILER_BRIDGE_AUTO_CLUSTERING_H_
