#include "compiler/bridge/spmd/resharding.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

namespace weir::spmd {
namespace {

using hlo::Array;

// Indices [begin, end), counted from the start of a partition's own tile.
struct Span {
  void Cover(int64_t first, int64_t limit) {
    begin = std::min(begin, first);
    end = std::max(end, limit);
  }

  int64_t begin = std::numeric_limits<int64_t>::max();
  int64_t end = std::numeric_limits<int64_t>::min();
};

// What some parts need of the tile that lies a fixed number of parts further on.
struct Halo {
  Span span;
  Ints takers;
};

struct FetchPlan {
  // By that number of parts.
  std::map<int64_t, Halo> halos;
  // Covers all that any part reaches for, inside the tensor or not.
  Span reached;
};

FetchPlan PlanFetch(int64_t size, int64_t tile_size, int64_t parts, const Reach& reach) {
  FetchPlan plan;
  for (int64_t part = 0; part < parts; ++part) {
    const int64_t start = reach.offset + part * reach.step;
    const int64_t begin = std::max<int64_t>(start, 0);
    const int64_t end = std::min(start + reach.length, size);
    if (begin >= end) continue;

    const int64_t origin = part * tile_size;
    plan.reached.Cover(start - origin, start + reach.length - origin);
    for (int64_t source = begin / tile_size; source * tile_size < end; ++source) {
      Halo& halo = plan.halos[source - part];
      halo.takers.push_back(part);
      halo.span.Cover(std::max(begin, source * tile_size) - origin,
                      std::min(end, (source + 1) * tile_size) - origin);
    }
  }
  return plan;
}

// Pads a whole axis, so that `split` cuts it evenly.
Array PadForSplit(Array x, int64_t axis, const Split& split) {
  const int64_t size = x.dim(axis).value();
  return hlo::PadInDim(x, 0, axis, 0, split.TileSize(size) * split.parts - size);
}

// An axis that is whole now, and that `target` cuts by `split`.
std::optional<int64_t> AxisAwaiting(const Split& split, const Tiling& now, const Tiling& target) {
  const int64_t axis = std::ranges::find(target, split) - target.begin();
  return axis < std::ssize(now) && !now[axis].cuts() ? std::optional(axis) : std::nullopt;
}

}  // namespace

Array Resharder::Reshard(Tile tile, const Tiling& target) {
  if (tile.tiling == target) return tile.array;
  if (std::ranges::count(tile.shape, 0) > 0) {
    return builder_.Zeros(tile.array.dtype(), TileShape(tile.shape, target));
  }
  if (std::ranges::equal(tile.tiling, target, {}, &Split::parts, &Split::parts)) {
    return Permute(tile, target);
  }
  for (int64_t axis = 0; axis < std::ssize(target); ++axis) {
    if (tile.tiling[axis].cuts() && tile.tiling[axis] != target[axis]) {
      RemoveSplit(tile, axis, target);
    }
  }
  return AddSplits(tile, target);
}

Array Resharder::Permute(const Tile& tile, const Tiling& target) {
  const std::vector<Ints> givers = HoldersOf(tile.tiling, grid_.partitions);
  const std::vector<Ints> takers = HoldersOf(target, grid_.partitions);
  std::vector<Ints> pairs;
  for (size_t i = 0; i < givers.size(); ++i) {
    // Whoever has the right tile already keeps it.
    Ints spare = givers[i];
    std::erase_if(spare, [&](int64_t giver) { return std::ranges::count(takers[i], giver) > 0; });
    auto next = spare.begin();
    for (const int64_t taker : takers[i]) {
      pairs.push_back({std::ranges::count(givers[i], taker) > 0 ? taker : *next++, taker});
    }
  }
  return hlo::CollectivePermute(tile.array, AmongPartitions(std::move(pairs)));
}

void Resharder::RemoveSplit(Tile& tile, int64_t axis, const Tiling& target) {
  const std::vector<Ints> groups = GroupsAlong(tile, axis);
  const Split split = std::exchange(tile.tiling[axis], Split());
  if (const std::optional<int64_t> heir = AxisAwaiting(split, tile.tiling, target)) {
    tile.array =
        hlo::AllToAll(PadForSplit(tile.array, *heir, split), *heir, axis, AmongPartitions(groups));
    tile.tiling[*heir] = split;
  } else {
    tile.array = hlo::AllGather(tile.array, axis, InEachReplica(groups));
  }
  tile.array = hlo::SliceInDim(tile.array, axis, 0, tile.shape[axis]);
}

Array Resharder::AddSplits(const Tile& tile, const Tiling& target) {
  if (tile.tiling == target) return tile.array;

  const Ints sizes = TileShape(tile.shape, target);
  const auto rank = std::ssize(sizes);
  Ints padding(rank);
  hlo::Arrays starts(rank, builder_.Scalar(DType::kInt64, 0));
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (tile.tiling[axis] == target[axis]) continue;
    padding[axis] = sizes[axis] * target[axis].parts - tile.shape[axis];
    starts[axis] = StartOf(target[axis], sizes[axis]);
  }
  return hlo::DynamicSlice(hlo::Pad(tile.array, 0, Ints(rank), padding), starts, sizes);
}

