#include "runtime/kernels/state/tensor_list.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/memory.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"

namespace weir::kernels {
namespace {

PartialShape Merged(const PartialShape& a, const PartialShape& b) {
  if (!a.dims) return b;
  if (!b.dims) return a;
  Dims dims = *a.dims;
  Require(dims.size() == b.dims->size(), "the element shapes ", a, " and ", b, " disagree");
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    const int64_t other = (*b.dims)[axis];
    if (dims[axis] < 0) dims[axis] = other;
    Require(other < 0 || other == dims[axis], "the element shapes ", a, " and ", b, " disagree");
  }
  return {dims};
}

Dims Known(const PartialShape& shape) {
  if (!shape.dims || !shape.fully_known()) {
    Fail("the element shape ", shape, " must be fully known to read items that were never set");
  }
  return *shape.dims;
}

PartialShape OfAnyLength(PartialShape shape) {
  if (!shape.dims) return shape;
  Require(!shape.dims->empty(), "cannot concatenate scalars");
  shape.dims->front() = PartialShape::kUnknown;
  return shape;
}

}  // namespace

PartialShape ToPartialShape(const Tensor& shape) {
  Dims dims = shape.ToIntegers();
  if (shape.rank() == 0 && dims[0] == PartialShape::kUnknown) return {};
  RequireRank(shape, 1, "element_shape");
  for (const int64_t dim : dims)
    Require(dim >= PartialShape::kUnknown, "a dimension is negative: ", dim);
  return {std::move(dims)};
}

void TensorList::RequireDType(DType dtype) const {
  Require(dtype == dtype_, "the list holds ", dtype_, ", not ", dtype);
}

void TensorList::RefineElementShape(const PartialShape& shape) {
  element_shape_ = Merged(element_shape_, shape);
}

void TensorList::Resize(int64_t size) {
  Require(size >= 0, "a list cannot have ", size, " items");
  RequireAllocatable(CheckedMultiply(size, sizeof(Tensor)));
  items_.resize(size);
}

void TensorList::Set(int64_t index, Tensor item) {
  RequireDType(item.dtype());
  Require(element_shape_.Admits(item.shape()), "the list's items have shape ", element_shape_,
          ", unlike ", item);
  items_[RequireIndex(index, size(), "the index")] = std::move(item);
}

void TensorList::Unset(int64_t index) {
  items_[RequireIndex(index, size(), "the index")] = Tensor();
}

void TensorList::PushBack(Tensor item) {
  Require(most_elements_ == kUnlimited || size() < most_elements_, "the list is full, with ",
          size(), " items");
  items_.emplace_back();
  if (item.valid()) Set(size() - 1, std::move(item));
}

void TensorList::Scatter(std::span<const int64_t> indices, const Tensor& rows) {
  Require(rows.rank() > 0 && rows.dim(0) == std::ssize(indices),
          "there must be an index for each row of ", rows);
  const Dims shape = Trailing(rows.shape(), 1);
  for (int64_t i = 0; i < rows.dim(0); ++i) {
    if (indices[i] >= size()) Resize(indices[i] + 1);
    Set(indices[i], rows.Rows(i, i + 1).Reshaped(shape));
  }
}

void TensorList::Split(std::span<const int64_t> lengths, const Tensor& rows) {
  RequireMinRank(rows, 1, "the tensor to split");
  Resize(std::max<int64_t>(size(), std::ssize(lengths)));
  int64_t begin = 0;
  for (int64_t i = 0; i < std::ssize(lengths); ++i) {
    Require(lengths[i] >= 0 && lengths[i] <= rows.dim(0) - begin, "cannot split ", rows, " into ",
            lengths);
    Set(i, rows.Rows(begin, begin + lengths[i]));
    begin += lengths[i];
  }
  Require(begin == rows.dim(0), "cannot split ", rows, " into ", lengths);
}

Tensor TensorList::Get(int64_t index, const PartialShape& hint) const {
  const Tensor& item = items_[RequireIndex(index, size(), "the index")];
  return item.valid() ? item : Tensor(dtype_, SettledShape(hint));
}

Tensor TensorList::Gather(std::span<const int64_t> indices, const PartialShape& hint) const {
  PartialShape shape = Merged(element_shape_, hint);
  for (const int64_t index : indices) {
    const Tensor& item = items_[RequireIndex(index, size(), "'indices'")];
    if (item.valid() && shape.dims != item.shape()) shape = Merged(shape, {item.shape()});
  }

  if (indices.size() == 1 && items_[indices[0]].valid()) {
    return items_[indices[0]].Reshaped(Joined({1}, Known(shape)));
  }
  Tensor stacked(dtype_, Joined({std::ssize(indices)}, Known(shape)));
  for (int64_t i = 0; i < std::ssize(indices); ++i) {
    const Tensor& item = items_[indices[i]];
    if (item.valid()) stacked.CopyElements(i * item.size(), item, 0, item.size());
  }
  return stacked;
}

std::pair<Tensor, Tensor> TensorList::Concat(const PartialShape& hint,
                                             std::span<const int64_t> unset_lengths) const {
  PartialShape open = Merged(OfAnyLength(element_shape_), OfAnyLength(hint));
  for (const Tensor& item : items_) {
    if (item.valid()) open = Merged(open, OfAnyLength({item.shape()}));
  }
  if (open.dims) open.dims->front() = 0;
  Dims shape = Known(open);

  // The first part gives the shape when there is no other.
  std::vector<Tensor> parts = {Tensor(dtype_, shape)};
  std::vector<int64_t> lengths;
  for (int64_t i = 0; i < size(); ++i) {
    if (!items_[i].valid() && i < std::ssize(unset_lengths)) {
      shape[0] = unset_lengths[i];
      parts.emplace_back(dtype_, shape);
    } else {
      parts.push_back(Get(i, hint));
    }
    lengths.push_back(parts.back().dim(0));
  }
  return {Concatenate(parts, 0), Tensor::Vector(lengths)};
}

Dims TensorList::SettledShape(const PartialShape& hint) const {
  PartialShape shape = Merged(element_shape_, hint);
  if (shape.fully_known()) return Known(shape);
  for (const Tensor& item : items_) {
    if (item.valid()) shape = Merged(shape, {item.shape()});
  }
  return Known(shape);
}

}  // namespace weir::kernels
