#include "compiler/ops/tensor_facts.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/core/max_rank.h"
#include "runtime/core/status.h"

namespace weir::ops {

InferredShape::InferredShape(std::vector<int64_t> dims) : ranked_(true), dims_(std::move(dims)) {
  for (int64_t& dim : dims_) {
    dim = std::max(dim, kUnknown);
  }
}

InferredShape::InferredShape(const PartialShape& attribute)
    : InferredShape(attribute.dims ? InferredShape(*attribute.dims) : InferredShape()) {}

InferredShape InferredShape::OfRank(int64_t rank) {
  return rank < 0 || rank > kMaxRank ? InferredShape()
                                     : InferredShape(std::vector<int64_t>(rank, kUnknown));
}

bool InferredShape::is_static() const {
  return ranked_ && std::ranges::find(dims_, kUnknown) == dims_.end();
}

int64_t InferredShape::dim(int64_t axis) const {
  const int64_t count = std::ssize(dims_);
  if (axis < -count || axis >= count) {
    return kUnknown;
  }
  return dims_[axis < 0 ? axis + count : axis];
}

int64_t InferredShape::elements() const {
  int64_t product = 1;
  for (const int64_t dim : dims_) {
    if (__builtin_mul_overflow(product, dim, &product)) {
      return kUnknown;
    }
  }
  return is_static() ? product : kUnknown;
}

InferredShape InferredShape::First(int64_t count) const {
  if (!ranked_ || count < -rank() || count > rank()) {
    return {};
  }
  return std::vector<int64_t>(dims_.begin(), (count < 0 ? dims_.end() : dims_.begin()) + count);
}

InferredShape InferredShape::From(int64_t begin) const {
  if (!ranked_ || begin < -rank() || begin > rank()) {
    return {};
  }
  return std::vector<int64_t>((begin < 0 ? dims_.end() : dims_.begin()) + begin, dims_.end());
}

bool InferredShape::Admits(const std::vector<int64_t>& dims) const {
  return Intersect(*this, dims).has_value();
}

InferredShape Join(const InferredShape& a, const InferredShape& b) {
  if (!a.is_ranked() || !b.is_ranked()) {
    return {};
  }
  std::vector<int64_t> dims = a.dims();
  dims.insert(dims.end(), b.dims().begin(), b.dims().end());
  return dims;
}

std::optional<InferredShape> Intersect(const InferredShape& a, const InferredShape& b) {
  if (!a.is_ranked() || !b.is_ranked()) {
    return a.is_ranked() ? a : b;
  }
  if (a.rank() != b.rank()) {
    return std::nullopt;
  }
  std::vector<int64_t> dims;
  for (int64_t axis = 0; axis < a.rank(); ++axis) {
    if (a.dim(axis) != b.dim(axis) && std::min(a.dim(axis), b.dim(axis)) != kUnknown) {
      return std::nullopt;
    }
    dims.push_back(std::max(a.dim(axis), b.dim(axis)));
  }
  return dims;
}

InferredShape Unite(const InferredShape& a, const InferredShape& b) {
  if (!a.is_ranked() || a.rank() != b.rank()) {
    return {};
  }
  std::vector<int64_t> dims;
  for (int64_t axis = 0; axis < a.rank(); ++axis) {
    dims.push_back(a.dim(axis) == b.dim(axis) ? a.dim(axis) : kUnknown);
  }
  return dims;
}

bool TensorFacts::may_have_contents() const {
  const int64_t count = shape.elements();
  return (dtype == DType::kInt32 || dtype == DType::kInt64 || dtype == DType::kBool) &&
         count != kUnknown && count <= kMaxTrackedElements;
}

TensorFacts Unite(const TensorFacts& a, const TensorFacts& b) {
  TensorFacts united{.dtype = a.dtype, .shape = Unite(a.shape, b.shape)};
  if (a.handle && b.handle && a.handle->dtype == b.handle->dtype) {
    united.handle = {.dtype = a.handle->dtype, .shape = Unite(a.handle->shape, b.handle->shape)};
  }
  if (a.contents && b.contents && a.shape == b.shape) {
    auto& contents = united.contents.emplace();
    for (size_t i = 0; i < a.contents->size(); ++i) {
      contents.push_back((*a.contents)[i] == (*b.contents)[i] ? (*a.contents)[i] : std::nullopt);
    }
  }
  return united;
}

std::vector<TensorFacts> Unite(const std::vector<TensorFacts>& a,
                               const std::vector<TensorFacts>& b) {
  std::vector<TensorFacts> united;
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    united.push_back(Unite(a[i], b[i]));
  }
  return united;
}

TensorFacts FactsOf(const Tensor& tensor) {
  TensorFacts facts{.dtype = tensor.dtype(), .shape = tensor.shape()};
  if (facts.may_have_contents()) {
    const std::vector<int64_t> values = tensor.ToIntegers();
    facts.contents.emplace(values.begin(), values.end());
  }
  return facts;
}

}  // namespace weir::ops
