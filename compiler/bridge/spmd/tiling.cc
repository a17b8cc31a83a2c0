#include "compiler/bridge/spmd/tiling.h"

#include <algorithm>
#include <utility>

#include "runtime/core/status.h"

namespace weir::spmd {
namespace {

int64_t TileCount(const Tiling& tiling) {
  int64_t count = 1;
  for (const Split& split : tiling) count *= split.parts;
  return count;
}

Tiling Joined(Tiling major, const Tiling& minor) {
  major.insert(major.end(), minor.begin(), minor.end());
  return major;
}

}  // namespace

bool Cuts(const Tiling& tiling) { return TileCount(tiling) > 1; }

Ints TileShape(const Ints& shape, const Tiling& tiling) {
  Ints tile = shape;
  for (size_t axis = 0; axis < tile.size(); ++axis) tile[axis] = tiling[axis].TileSize(shape[axis]);
  return tile;
}

bool IsIndependent(const Split& split, const Tiling& tiling) {
  if (!split.cuts() || !Cuts(tiling)) return true;

  const auto partitions = static_cast<int>(split.part_of.size());
  const Tiling joined = Joined(tiling, {split});
  const int64_t tiles = TileCount(joined);
  return partitions % tiles == 0 &&
         std::ranges::all_of(HoldersOf(joined, partitions), [&](const Ints& holders) {
           return std::ssize(holders) == partitions / tiles;
         });
}

Tiling TilingOf(const Sharding& sharding, const Ints& shape, int partitions) {
  Require(!sharding.tuple(), "a tensor cannot have the sharding ", sharding);
  Require(sharding.device_limit() <= partitions, "the sharding ", sharding, " names device ",
          sharding.device_limit() - 1, ", but a replica has only ", partitions);
  Tiling tiling(shape.size());
  if (sharding.tile_count() == 1) return tiling;

  sharding.TileShape(shape);
  Require(std::ssize(sharding.devices()) == partitions, "the sharding ", sharding,
          " must name all the ", partitions, " devices of a replica");
  int64_t stride = sharding.copies();
  for (size_t axis = shape.size(); axis-- > 0;) {
    const int64_t parts = sharding.tiles()[axis];
    if (parts == 1) continue;
    tiling[axis] = {parts, Ints(partitions)};
    for (int i = 0; i < partitions; ++i) {
      tiling[axis].part_of[sharding.devices()[i]] = i / stride % parts;
    }
    stride *= parts;
  }
  return tiling;
}

Sharding ShardingOf(const Tiling& tiling, int partitions) {
  if (!Cuts(tiling)) return {};

  Ints tiles;
  for (const Split& split : tiling) tiles.push_back(split.parts);
  Ints devices;
  for (const Ints& holders : HoldersOf(tiling, partitions)) {
    devices.insert(devices.end(), holders.begin(), holders.end());
  }
  return Sharding::Tiled(std::move(tiles), std::move(devices), partitions / TileCount(tiling));
}

std::vector<Ints> HoldersOf(const Tiling& tiling, int partitions) {
  std::vector<Ints> holders(TileCount(tiling));
  for (int partition = 0; partition < partitions; ++partition) {
    int64_t tile = 0;
    for (const Split& split : tiling) {
      if (split.cuts()) tile = tile * split.parts + split.part_of[partition];
    }
    holders[tile].push_back(partition);
  }
  return holders;
}

std::vector<Ints> GroupsAcross(const Tiling& varying, const Tiling& fixed, int partitions) {
  const std::vector<Ints> holders = HoldersOf(Joined(fixed, varying), partitions);
  const auto size = static_cast<size_t>(TileCount(varying));
  std::vector<Ints> groups;
  for (size_t first = 0; first < holders.size(); first += size) {
    for (size_t copy = 0; copy < holders[first].size(); ++copy) {
      Ints& group = groups.emplace_back();
      for (size_t tile = first; tile < first + size; ++tile) group.push_back(holders[tile][copy]);
    }
  }
  return groups;
}

}  // namespace weir::spmd
