// Decides which ops of a function share a cluster, and in what order the
// clusters and the other ops run. Changes no IR.

#ifndef WEIR_COMPILER_BRIDGE_CLUSTERING_CLUSTER_PLAN_H_
#define WEIR_COMPILER_BRIDGE_CLUSTERING_CLUSTER_PLAN_H_

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "compiler/bridge/clustering/compilability.h"
#include "compiler/bridge/clustering/device_info_cache.h"
#include "mlir/IR/Block.h"
#include "mlir/IR/Operation.h"

namespace weir::clustering {

// Keeps the time that one compilation takes in bounds. The largest common
// models have about 2,000 ops, and stay whole.
inline constexpr int kDefaultMaxClusterSize = 4096;

struct PlanOptions {
  int max_cluster_size = kDefaultMaxClusterSize;
  // Plans a fallback path: the function's own control flow and TensorLists go
  // to the host.
  bool is_fallback = false;
};

struct PlannedCluster {
  // In their order in the function.
  std::vector<mlir::Operation*> ops;
  // Shape arithmetic of earlier clusters that this one repeats, in order. Its
  // shapes then follow from its arguments' shapes, not from their contents.
  std::vector<mlir::Operation*> repeated_ops;
  // Empty if no op names one.
  std::string device;
  bool needs_fallback = false;
};

struct PlannedHostOp {
  mlir::Operation* op = nullptr;
  // Why it is in no cluster.
  std::string reason;
  // False if the host cannot run it either.
  bool is_supported = true;
};

using PlannedStep = std::variant<PlannedCluster, PlannedHostOp>;

// Covers every op of `body` but its constants and its terminator. Side effects
// keep their order, and no TensorList enters or leaves a cluster.
std::vector<PlannedStep> PlanClusters(mlir::Block& body, Compilability& compilability,
                                      DeviceInfoCache& devices, const PlanOptions& options);

}  // namespace weir::clustering

#endif  // WEIR_COMPILER_BRIDGE_CLUSTERING_CLUSTER_PLAN_H_
