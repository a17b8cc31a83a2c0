// Turns the ops at a cluster's border into a `tf_device.replicate` around it.

#ifndef WEIR_COMPILER_BRIDGE_TPU_REPLICATION_H_
#define WEIR_COMPILER_BRIDGE_TPU_REPLICATION_H_

#include <cstdint>

#include "compiler/dialect/tf_device/ops.h"

namespace weir::tpu {

// Each TPUReplicatedInput that the cluster uses becomes an argument, and each TPUReplicatedOutput
// gives way to results. Those ops are left behind, unused. The partitioned ops next to them move
// inside. With one replica there is no `replicate`.
mlir::LogicalResult ReplicateCluster(tf_device::ClusterOp cluster, int64_t replicas, int64_t cores);

}  // namespace weir::tpu

#endif  // WEIR_COMPILER_BRIDGE_TPU_REPLICATION_H_
