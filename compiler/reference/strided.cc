#include "compiler/reference/strided.h"

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstring>
#include <utility>

#include "runtime/core/status.h"

namespace weir::reference {
namespace {

template <size_t kBytes>
void CopySpaced(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step,
                int64_t count) {
#pragma clang loop unroll(disable) vectorize(disable)
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(to + i * to_step * int64_t{kBytes}, from + i * from_step * int64_t{kBytes}, kBytes);
  }
}

auto* SpacedCopyOf(int element_bytes) {
  switch (element_bytes) {
    case sizeof(uint8_t):
      return CopySpaced<sizeof(uint8_t)>;
    case sizeof(uint16_t):
      return CopySpaced<sizeof(uint16_t)>;
    case sizeof(uint32_t):
      return CopySpaced<sizeof(uint32_t)>;
    case sizeof(uint64_t):
      return CopySpaced<sizeof(uint64_t)>;
    default:
      return CopySpaced<sizeof(std::complex<double>)>;
  }
}

// How many of `size` elements, `step` apart, are cut off by a negative padding.
int64_t Cropped(int64_t padding, int64_t step, int64_t size) {
  return padding >= 0 ? 0 : std::min(size - 1, -(padding + 1) / step) + 1;
}

}  // namespace

Dims Pick(Axes values, Axes axes) {
  Dims picked;
  for (const int64_t axis : axes) {
    picked.push_back(values[axis]);
  }
  return picked;
}

Dims Join(Dims first, Axes second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Dims OtherAxes(int64_t rank, Axes axes) {
  Dims others;
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (std::find(axes.begin(), axes.end(), axis) == axes.end()) {
      others.push_back(axis);
    }
  }
  return others;
}

Box Box::Of(const Dims& shape) {
  Box box = {shape, Dims(shape.size())};
  int64_t stride = ElementCount(shape) == 0 ? 0 : 1;
  for (int64_t axis = std::ssize(shape) - 1; axis >= 0; --axis) {
    box.strides[axis] = stride;
    stride *= shape[axis];
  }
  return box;
}

void Box::Narrow(int64_t axis, int64_t start, int64_t size, int64_t step) {
  offset += size > 0 ? start * strides[axis] : 0;
  shape[axis] = size;
  strides[axis] *= size > 1 ? step : 1;
}

Box Box::Along(Axes axes) const { return {Pick(shape, axes), Pick(strides, axes), offset}; }

Cursor::Cursor(Box box)
    : box_(std::move(box)), index_(box_.shape.size()), count_(ElementCount(box_.shape)) {}

// Two boxes with their adjoining axes merged, and the last axis set apart as a row.
struct Copier::Plan {
  Plan(const Box& source, const Box& target)
      : from{.offset = source.offset}, to{.offset = target.offset} {
    for (size_t axis = 0; axis < source.shape.size(); ++axis) {
      const int64_t size = source.shape[axis];
      if (size == 1) {
        continue;
      }
      if (from_step != size * source.strides[axis] || to_step != size * target.strides[axis]) {
        EndRow();
      }
      row_size *= size;
      from_step = source.strides[axis];
      to_step = target.strides[axis];
    }
  }

  void EndRow() {
    from.shape.push_back(row_size);
    from.strides.push_back(from_step);
    to.shape.push_back(row_size);
    to.strides.push_back(to_step);
    row_size = 1;
  }

  Box from;
  Box to;
  int64_t row_size = 1;
  int64_t from_step = 1;
  int64_t to_step = 1;
};

Copier::Copier(const Box& from, const Box& to)
    : Copier(ElementCount(from.shape) == 0 ? Plan(Box::Of({0}), Box::Of({0})) : Plan(from, to)) {}

Copier::Copier(Plan plan)
    : from_rows_(std::move(plan.from)),
      to_rows_(std::move(plan.to)),
      row_size_(plan.row_size),
      from_step_(plan.from_step),
      to_step_(plan.to_step) {}

void Copier::operator()(const Tensor& source, int64_t from, Tensor& target, int64_t to) {
  const int bytes = SizeOf(source.dtype());
  auto* const copy_spaced = SpacedCopyOf(bytes);
  for (int64_t row = 0; row < from_rows_.count() && row_size_ > 0; ++row) {
    const std::byte* read = source.data() + (from + from_rows_.offset()) * bytes;
    std::byte* write = target.mutable_data() + (to + to_rows_.offset()) * bytes;
    if (from_step_ == 1 && to_step_ == 1) {
      std::memcpy(write, read, row_size_ * bytes);
    } else {
      copy_spaced(read, from_step_, write, to_step_, row_size_);
    }
    from_rows_.Next();
    to_rows_.Next();
  }
}

Tensor Extract(const Tensor& tensor, const Box& box) {
  Tensor result = Tensor::Uninitialized(tensor.dtype(), box.shape);
  Copier(box, Box::Of(box.shape))(tensor, 0, result, 0);
  return result;
}

void Insert(const Tensor& source, Tensor& target, const Box& box) {
  Copier(Box::Of(box.shape), box)(source, 0, target, 0);
}

Tensor Fill(const Dims& shape, const Tensor& scalar) {
  return Extract(scalar, {shape, Dims(shape.size())});
}

Tensor Transpose(const Tensor& tensor, Axes permutation) {
  if (std::is_sorted(permutation.begin(), permutation.end())) {
    return tensor;
  }
  return Extract(tensor, Box::Of(tensor.shape()).Along(permutation));
}

Tensor Pad(const Tensor& tensor, const Tensor& value, Axes low, Axes high, Axes interior) {
  Dims shape = tensor.shape();
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    const int64_t gaps = std::max<int64_t>(shape[axis] - 1, 0);
    const __int128_t size =
        __int128_t{gaps} * interior[axis] + shape[axis] + low[axis] + high[axis];
    Require(interior[axis] >= 0 && interior[axis] < INT64_MAX && size >= 0 && size <= INT64_MAX,
            "cannot pad dimension ", axis, " of ", tensor, " by ", low[axis], " and ", high[axis],
            " with ", interior[axis], " between elements");
    shape[axis] = static_cast<int64_t>(size);
  }
  const auto is_zero = [](Axes values) { return std::ranges::count(values, 0) == ssize(values); };
  if (is_zero(low) && is_zero(high) && is_zero(interior)) {
    return tensor;
  }

  Tensor result = Fill(shape, value);
  Box from = Box::Of(tensor.shape());
  Box to = Box::Of(shape);
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    const int64_t step = interior[axis] + 1;
    const int64_t size = tensor.dim(axis);
    const int64_t first = Cropped(low[axis], step, size);
    const int64_t kept = size - first - Cropped(high[axis], step, size);
    if (kept <= 0) {
      return result;
    }
    from.Narrow(axis, first, kept);
    to.Narrow(axis, low[axis] + first * step, kept, step);
  }
  Copier(from, to)(tensor, 0, result, 0);
  return result;
}

Tensor Writable(Tensor tensor) { return tensor.exclusive() ? std::move(tensor) : tensor.Clone(); }

}  // namespace weir::reference
