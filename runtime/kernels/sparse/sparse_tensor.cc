#include "runtime/kernels/sparse/sparse_tensor.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

bool Precedes(std::span<const int64_t> a, std::span<const int64_t> b) {
  return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
}

}  // namespace

SparseTensor::SparseTensor(const Tensor& indices, const Tensor& values, Dims shape)
    : indices(indices.dtype() == DType::kInt64 ? indices
                                               : Tensor::Of(indices.shape(), indices.ToIntegers())),
      values(RequireRank(values, 1, "values")),
      shape(std::move(shape)) {
  Require(indices.rank() == 2 && indices.dim(0) == size() && indices.dim(1) == rank(),
          "a sparse tensor of shape ", this->shape, " with values ", values,
          " cannot have indices ", indices);
  for (const int64_t dim : this->shape) Require(dim >= 0, "a dimension is negative: ", dim);
}

SparseTensor::SparseTensor(const Tensor& indices, const Tensor& values, const Tensor& shape)
    : SparseTensor(indices, values, RequireRank(shape, 1, "shape").ToIntegers()) {}

SparseTensor::SparseTensor(const KernelContext& context, size_t first)
    : SparseTensor(context.input(first), context.input(first + 1), context.input(first + 2)) {}

std::vector<int64_t> SparseTensor::Coordinates(int axis) const {
  RequireIndex(axis, rank(), "the axis");
  const std::span<const int64_t> all = indices.values<int64_t>();
  std::vector<int64_t> coordinates(size());
  for (int64_t entry = 0; entry < size(); ++entry) coordinates[entry] = all[entry * rank() + axis];
  return coordinates;
}

Tensor SparseTensor::Coordinates(std::span<const int64_t> axes) const {
  constexpr std::array<int64_t, 2> kSwap = {1, 0};
  return Transposed(TakeRows(Transposed(indices, kSwap), axes), kSwap);
}

void SparseTensor::RequireInside() const {
  const std::span<const int64_t> all = indices.values<int64_t>();
  for (int64_t entry = 0; entry < size(); ++entry) {
    for (int axis = 0; axis < rank(); ++axis) {
      const int64_t coordinate = all[entry * rank() + axis];
      if (coordinate < 0 || coordinate >= shape[axis])
        Fail("index ", index(entry), " is outside shape ", shape);
    }
  }
}

std::vector<int64_t> SparseTensor::Offsets() const {
  RequireInside();
  if (!shape.empty()) CheckedMultiply(shape[0], RowMajorStrides(shape)[0]);
  const int64_t* next = indices.values<int64_t>().data();
  std::vector<int64_t> offsets(size());
  for (int64_t& offset : offsets) {
    for (const int64_t dim : shape) offset = offset * dim + *next++;
  }
  return offsets;
}

void SparseTensor::RequireOrdered() const {
  for (int64_t entry = 1; entry < size(); ++entry) {
    if (!Precedes(index(entry - 1), index(entry)))
      Fail("index ", index(entry), " is repeated or out of order");
  }
}

SparseTensor SparseTensor::Take(std::span<const int64_t> entries) const {
  return {TakeRows(indices, entries), TakeRows(values, entries), shape};
}

SparseTensor SparseTensor::Reordered() const { return Take(Groups(indices).order); }

void SparseTensor::SetOutputs(KernelContext& context, size_t first, size_t step) const {
  context.SetOutput(first, indices);
  context.SetOutput(first + step, values);
  context.SetOutput(first + 2 * step, Tensor::Vector(shape));
}

Groups::Groups(const Tensor& matrix) : order(Iota(matrix.dim(0))), of_row(order.size()) {
  const std::span<const int64_t> all = matrix.values<int64_t>();
  const int64_t width = matrix.dim(1);
  const auto precedes = [&](int64_t a, int64_t b) {
    return Precedes(all.subspan(a * width, width), all.subspan(b * width, width));
  };
  if (!std::is_sorted(order.begin(), order.end(), precedes))
    std::stable_sort(order.begin(), order.end(), precedes);
  for (const int64_t row : order) {
    if (first_rows.empty() || precedes(first_rows.back(), row)) first_rows.push_back(row);
    of_row[row] = size() - 1;
  }
}

}  // namespace weir::kernels
