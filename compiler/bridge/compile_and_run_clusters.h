// Turns each cluster into a compilation for the shapes at hand, and a run of its result.
//
//   %y = "tf_device.cluster_func"(%x)     =>     %p = host.compile @cluster_0(%x)
//            <{func = @cluster_0}>               %y = host.run %p(%x) else @cluster_0_on_host
//
// A cluster with control flow or TensorLists gets the fallback after `else`, for shapes that vary
// inside it. There the host runs those ops, between clusters of all the others.

#ifndef WEIR_COMPILER_BRIDGE_COMPILE_AND_RUN_CLUSTERS_H_
#define WEIR_COMPILER_BRIDGE_COMPILE_AND_RUN_CLUSTERS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateCompileAndRunClustersPass();

}  // namespace weir

#endif  // WEIR_COMPILER_BRIDGE_COMPILE_AND_RUN_CLUSTERS_H_
