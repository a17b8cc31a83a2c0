// A dense, row-major array of values.

#ifndef WEIR_RUNTIME_CORE_TENSOR_H_
#define WEIR_RUNTIME_CORE_TENSOR_H_

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/float16.h"
#include "runtime/core/status.h"

namespace weir {

// What an element of a resource or variant tensor refers to: a variable, a table, a list.
class Object {
 public:
  virtual ~Object() = default;
};
using ObjectRef = std::shared_ptr<Object>;

template <typename T>
inline constexpr DType kDTypeOf = DType::kInvalid;
template <>
inline constexpr DType kDTypeOf<bool> = DType::kBool;
template <>
inline constexpr DType kDTypeOf<int8_t> = DType::kInt8;
template <>
inline constexpr DType kDTypeOf<int16_t> = DType::kInt16;
template <>
inline constexpr DType kDTypeOf<int32_t> = DType::kInt32;
template <>
inline constexpr DType kDTypeOf<int64_t> = DType::kInt64;
template <>
inline constexpr DType kDTypeOf<uint8_t> = DType::kUInt8;
template <>
inline constexpr DType kDTypeOf<uint16_t> = DType::kUInt16;
template <>
inline constexpr DType kDTypeOf<uint32_t> = DType::kUInt32;
template <>
inline constexpr DType kDTypeOf<uint64_t> = DType::kUInt64;
template <>
inline constexpr DType kDTypeOf<Float16> = DType::kFloat16;
template <>
inline constexpr DType kDTypeOf<BFloat16> = DType::kBFloat16;
template <>
inline constexpr DType kDTypeOf<float> = DType::kFloat32;
template <>
inline constexpr DType kDTypeOf<double> = DType::kFloat64;
template <>
inline constexpr DType kDTypeOf<std::complex<float>> = DType::kComplex64;
template <>
inline constexpr DType kDTypeOf<std::complex<double>> = DType::kComplex128;
template <>
inline constexpr DType kDTypeOf<std::string> = DType::kString;
template <>
inline constexpr DType kDTypeOf<ObjectRef> = DType::kVariant;

using Dims = std::vector<int64_t>;

// The product of `dims`. Throws if one is negative or the product overflows.
int64_t ElementCount(std::span<const int64_t> dims);

// Copies share their elements, so a tensor is written only by whoever made it,
// before anyone else sees it. Strings are std::string, resources and variants
// are ObjectRef, and a bool is a byte holding 0 or 1. Misuse throws a Failure.
class Tensor {
 public:
  // No tensor: its dtype is kInvalid.
  Tensor() = default;

  // Zeros, empty strings or null objects.
  Tensor(DType dtype, Dims shape);

  // As above, but numbers start with arbitrary values.
  static Tensor Uninitialized(DType dtype, Dims shape);

  // Plain data that `owner` keeps alive. It is copied only if it is not aligned
  // for its element type.
  static Tensor View(DType dtype, Dims shape, const void* data, std::shared_ptr<const void> owner);

  template <typename T>
  static Tensor Of(Dims shape, const std::vector<T>& values) {
    Tensor tensor = Uninitialized(kDTypeOf<T>, std::move(shape));
    Require(tensor.size() == std::ssize(values), "wrong number of values for ", tensor);
    std::copy(values.begin(), values.end(), tensor.mutable_values<T>().begin());
    return tensor;
  }

  template <typename T>
  static Tensor Vector(const std::vector<T>& values) {
    return Of<T>({std::ssize(values)}, values);
  }

  template <typename T>
  static Tensor Scalar(T value) {
    Tensor tensor = Uninitialized(kDTypeOf<T>, {});
    tensor.mutable_values<T>()[0] = std::move(value);
    return tensor;
  }

  // Converts each value to `dtype`, which may be any numeric type or bool.
  static Tensor FromIntegers(DType dtype, Dims shape, std::span<const int64_t> values);
  static Tensor FromDoubles(DType dtype, Dims shape, std::span<const double> values);

  bool valid() const { return dtype_ != DType::kInvalid; }
  DType dtype() const { return dtype_; }
  const Dims& shape() const { return shape_; }
  int rank() const { return static_cast<int>(shape_.size()); }
  int64_t dim(int axis) const;
  int64_t size() const { return size_; }

  // The bytes of plain data.
  int64_t byte_size() const { return size_ * SizeOf(dtype_); }
  const std::byte* data() const { return data_.get(); }
  std::byte* mutable_data() { return data_.get(); }

  // T is the element type; a quantised tensor is read as its integers.
  template <typename T>
  std::span<const T> values() const {
    RequireElementType(kDTypeOf<T>);
    return {reinterpret_cast<const T*>(data()), static_cast<size_t>(size_)};
  }

  template <typename T>
  std::span<T> mutable_values() {
    RequireElementType(kDTypeOf<T>);
    return {reinterpret_cast<T*>(mutable_data()), static_cast<size_t>(size_)};
  }

  // The only element.
  template <typename T>
  const T& scalar() const {
    Require(size_ == 1, "expected a scalar, not ", *this);
    return values<T>()[0];
  }

  // The values of any integer or bool tensor, or for doubles any real one.
  std::vector<int64_t> ToIntegers() const;
  std::vector<double> ToDoubles() const;

  // These share the elements.
  Tensor Reshaped(Dims shape) const;
  Tensor Reinterpreted(DType dtype, Dims shape) const;
  Tensor Rows(int64_t begin, int64_t end) const;

  Tensor Clone() const;

  // Copies `count` elements, of any dtype, from `source` into this tensor.
  void CopyElements(int64_t to, const Tensor& source, int64_t from, int64_t count);

  // Whether nothing else refers to the elements, so that they may be changed.
  bool exclusive() const { return owned_ && data_.use_count() == 1; }

  // Same dtype, shape and bits.
  bool IdenticalTo(const Tensor& other) const;

 private:
  void RequireElementType(DType wanted) const;

  DType dtype_ = DType::kInvalid;
  bool owned_ = false;
  int64_t size_ = 0;
  Dims shape_;
  std::shared_ptr<std::byte> data_;
};

// "float32[2,3]".
std::string ToString(const Tensor& tensor);

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_TENSOR_H_
