// Arrays as strided windows onto buffers. Transposing, slicing, reversing,
// broadcasting and most reshaping change a view and move no data.

#ifndef WEIR_COMPILER_CODEGEN_GRAPH_VIEW_H_
#define WEIR_COMPILER_CODEGEN_GRAPH_VIEW_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/extent.h"

namespace weir::codegen {

using BufferId = int;
inline constexpr BufferId kNoBuffer = -1;

// The element at `offset + sum(index[i] * strides[i])` of a buffer. With no
// buffer, that number itself.
struct Access {
  bool operator==(const Access&) const = default;

  BufferId buffer = kNoBuffer;
  DType dtype = DType::kInt64;
  Extent offset;
  Extents strides;
};

struct View {
  bool operator==(const View&) const = default;
  DType dtype() const { return access.dtype; }
  int rank() const { return static_cast<int>(shape.size()); }
  bool in_memory() const { return access.buffer != kNoBuffer; }

  Access access;
  Extents shape;
  // If set, the bits of every element.
  std::optional<uint64_t> splat;
};

using Permutation = std::vector<int64_t>;
Permutation IdentityPermutation(size_t rank);
Permutation Inverse(std::span<const int64_t> permutation);

// Item i of the result is items[order[i]].
template <typename T>
std::vector<T> Permute(const std::vector<T>& items, std::span<const int64_t> order) {
  std::vector<T> permuted;
  permuted.reserve(order.size());
  for (int64_t source : order) permuted.push_back(items[source]);
  return permuted;
}

Extents RowMajorStrides(const Extents& shape);
bool IsEmpty(const Extents& shape);

// The bits of `value` as an element of `dtype`.
uint64_t BitsOf(DType dtype, double value);

View Splat(DType dtype, uint64_t bits, const Extents& shape);
View Iota(DType dtype, const Extents& shape, int64_t axis);

// Dimension i of the result is dimension order[i] of `view`.
View Transpose(const View& view, std::span<const int64_t> order);
// Dimension i of `view` becomes dimension targets[i] of `shape`.
View Broadcast(const View& view, const Extents& shape, std::span<const int64_t> targets);
// `size` elements along `axis`, from `start`, `step` apart.
View Slice(View view, int64_t axis, const Extent& start, const Extent& size,
           const Extent& step = 1);
View Reverse(const View& view, int64_t axis);
// Absent if no strides describe the result.
std::optional<View> TryReshape(const View& view, const Extents& shape);

// Whether the elements follow one another in memory, in row-major order.
bool IsRowMajor(const View& view);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_GRAPH_VIEW_H_
