// Emits the ops that move a tensor's elements between partitions.

#ifndef WEIR_COMPILER_BRIDGE_SPMD_RESHARDING_H_
#define WEIR_COMPILER_BRIDGE_SPMD_RESHARDING_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/bridge/spmd/tiling.h"
#include "compiler/builder/collectives.h"
#include "compiler/builder/hlo.h"
#include "runtime/collectives/grid.h"

namespace weir::spmd {

// What each partition holds of a tensor.
struct Tile {
  hlo::Array array;
  // Of the whole tensor.
  Ints shape;
  Tiling tiling;
};

// Along one axis, part i wants the `length` elements from index `offset + i * step` on.
struct Reach {
  int64_t offset = 0;
  int64_t step = 0;
  int64_t length = 0;
  // The scalar that stands outside the tensor. Without one, what stands there is arbitrary.
  std::optional<hlo::Array> fill;
};

class Resharder {
 public:
  Resharder(hlo::Builder& builder, collectives::Grid grid) : builder_(builder), grid_(grid) {}

  // The same tensor with another tiling. Tiles that only change hands take a collective-permute. A
  // split that moves to another axis takes an all-to-all, one that goes an all-gather, and a new
  // one a local slice.
  hlo::Array Reshard(Tile tile, const Tiling& target);

  // Gives each partition what it reaches for, from its own tile and those of others.
  hlo::Array Fetch(const Tile& tile, int64_t axis, const Reach& reach);

  // Puts `fill` where the tile reaches past the end of `axis`.
  hlo::Array MaskPadding(const Tile& tile, int64_t axis, hlo::Array fill);

  // Combines the partial results of the partitions that differ only in the splits `reduced`. It is
  // a reduce-scatter if that brings the tiling nearer to `wanted`, and else an all-reduce.
  Tile Combine(Tile partial, const Tiling& reduced, const Tiling& wanted,
               const hlo::Combiner& combine);

  // Those partial results, stacked along a new first axis.
  hlo::Array Stack(const Tile& partial, const Tiling& reduced);

  // An int64 scalar: `offset + i * step` on the partitions that hold part i.
  hlo::Array StartOf(const Split& split, int64_t step, int64_t offset = 0);

 private:
  hlo::Array Mask(hlo::Array x, const Tile& tile, int64_t axis, const Reach& reach);
  hlo::Array Permute(const Tile& tile, const Tiling& target);
  void RemoveSplit(Tile& tile, int64_t axis, const Tiling& target);
  hlo::Array AddSplits(const Tile& tile, const Tiling& target);

  std::vector<Ints> GroupsAlong(const Tile& tile, int64_t axis) const;
  hlo::DeviceGroups AmongPartitions(std::vector<Ints> groups);
  hlo::DeviceGroups InEachReplica(const std::vector<Ints>& groups);

  hlo::Builder& builder_;
  collectives::Grid grid_;
  int64_t channel_count_ = 0;
};

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_RESHARDING_H_
