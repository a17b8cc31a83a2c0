#include "compiler/formats/tflite/sparsity.h"

#include <algorithm>
#include <numeric>

#include "compiler/formats/tflite/file.h"
#include "runtime/core/status.h"

namespace weir::tflite {
namespace {

// A few bytes can describe any number of zeros.
constexpr int64_t kMaxElements = int64_t{1} << 28;

template <typename Table>
Dims Widened(const void* table) {
  const auto items = Items(static_cast<const Table*>(table)->values());
  return {items.begin(), items.end()};
}

Dims ReadIndices(schema::Indices type, const void* table) {
  if (table != nullptr) {
    if (type == schema::Indices::Int32s) return Widened<schema::Int32s>(table);
    if (type == schema::Indices::Uint16s) return Widened<schema::Uint16s>(table);
    if (type == schema::Indices::Uint8s) return Widened<schema::Uint8s>(table);
  }
  Fail("a compressed dimension has no indices");
}

struct Axis {
  int64_t size;
  int64_t stride;
};

// The tensor's own axes, counted in blocks, and then the axes within a block.
std::vector<Axis> AxesOf(const schema::Sparsity& sparsity, const Dims& shape) {
  std::vector<Axis> axes(shape.size());
  int64_t stride = 1;
  for (int64_t i = std::ssize(shape) - 1; i >= 0; stride *= shape[i--]) {
    axes[i] = {shape[i], stride};
  }

  const std::vector<int32_t> order = Items(sparsity.traversal_order());
  for (const int32_t blocked : Items(sparsity.block_map())) {
    const auto level = std::ranges::find(order, std::ssize(axes)) - order.begin();
    const int64_t size = sparsity.dimensions()->Get(level)->dense_size();
    Require(
        blocked >= 0 && blocked < std::ssize(shape) && size > 0 && axes[blocked].size % size == 0,
        "its blocks do not divide its shape ", shape);
    axes.push_back({size, axes[blocked].stride});
    axes[blocked] = {axes[blocked].size / size, axes[blocked].stride * size};
  }
  return axes;
}

// The places that one more level of the layout reaches from `places`.
Dims Descend(const Dims& places, const schema::SparseDimension& level, const Axis& axis) {
  Dims next;
  if (!level.is_compressed()) {
    for (const int64_t place : places) {
      for (int64_t i = 0; i < axis.size; ++i) next.push_back(place + (i * axis.stride));
    }
    return next;
  }

  const Dims segments = ReadIndices(level.segments_type(), level.segments());
  const Dims indices = ReadIndices(level.indices_type(), level.indices());
  Require(segments.size() == places.size() + 1 && std::ranges::is_sorted(segments) &&
              segments.front() == 0 && segments.back() == std::ssize(indices),
          "the segments of a compressed dimension do not fit its indices");
  for (size_t parent = 0; parent < places.size(); ++parent) {
    Require(segments[parent + 1] - segments[parent] <= axis.size, "a sparse index is repeated");
    for (int64_t i = segments[parent]; i < segments[parent + 1]; ++i) {
      Require(indices[i] >= 0 && indices[i] < axis.size, "a sparse index is out of range");
      next.push_back(places[parent] + (indices[i] * axis.stride));
    }
  }
  return next;
}

int64_t MostSegments(const std::vector<const schema::SparseDimension*>& levels) {
  int64_t most = 0;
  for (const schema::SparseDimension* level : levels) {
    if (!level->is_compressed()) continue;
    most = std::max(most, std::ssize(ReadIndices(level->segments_type(), level->segments())));
  }
  return most;
}

}  // namespace

std::vector<int64_t> PlacesOfSparseElements(const schema::Sparsity& sparsity, const Dims& shape,
                                            int64_t most_stored) {
  if (ElementCount(shape) == 0) return {};
  if (ElementCount(shape) > kMaxElements) Unsupported("it is too large to be made dense");
  const std::vector<int32_t> order = Items(sparsity.traversal_order());
  const auto levels = Items(sparsity.dimensions());
  std::vector<int32_t> sorted = order;
  std::ranges::sort(sorted);
  std::vector<int32_t> all(shape.size() + Items(sparsity.block_map()).size());
  std::iota(all.begin(), all.end(), 0);
  Require(sorted == all && levels.size() == all.size() && all.size() <= 2 * shape.size(),
          "its sparse layout does not fit its shape ", shape);

  const std::vector<Axis> axes = AxesOf(sparsity, shape);
  const int64_t most_places = std::max(most_stored, MostSegments(levels));
  Dims places = {0};
  for (size_t i = 0; i < levels.size(); ++i) {
    // Each place that a dense level reaches needs a segment of a later level, or else an element.
    const Axis& axis = axes[order[i]];
    Require(levels[i]->is_compressed() || std::ssize(places) * axis.size <= most_places,
            "its sparse layout has more elements than it stores");
    places = Descend(places, *levels[i], axis);
  }
  return places;
}

}  // namespace weir::tflite
