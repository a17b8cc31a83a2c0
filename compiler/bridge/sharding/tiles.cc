#include "compiler/bridge/sharding/tiles.h"

#include <algorithm>
#include <numeric>

#include "runtime/kernels/movement.h"

namespace weir {
namespace {

// The elements of a tile that are no padding.
struct Overlap {
  Dims shape;
  kernels::Layout in_whole;
  kernels::Layout in_tile;
};

Dims StridesOf(const Dims& shape) {
  Dims strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), int64_t{1},
                      std::multiplies());
  return strides;
}

Overlap OverlapOf(const Dims& shape, const Sharding& sharding, int64_t device) {
  const Dims tile = sharding.TileShape(shape);
  const Dims place = sharding.TileOf(device).value_or(Dims(shape.size()));
  Overlap overlap = {.shape = tile,
                     .in_whole = {.strides = StridesOf(shape)},
                     .in_tile = {.strides = StridesOf(tile)}};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t start = place[axis] * tile[axis];
    overlap.shape[axis] = std::clamp<int64_t>(shape[axis] - start, 0, tile[axis]);
    overlap.in_whole.offset += start * overlap.in_whole.strides[axis];
  }
  return overlap;
}

}  // namespace

std::vector<std::vector<int>> HoldersOfTiles(const Sharding& sharding, int device_count) {
  std::vector<std::vector<int>> holders(sharding.tile_count());
  for (int i = 0; i < device_count; ++i) {
    if (sharding.tiled()) {
      holders[i / sharding.copies()].push_back(static_cast<int>(sharding.devices()[i]));
    } else {
      holders.front().push_back(i);
    }
  }
  return holders;
}

Tensor CutTile(const Tensor& whole, const Sharding& sharding, int device) {
  if (!sharding.tiled()) return whole;

  const Dims shape = sharding.TileShape(whole.shape());
  const Overlap overlap = OverlapOf(whole.shape(), sharding, device);
  if (ElementCount(overlap.shape) == 0) return {whole.dtype(), shape};
  if (overlap.shape == shape && sharding.tiles().front() == sharding.tile_count()) {
    const int64_t row = overlap.in_whole.offset / overlap.in_whole.strides.front();
    return whole.Rows(row, row + shape.front());
  }
  Tensor tile(whole.dtype(), shape);
  kernels::CopyStrided(tile, overlap.in_tile, whole, overlap.in_whole, overlap.shape);
  return tile;
}

Tensor JoinTiles(std::span<const Tensor> tiles, const Sharding& sharding, const Dims& shape) {
  for (const Tensor& tile : tiles) {
    Require(tile.dtype() == tiles.front().dtype() && tile.shape() == sharding.TileShape(shape),
            tile, " is no tile of a tensor of shape ", shape);
  }
  if (!sharding.tiled()) return tiles.front();

  Tensor whole = Tensor::Uninitialized(tiles.front().dtype(), shape);
  for (size_t i = 0; i < tiles.size(); ++i) {
    const Overlap overlap = OverlapOf(shape, sharding, sharding.devices()[i * sharding.copies()]);
    if (ElementCount(overlap.shape) == 0) continue;
    kernels::CopyStrided(whole, overlap.in_whole, tiles[i], overlap.in_tile, overlap.shape);
  }
  return whole;
}

}  // namespace weir
