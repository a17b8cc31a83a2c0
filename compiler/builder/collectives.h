// Ops for programs that run on several devices.

#ifndef WEIR_COMPILER_BUILDER_COLLECTIVES_H_
#define WEIR_COMPILER_BUILDER_COLLECTIVES_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/builder/array.h"
#include "compiler/builder/indexing.h"
#include "compiler/builder/shape.h"

namespace weir::hlo {

// The devices that take part together. The groups are equally large, and nobody is in two.
struct DeviceGroups {
  std::vector<Ints> ids;
  // With none, the ids are those of replicas. With a positive one they are those of partitions for
  // AllToAll and CollectivePermute, and `replica * partitions + partition` for the others.
  int64_t channel = 0;
};

Array AllReduce(Array x, const DeviceGroups& groups, const Combiner& combine);
Array AllGather(Array x, int64_t axis, const DeviceGroups& groups);
Array ReduceScatter(Array x, int64_t axis, const DeviceGroups& groups, const Combiner& combine);
Array AllToAll(Array x, int64_t split_axis, int64_t concat_axis, const DeviceGroups& groups);

// Each group is a source and a target, and may share a device with others. A device that is no
// target gets zeros.
Array CollectivePermute(Array x, const DeviceGroups& pairs);

// Scalars of uint32.
Array ReplicaId(Builder& builder);
Array PartitionId(Builder& builder);

// XLA's custom calls about shardings, which the attribute gives as text. The first only annotates.
// The others enter and leave a part of the program that is written for each device's tile.
inline constexpr char kShardingAttribute[] = "mhlo.sharding";
inline constexpr char kShardingTarget[] = "Sharding";
inline constexpr char kFullToShardTarget[] = "SPMDFullToShardShape";
inline constexpr char kShardToFullTarget[] = "SPMDShardToFullShape";
Array ShardingCall(std::string_view target, Array x, std::string_view sharding, const Shape& shape);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_COLLECTIVES_H_
