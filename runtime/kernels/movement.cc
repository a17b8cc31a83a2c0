#include "runtime/kernels/movement.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"

namespace weir::kernels {
namespace {

// Calls `copy` with the elements of both tensors, as pointers to a type that is as good as theirs
// for copying. Plain data goes by its size alone, so that few loops serve every dtype.
template <typename Copy>
void VisitElements(Tensor& target, const Tensor& source, Copy copy) {
  Require(target.dtype() == source.dtype(), "expected ", target.dtype(), ", not ", source);
  const auto as = [&]<typename T>() {
    copy(reinterpret_cast<T*>(target.mutable_data()), reinterpret_cast<const T*>(source.data()));
  };
  switch (SizeOf(source.dtype())) {
    case 1:
      return as.template operator()<std::byte>();
    case 2:
      return as.template operator()<std::array<std::byte, 2>>();
    case 4:
      return as.template operator()<std::array<std::byte, 4>>();
    case 8:
      return as.template operator()<std::array<std::byte, 8>>();
    case 16:
      return as.template operator()<std::array<std::byte, 16>>();
    default:
      if (source.dtype() == DType::kString) return as.template operator()<std::string>();
      return as.template operator()<ObjectRef>();
  }
}

template <typename T>
void CopyRow(T* to, const T* from, int64_t size) {
  if (size == 1) {
    *to = *from;
  } else {
    std::copy_n(from, size, to);
  }
}

// Checks that `rows` are rows of `indexed`, and that `listed` has a row for each.
void RequireRows(const Tensor& indexed, std::span<const int64_t> rows, const Tensor& listed,
                 int64_t row_size) {
  Require(std::ssize(rows) <= listed.size() / row_size, listed, " has too few rows");
  const int64_t count = indexed.size() / row_size;
  for (const int64_t row : rows) {
    Require(row >= kNoRow && row < count, "row ", row, " is not in [0, ", count, ")");
  }
}

// One loop of a strided copy.
struct Loop {
  int64_t size;
  int64_t to_stride;
  int64_t from_stride;
};

// At least one loop, outermost first, with neighbours merged where both sides are contiguous.
std::vector<Loop> MergedLoops(const Dims& shape, const Dims& to, const Dims& from) {
  std::vector<Loop> loops;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    Loop loop = {shape[axis], to[axis], from[axis]};
    if (!loops.empty() && loops.back().to_stride == loop.size * loop.to_stride &&
        loops.back().from_stride == loop.size * loop.from_stride) {
      loop.size *= loops.back().size;
      loops.pop_back();
    }
    loops.push_back(loop);
  }
  if (loops.empty()) loops.push_back({1, 1, 1});
  return loops;
}

// The depth is at most the logarithm of the number of elements, since no loop has size 1.
template <typename T>
void RunLoops(std::span<const Loop> loops, T* to, const T* from) {
  const Loop loop = loops.front();
  if (loops.size() > 1) {
    for (int64_t i = 0; i < loop.size; ++i) {
      RunLoops(loops.subspan(1), to + i * loop.to_stride, from + i * loop.from_stride);
    }
  } else if (loop.to_stride == 1 && loop.from_stride == 1) {
    CopyRow(to, from, loop.size);
  } else {
    for (int64_t i = 0; i < loop.size; ++i) to[i * loop.to_stride] = from[i * loop.from_stride];
  }
}

}  // namespace

void GatherRows(Tensor& target, const Tensor& source, std::span<const int64_t> rows,
                int64_t row_size) {
  if (row_size == 0) return;
  RequireRows(source, rows, target, row_size);
  VisitElements(target, source, [&](auto* to, const auto* from) {
    for (const int64_t row : rows) {
      if (row != kNoRow) CopyRow(to, from + row * row_size, row_size);
      to += row_size;
    }
  });
}

void ScatterRows(Tensor& target, std::span<const int64_t> rows, const Tensor& source,
                 int64_t row_size) {
  if (row_size == 0) return;
  RequireRows(target, rows, source, row_size);
  VisitElements(target, source, [&](auto* to, const auto* from) {
    for (const int64_t row : rows) {
      if (row != kNoRow) CopyRow(to + row * row_size, from, row_size);
      from += row_size;
    }
  });
}

Tensor TakeRows(const Tensor& source, std::span<const int64_t> rows) {
  Tensor taken = Tensor::Uninitialized(source.dtype(), WithRows(source, std::ssize(rows)));
  GatherRows(taken, source, rows, RowSize(source));
  return taken;
}

void CopyStrided(Tensor& target, const Layout& to, const Tensor& source, const Layout& from,
                 const Dims& shape) {
  if (ElementCount(shape) == 0) return;
  const std::vector<Loop> loops = MergedLoops(shape, to.strides, from.strides);
  VisitElements(target, source, [&](auto* to_elements, const auto* from_elements) {
    RunLoops(loops, to_elements + to.offset, from_elements + from.offset);
  });
}

Tensor Strided(const Tensor& source, const Layout& from, const Dims& shape) {
  Tensor result = Tensor::Uninitialized(source.dtype(), shape);
  CopyStrided(result, {0, RowMajorStrides(shape)}, source, from, shape);
  return result;
}

Tensor Broadcast(const Tensor& source, const Dims& shape) {
  return source.shape() == shape ? source : Filled(source, shape);
}

Tensor Filled(const Tensor& value, const Dims& shape) {
  Require(TryBroadcastDims(value.shape(), shape) == shape, "cannot broadcast ", value, " to ",
          shape);
  Dims strides = RowMajorStrides(value.shape());
  for (int axis = 0; axis < value.rank(); ++axis) {
    if (value.dim(axis) == 1) strides[axis] = 0;
  }
  return Strided(value, {0, Joined(Dims(shape.size() - strides.size()), strides)}, shape);
}

Tensor Transposed(const Tensor& source, std::span<const int64_t> permutation) {
  const Dims identity = Iota(source.rank());
  Dims sorted(permutation.begin(), permutation.end());
  if (sorted == identity) return source;
  std::sort(sorted.begin(), sorted.end());
  Require(sorted == identity, permutation, " is not a permutation of the axes of ", source);

  const Dims source_strides = RowMajorStrides(source.shape());
  Dims shape;
  Layout from;
  for (const int64_t axis : permutation) {
    shape.push_back(source.shape()[axis]);
    from.strides.push_back(source_strides[axis]);
  }
  return Strided(source, from, shape);
}

Tensor Concatenate(std::span<const Tensor> parts, int axis) {
  Require(!parts.empty(), "there is nothing to concatenate");
  Dims shape = parts[0].shape();
  int64_t total = 0;
  for (const Tensor& part : parts) {
    Require(part.rank() == parts[0].rank(), "cannot concatenate ", parts[0], " and ", part);
    const int64_t size = part.dim(axis);
    shape[axis] = size;
    Require(part.shape() == shape, "cannot concatenate ", parts[0], " and ", part, " on axis ",
            axis);
    total = CheckedAdd(total, size);
  }
  shape[axis] = total;

  Tensor result = Tensor::Uninitialized(parts[0].dtype(), shape);
  Layout to = {0, RowMajorStrides(shape)};
  for (const Tensor& part : parts) {
    if (axis == 0) {
      result.CopyElements(to.offset, part, 0, part.size());
    } else {
      CopyStrided(result, to, part, {0, RowMajorStrides(part.shape())}, part.shape());
    }
    to.offset += part.dim(axis) * to.strides[axis];
  }
  return result;
}

}  // namespace weir::kernels
