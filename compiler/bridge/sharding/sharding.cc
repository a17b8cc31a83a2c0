#include "compiler/bridge/sharding/sharding.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/core/status.h"

namespace weir {
namespace {

int64_t CountDevices(std::span<const int64_t> shape) {
  int64_t count = 1;
  for (const int64_t size : shape) {
    Require(size >= 1 && size <= Sharding::kMaxDevices / count, "a sharding cannot arrange ",
            "devices as ", shape, ": the limit is ", Sharding::kMaxDevices, " devices");
    count *= size;
  }
  return count;
}

void RequireDevice(int64_t device) {
  Require(device >= 0 && device < Sharding::kMaxDevices, "a sharding cannot name device ", device);
}

std::string TiledToString(const Sharding& sharding) {
  std::vector<int64_t> shape = sharding.tiles();
  const bool partial = sharding.copies() > 1;
  if (partial) shape.push_back(sharding.copies());
  return StrCat("{devices=[", StrJoin(shape, ","), "]", StrJoin(sharding.devices(), ","),
                partial ? " last_tile_dim_replicate}" : "}");
}

}  // namespace

Sharding Sharding::Maximal(int64_t device) {
  RequireDevice(device);
  Sharding sharding(Kind::kMaximal);
  sharding.devices_ = {device};
  return sharding;
}

Sharding Sharding::Tuple(std::vector<Sharding> elements) {
  Sharding sharding(Kind::kTuple);
  sharding.elements_ = std::move(elements);
  return sharding;
}

Sharding Sharding::Tiled(std::vector<int64_t> tiles, std::vector<int64_t> devices, int64_t copies) {
  std::vector<int64_t> shape = tiles;
  shape.push_back(copies);
  const int64_t count = CountDevices(shape);
  Require(count == std::ssize(devices), "a sharding into ", tiles, " tiles needs ", count,
          " devices, but lists ", devices.size());

  std::vector<int64_t> sorted = devices;
  std::ranges::sort(sorted);
  RequireDevice(sorted.front());
  RequireDevice(sorted.back());
  Require(std::ranges::adjacent_find(sorted) == sorted.end(),
          "a sharding lists a device twice: ", devices);

  Sharding sharding(Kind::kTiled);
  sharding.tiles_ = std::move(tiles);
  sharding.devices_ = std::move(devices);
  sharding.copies_ = copies;
  return sharding;
}

Sharding Sharding::Along(int64_t axis, int64_t rank, int64_t device_count) {
  Require(axis >= 0 && axis < rank, "a tensor of rank ", rank, " has no dimension ", axis);
  std::vector<int64_t> tiles(rank, 1);
  tiles[axis] = device_count;
  std::vector<int64_t> devices(CountDevices(tiles));
  std::iota(devices.begin(), devices.end(), 0);
  return Tiled(std::move(tiles), std::move(devices));
}

int64_t Sharding::tile_count() const { return CountDevices(tiles_); }

int64_t Sharding::device_limit() const {
  int64_t limit = devices_.empty() ? 0 : std::ranges::max(devices_) + 1;
  for (const Sharding& element : elements_) limit = std::max(limit, element.device_limit());
  return limit;
}

std::optional<std::vector<int64_t>> Sharding::TileOf(int64_t device) const {
  const auto found = std::ranges::find(devices_, device);
  if (found == devices_.end()) return std::nullopt;

  int64_t number = (found - devices_.begin()) / copies_;
  std::vector<int64_t> place(tiles_.size());
  for (size_t axis = tiles_.size(); axis-- > 0;) {
    place[axis] = number % tiles_[axis];
    number /= tiles_[axis];
  }
  return place;
}

std::vector<int64_t> Sharding::TileShape(std::span<const int64_t> shape) const {
  std::vector<int64_t> tile(shape.begin(), shape.end());
  if (!tiled()) return tile;

  Require(shape.size() == tiles_.size(), "the sharding ", *this, " is for a tensor of rank ",
          tiles_.size(), ", not one of shape ", shape);
  for (size_t axis = 0; axis < tile.size(); ++axis) {
    if (tile[axis] > 0) tile[axis] = (tile[axis] - 1) / tiles_[axis] + 1;
  }
  return tile;
}

std::string ToString(const Sharding& sharding) {
  switch (sharding.kind()) {
    case Sharding::Kind::kReplicated:
      return "{replicated}";
    case Sharding::Kind::kMaximal:
      return StrCat("{maximal device=", sharding.devices().front(), "}");
    case Sharding::Kind::kTuple:
      return StrCat("{", StrJoin(sharding.elements(), ", "), "}");
    case Sharding::Kind::kTiled:
      return TiledToString(sharding);
    case Sharding::Kind::kManual:
      return "{manual}";
    case Sharding::Kind::kUnknown:
      break;
  }
  return "{unknown}";
}

std::vector<int64_t> TransposedIota(std::span<const int64_t> shape,
                                    std::span<const int64_t> permutation) {
  const int64_t count = CountDevices(shape);
  std::vector<int64_t> axes(shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::vector<int64_t> sorted(permutation.begin(), permutation.end());
  std::ranges::sort(sorted);
  Require(sorted == axes, "a sharding cannot transpose ", shape, " by ", permutation);

  std::vector<int64_t> strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];

  std::vector<int64_t> values = {0};
  values.reserve(count);
  for (size_t i = permutation.size(); i-- > 0;) {
    const int64_t axis = permutation[i];
    const size_t inner = values.size();
    for (int64_t step = 1; step < shape[axis]; ++step) {
      for (size_t j = 0; j < inner; ++j) values.push_back(values[j] + step * strides[axis]);
    }
  }
  return values;
}

}  // namespace weir
