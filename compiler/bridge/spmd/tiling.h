// Shardings in the form that propagation and partitioning work with: one dimension at a time.

#ifndef WEIR_COMPILER_BRIDGE_SPMD_TILING_H_
#define WEIR_COMPILER_BRIDGE_SPMD_TILING_H_

#include <cstdint>
#include <vector>

#include "compiler/bridge/sharding/sharding.h"

namespace weir::spmd {

using Ints = std::vector<int64_t>;

// How one dimension is cut. By default it is whole.
struct Split {
  bool cuts() const { return parts > 1; }
  int64_t TileSize(int64_t size) const { return (size + parts - 1) / parts; }
  bool operator==(const Split&) const = default;

  int64_t parts = 1;
  // For each partition, the part that it holds. Empty unless it cuts.
  Ints part_of;
};

// A split for each dimension of a tensor. They are independent: every combination of parts is held
// by equally many partitions. All tiles have one shape, and what pads them is arbitrary.
using Tiling = std::vector<Split>;

bool Cuts(const Tiling& tiling);
Ints TileShape(const Ints& shape, const Tiling& tiling);

// Whether `split` could cut a further dimension of a tensor with this tiling.
bool IsIndependent(const Split& split, const Tiling& tiling);

// Only a tiled sharding cuts anything: what a maximal one puts on one partition, all compute.
// Throws Failure if `sharding` does not fit the shape or the number of partitions.
Tiling TilingOf(const Sharding& sharding, const Ints& shape, int partitions);
Sharding ShardingOf(const Tiling& tiling, int partitions);

// For each tile, in row-major order, the partitions that hold it.
std::vector<Ints> HoldersOf(const Tiling& tiling, int partitions);

// Puts the partitions into groups that agree on the `fixed` splits, and have one member for each
// tile of the `varying` ones, in order.
std::vector<Ints> GroupsAcross(const Tiling& varying, const Tiling& fixed, int partitions);

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_TILING_H_
