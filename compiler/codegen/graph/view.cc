#include "compiler/codegen/graph/view.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "runtime/core/tensor.h"

namespace weir::codegen {
namespace {

struct Run {
  Extent size;
  Extent stride;
};

// Merges the dimensions that one stride walks through. The innermost comes first.
std::vector<Run> RunsOf(const View& view) {
  std::vector<Run> runs;
  for (int axis = view.rank() - 1; axis >= 0; --axis) {
    if (view.shape[axis] == 1) continue;
    if (!runs.empty() && view.access.strides[axis] == runs.back().stride * runs.back().size) {
      runs.back().size *= view.shape[axis];
    } else {
      runs.push_back({view.shape[axis], view.access.strides[axis]});
    }
  }
  return runs;
}

}  // namespace

Permutation IdentityPermutation(size_t rank) {
  Permutation identity(rank);
  std::iota(identity.begin(), identity.end(), 0);
  return identity;
}

Permutation Inverse(std::span<const int64_t> permutation) {
  Permutation inverse(permutation.size());
  for (int64_t i = 0; i < std::ssize(permutation); ++i) inverse[permutation[i]] = i;
  return inverse;
}

Extents RowMajorStrides(const Extents& shape) {
  Extents strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis) {
    strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  }
  return strides;
}

bool IsEmpty(const Extents& shape) { return std::ranges::find(shape, Extent(0)) != shape.end(); }

uint64_t BitsOf(DType dtype, double value) {
  uint64_t bits = 0;
  std::memcpy(&bits, Tensor::FromDoubles(dtype, {}, {&value, 1}).data(), SizeOf(dtype));
  return bits;
}

View Splat(DType dtype, uint64_t bits, const Extents& shape) {
  return {{kNoBuffer, dtype, 0, Extents(shape.size())}, shape, bits};
}

View Iota(DType dtype, const Extents& shape, int64_t axis) {
  View iota{{kNoBuffer, dtype, 0, Extents(shape.size())}, shape};
  iota.access.strides[axis] = 1;
  return iota;
}

View Transpose(const View& view, std::span<const int64_t> order) {
  View transposed = view;
  transposed.shape = Permute(view.shape, order);
  transposed.access.strides = Permute(view.access.strides, order);
  return transposed;
}

View Broadcast(const View& view, const Extents& shape, std::span<const int64_t> targets) {
  View broadcast = view;
  broadcast.shape = shape;
  broadcast.access.strides.assign(shape.size(), 0);
  for (int axis = 0; axis < view.rank(); ++axis) {
    if (view.shape[axis] != 1) broadcast.access.strides[targets[axis]] = view.access.strides[axis];
  }
  return broadcast;
}

View Slice(View view, int64_t axis, const Extent& start, const Extent& size, const Extent& step) {
  view.access.offset += start * view.access.strides[axis];
  if (size != 1) view.access.strides[axis] *= step;
  view.shape[axis] = size;
  return view;
}

View Reverse(const View& view, int64_t axis) {
  return Slice(view, axis, view.shape[axis] - 1, view.shape[axis], -1);
}

std::optional<View> TryReshape(const View& view, const Extents& shape) {
  View reshaped = view;
  reshaped.shape = shape;
  std::vector<Run> runs = RunsOf(view);

  // One run takes any shape, even if its size is known to fit only by a guard.
  if (runs.size() <= 1) {
    reshaped.access.strides = RowMajorStrides(shape);
    for (Extent& stride : reshaped.access.strides) stride *= runs.empty() ? 0 : runs[0].stride;
    return reshaped;
  }

  reshaped.access.strides.assign(shape.size(), 0);
  auto run = runs.begin();
  for (int axis = reshaped.rank() - 1; axis >= 0; --axis) {
    if (shape[axis] == 1) continue;
    if (run == runs.end()) return std::nullopt;
    const std::optional<Extent> rest = ExactDiv(run->size, shape[axis]);
    if (!rest) return std::nullopt;
    reshaped.access.strides[axis] = run->stride;
    *run = {*rest, run->stride * shape[axis]};
    if (*rest == 1) ++run;
  }
  return run == runs.end() ? std::optional(reshaped) : std::nullopt;
}

bool IsRowMajor(const View& view) {
  const std::vector<Run> runs = RunsOf(view);
  return view.in_memory() && (runs.empty() || (runs.size() == 1 && runs[0].stride == 1));
}

}  // namespace weir::codegen
