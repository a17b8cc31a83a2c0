// The order of the TPU bridge's passes.

#ifndef WEIR_COMPILER_BRIDGE_TPU_PIPELINE_H_
#define WEIR_COMPILER_BRIDGE_TPU_PIPELINE_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace weir::tpu {

using Pipeline = std::vector<std::unique_ptr<mlir::Pass>>;

// What becomes of the ops of a cluster that are for the host.
enum class HostOps : uint8_t {
  kExtract,  // They move into launches around and beside it. This needs `tf.devices`.
  kKeep,     // They stay, with whatever marks the graph gave them.
};

// Whether some op of the module, which no pass of the bridge has seen yet, asks for a TPU.
bool HasReplication(mlir::ModuleOp module);

// From graphs to plain functions with region control flow, in which each TPU computation is a
// `tf_device.cluster_func` with its shardings, inside a `tf_device.replicate` if it has several
// replicas. Variables are read in front of it and assigned behind it.
Pipeline ClusteringPipeline(HostOps host_ops);

// From there back to graphs, with the ops that compile and execute on each device.
Pipeline RuntimePipeline();

// Gives weir-opt each pass, and tf-tpu-bridge, which is both pipelines.
void RegisterPasses();

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_PIPELINE_H_