// The halos are laid where they stand relative to the partition's own tile, and each partition
// slices what it wants out of that.
Array Resharder::Fetch(const Tile& tile, int64_t axis, const Reach& reach) {
  const Split& split = tile.tiling[axis];
  const int64_t tile_size = tile.array.dim(axis).value();
  if (reach.offset == 0 && reach.step == tile_size && reach.length <= tile_size) {
    return Mask(hlo::SliceInDim(tile.array, axis, 0, reach.length), tile, axis, reach);
  }
  const FetchPlan plan = PlanFetch(tile.shape[axis], tile_size, split.parts, reach);
  if (plan.halos.empty()) {
    const hlo::Shape shape = tile.array.shape().With(axis, reach.length);
    return Mask(builder_.Zeros(tile.array.dtype(), shape), tile, axis, reach);
  }

  hlo::Arrays pieces;
  int64_t laid = plan.reached.begin;
  for (const auto& [shift, halo] : plan.halos) {
    Array piece = hlo::SliceInDim(tile.array, axis, halo.span.begin - shift * tile_size,
                                  halo.span.end - shift * tile_size);
    std::vector<Ints> pairs;
    for (const Ints& group : GroupsAlong(tile, axis)) {
      for (const int64_t part : halo.takers) pairs.push_back({group[part + shift], group[part]});
    }
    if (shift != 0) piece = hlo::CollectivePermute(piece, AmongPartitions(std::move(pairs)));
    pieces.push_back(hlo::PadInDim(piece, 0, axis, halo.span.begin - laid, 0));
    laid = halo.span.end;
  }
  const Array near =
      hlo::PadInDim(hlo::Concatenate(pieces, axis), 0, axis, 0, plan.reached.end - laid);
  const Array start = StartOf(split, reach.step - tile_size, reach.offset - plan.reached.begin);
  return Mask(hlo::DynamicSliceInDim(near, axis, start, reach.length), tile, axis, reach);
}

Array Resharder::MaskPadding(const Tile& tile, int64_t axis, Array fill) {
  const int64_t tile_size = tile.array.dim(axis).value();
  return Mask(tile.array, tile, axis, {.step = tile_size, .length = tile_size, .fill = fill});
}

Array Resharder::Mask(Array x, const Tile& tile, int64_t axis, const Reach& reach) {
  const Split& split = tile.tiling[axis];
  const int64_t end = reach.offset + (split.parts - 1) * reach.step + reach.length;
  if (!reach.fill || (reach.offset >= 0 && end <= tile.shape[axis])) return x;

  const Array index =
      builder_.Iota(DType::kInt64, {reach.length}, 0) + StartOf(split, reach.step, reach.offset);
  const Array inside = (index >= 0) & (index < tile.shape[axis]);
  return hlo::Select(hlo::BroadcastInDim(inside, x.shape(), {axis}), x, *reach.fill);
}

Tile Resharder::Combine(Tile partial, const Tiling& reduced, const Tiling& wanted,
                        const hlo::Combiner& combine) {
  const hlo::DeviceGroups groups =
      InEachReplica(GroupsAcross(reduced, partial.tiling, grid_.partitions));
  const std::optional<int64_t> axis =
      reduced.size() == 1 ? AxisAwaiting(reduced.front(), partial.tiling, wanted) : std::nullopt;
  if (axis) {
    partial.tiling[*axis] = reduced.front();
    partial.array = hlo::ReduceScatter(PadForSplit(partial.array, *axis, reduced.front()), *axis,
                                       groups, combine);
  } else {
    partial.array = hlo::AllReduce(partial.array, groups, combine);
  }
  return partial;
}

Array Resharder::Stack(const Tile& partial, const Tiling& reduced) {
  return hlo::AllGather(hlo::ExpandDims(partial.array, 0), 0,
                        InEachReplica(GroupsAcross(reduced, partial.tiling, grid_.partitions)));
}

Array Resharder::StartOf(const Split& split, int64_t step, int64_t offset) {
  if (step == 0 || !split.cuts()) return builder_.Scalar(DType::kInt64, offset);

  Ints starts;
  for (const int64_t part : split.part_of) starts.push_back(offset + part * step);
  const Array table = builder_.IntConstant(DType::kInt64, {grid_.partitions}, starts);
  return hlo::Reshape(hlo::DynamicSlice(table, {hlo::PartitionId(builder_)}, {1}), {});
}

std::vector<Ints> Resharder::GroupsAlong(const Tile& tile, int64_t axis) const {
  Tiling others = tile.tiling;
  others[axis] = Split();
  return GroupsAcross({tile.tiling[axis]}, others, grid_.partitions);
}

hlo::DeviceGroups Resharder::AmongPartitions(std::vector<Ints> groups) {
  return {std::move(groups), ++channel_count_};
}

hlo::DeviceGroups Resharder::InEachReplica(const std::vector<Ints>& groups) {
  std::vector<Ints> devices;
  for (int64_t replica = 0; replica < grid_.replicas; ++replica) {
    for (Ints group : groups) {
      for (int64_t& member : group) member += replica * grid_.partitions;
      devices.push_back(std::move(group));
    }
  }
  return {std::move(devices), ++channel_count_};
}

}  // namespace weir::spmd
