// A cluster as the program that each of several logical devices runs.

#ifndef WEIR_COMPILER_DRIVER_PARTITIONED_CLUSTER_H_
#define WEIR_COMPILER_DRIVER_PARTITIONED_CLUSTER_H_

#include <memory>
#include <vector>

#include "compiler/bridge/sharding/sharding.h"
#include "compiler/bridge/spmd/auto_sharding.h"
#include "compiler/driver/ir_dump.h"
#include "compiler/driver/lowered_cluster.h"
#include "runtime/collectives/device_program.h"
#include "runtime/collectives/grid.h"

namespace weir::driver {

// Must not outlive the model that it comes from. The const members may be called from many threads
// at once. Errors are thrown as a Failure.
class PartitionedCluster {
 public:
  // `cluster` has static shapes. Shardings come from its annotations, and from `request`.
  PartitionedCluster(std::unique_ptr<LoweredCluster> cluster, collectives::Grid grid,
                     const spmd::AutoSharding& request, const IrDump& dump);
  ~PartitionedCluster();

  const CallPattern& pattern() const;
  const collectives::DeviceProgram& program() const;
  int segment_count() const;

  // Each is replicated, or tiled over all the partitions of a replica.
  const Sharding& argument_sharding(size_t index) const;
  const Sharding& result_sharding(size_t index) const;
  const Dims& result_shape(size_t index) const;

  // Whether every device would compute just what one does alone.
  bool is_undivided() const;

  // The first device whose code for `segment` also serves `device`.
  collectives::DeviceId FirstAlike(int segment, collectives::DeviceId device) const;

  // One of the program's segments, for either engine.
  std::unique_ptr<LoweredCluster> Segment(int segment, collectives::DeviceId device) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_PARTITIONED_CLUSTER_H_
