// Cuts tensors into the tiles of a sharding, and joins them again.

#ifndef WEIR_COMPILER_BRIDGE_SHARDING_TILES_H_
#define WEIR_COMPILER_BRIDGE_SHARDING_TILES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/bridge/sharding/sharding.h"
#include "runtime/core/tensor.h"

namespace weir {

// In all three, `sharding` is replicated, or tiled over all the devices.

// For each tile, in row-major order, the devices that hold it.
std::vector<std::vector<int>> HoldersOfTiles(const Sharding& sharding, int device_count);

// What `device` holds of `whole`, filled up with zeros to the shape of a whole tile.
Tensor CutTile(const Tensor& whole, const Sharding& sharding, int device);

// The tensor of `shape` whose tiles, in row-major order, are `tiles`.
Tensor JoinTiles(std::span<const Tensor> tiles, const Sharding& sharding, const Dims& shape);

}  // namespace weir

#endif  // WEIR_COMPILER_BRIDGE_SHARDING_TILES_H_
