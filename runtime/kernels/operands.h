// Checked access to a kernel's inputs. `name` is the input's, for the Failure that these throw.

#ifndef WEIR_RUNTIME_KERNELS_OPERANDS_H_
#define WEIR_RUNTIME_KERNELS_OPERANDS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace weir::kernels {

const Tensor& RequireRank(const Tensor& tensor, int rank, std::string_view name);
const Tensor& RequireMinRank(const Tensor& tensor, int rank, std::string_view name);

// The only element of a tensor of any integer type, any real type, or strings.
int64_t ScalarInteger(const Tensor& tensor, std::string_view name);
double ScalarFloat(const Tensor& tensor, std::string_view name);
const std::string& ScalarString(const Tensor& tensor, std::string_view name);

// An axis in [-rank, rank), as one in [0, rank).
int NormalizeAxis(int64_t axis, int rank);

inline int64_t RequireIndex(int64_t index, int64_t size, std::string_view name) {
  Require(index >= 0 && index < size, name, " holds ", index, ", which is not in [0, ", size, ")");
  return index;
}

// The elements of any integer tensor as int64_t, copied only if they are of another type.
class Indices {
 public:
  explicit Indices(const Tensor& tensor);

  int64_t size() const { return static_cast<int64_t>(values_.size()); }
  int64_t operator[](int64_t index) const { return values_[index]; }
  const int64_t* begin() const { return values_.data(); }
  const int64_t* end() const { return values_.data() + values_.size(); }
  std::span<const int64_t> values() const { return values_; }

 private:
  Tensor owner_;
  std::span<const int64_t> values_;
};

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_OPERANDS_H_
