#include "runtime/kernels/operands.h"

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir::kernels {
namespace {

const Tensor& RequireScalar(const Tensor& tensor, std::string_view name) {
  Require(tensor.size() == 1, "'", name, "' must be a scalar, but is ", tensor);
  return tensor;
}

}  // namespace

const Tensor& RequireRank(const Tensor& tensor, int rank, std::string_view name) {
  Require(tensor.rank() == rank, "'", name, "' must have rank ", rank, ", but is ", tensor);
  return tensor;
}

const Tensor& RequireMinRank(const Tensor& tensor, int rank, std::string_view name) {
  Require(tensor.rank() >= rank, "'", name, "' must have rank ", rank, " or more, but is ", tensor);
  return tensor;
}

int64_t ScalarInteger(const Tensor& tensor, std::string_view name) {
  RequireScalar(tensor, name);
  return tensor.dtype() == DType::kInt32 ? tensor.scalar<int32_t>() : tensor.ToIntegers()[0];
}

double ScalarFloat(const Tensor& tensor, std::string_view name) {
  return RequireScalar(tensor, name).ToDoubles()[0];
}

const std::string& ScalarString(const Tensor& tensor, std::string_view name) {
  return RequireScalar(tensor, name).scalar<std::string>();
}

int NormalizeAxis(int64_t axis, int rank) {
  Require(axis >= -rank && axis < rank, "axis ", axis, " is not in [", -rank, ", ", rank, ")");
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

Indices::Indices(const Tensor& tensor)
    : owner_(tensor.dtype() == DType::kInt64 ? tensor : Tensor::Vector(tensor.ToIntegers())),
      values_(owner_.values<int64_t>()) {}

}  // namespace weir::kernels
