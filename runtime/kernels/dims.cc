#include "runtime/kernels/dims.h"

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/core/memory.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir::kernels {

Dims Leading(const Dims& shape, size_t count) {
  Require(count <= shape.size(), "shape ", shape, " has fewer than ", count, " dimensions");
  return {shape.data(), shape.data() + count};
}

Dims Trailing(const Dims& shape, size_t begin) {
  Require(begin <= shape.size(), "shape ", shape, " has fewer than ", begin, " dimensions");
  return {shape.data() + begin, shape.data() + shape.size()};
}

Dims Joined(Dims first, const Dims& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

int64_t RowSize(const Tensor& tensor, size_t leading) {
  Require(leading <= tensor.shape().size(), tensor, " has fewer than ", leading, " dimensions");
  return ElementCount(std::span(tensor.shape()).subspan(leading));
}

Dims WithRows(const Tensor& tensor, int64_t rows) {
  Require(tensor.rank() > 0, "a scalar has no rows");
  Dims shape = tensor.shape();
  shape[0] = rows;
  return shape;
}

Dims RowMajorStrides(const Dims& shape) {
  Dims strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) {
    strides[axis - 1] = CheckedMultiply(strides[axis], shape[axis]);
  }
  return strides;
}

std::optional<Dims> TryBroadcastDims(const Dims& a, const Dims& b) {
  const Dims& shorter = a.size() < b.size() ? a : b;
  Dims shape = a.size() < b.size() ? b : a;
  size_t axis = shape.size() - shorter.size();
  for (const int64_t dim : shorter) {
    if (shape[axis] == 1) shape[axis] = dim;
    if (dim != 1 && dim != shape[axis]) return std::nullopt;
    ++axis;
  }
  return shape;
}

Dims BroadcastDims(const Dims& a, const Dims& b) {
  std::optional<Dims> shape = TryBroadcastDims(a, b);
  if (!shape) Fail("shapes ", a, " and ", b, " do not broadcast");
  return *std::move(shape);
}

int64_t CheckedAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  Require(!__builtin_add_overflow(a, b, &sum), "the size ", a, " + ", b, " overflows");
  return sum;
}

int64_t CheckedMultiply(int64_t a, int64_t b) {
  int64_t product = 0;
  Require(!__builtin_mul_overflow(a, b, &product), "the size ", a, " * ", b, " overflows");
  return product;
}

std::vector<int64_t> Integers(int64_t count, int64_t value) {
  Require(count >= 0, "a size is negative: ", count);
  RequireAllocatable(CheckedMultiply(count, sizeof(int64_t)));
  std::vector<int64_t> integers(count, value);
  return integers;
}

std::vector<int64_t> Iota(int64_t count) {
  std::vector<int64_t> integers = Integers(count);
  std::iota(integers.begin(), integers.end(), 0);
  return integers;
}

}  // namespace weir::kernels
