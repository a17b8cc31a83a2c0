// A handle to a tensor in the program being built.

#ifndef WEIR_COMPILER_BUILDER_ARRAY_H_
#define WEIR_COMPILER_BUILDER_ARRAY_H_

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "compiler/builder/dim.h"
#include "compiler/builder/shape.h"
#include "runtime/core/dtype.h"

namespace weir::hlo {

class Builder;
struct ArrayRecord;

// An immutable value of known dtype and rank. It is as cheap to copy as a pointer, and valid for
// as long as its Builder. Using a default-constructed Array throws Failure.
class Array {
 public:
  Array() = default;
  explicit Array(const ArrayRecord* record) : record_(record) {}

  DType dtype() const;
  const Shape& shape() const;
  int64_t rank() const { return shape().rank(); }
  const Dim& dim(int64_t axis) const { return shape()[axis]; }  // Negative axes count from the end.
  Dim elements() const { return shape().elements(); }
  Builder& builder() const;

  // The type, such as "float32[2,3]", for messages.
  std::string ToString() const;

  bool is_null() const { return record_ == nullptr; }
  bool IsSameAs(Array other) const { return record_ == other.record_; }
  const ArrayRecord& record() const;

 private:
  const ArrayRecord* record_ = nullptr;
};

inline std::string ToString(Array array) { return array.ToString(); }

using Arrays = std::vector<Array>;

// An Array, or a number or Dim that takes the dtype of the Array it is combined with. It lets
// lowerings write `x * 0.5`, `Select(p, x, 0)` and `index < x.dim(0)`.
class Operand {
 public:
  using Content = std::variant<Array, int64_t, uint64_t, double, Dim>;

  // NOLINTBEGIN(google-explicit-constructor)
  Operand(Array array) : content_(array) {}
  Operand(Dim dim) : content_(std::move(dim)) {}
  Operand(double number) : content_(number) {}
  template <std::signed_integral Integer>
  Operand(Integer number) : content_(static_cast<int64_t>(number)) {}
  template <std::unsigned_integral Integer>
  Operand(Integer number) : content_(static_cast<uint64_t>(number)) {}
  // NOLINTEND(google-explicit-constructor)

  const Content& content() const { return content_; }

 private:
  Content content_;
};

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_ARRAY_H_
