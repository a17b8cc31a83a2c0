// A node's attributes as plain values, for lowerings and host kernels alike.

#ifndef WEIR_RUNTIME_CORE_ATTRIBUTES_H_
#define WEIR_RUNTIME_CORE_ATTRIBUTES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/core/tensor.h"

namespace weir {

// A shape that may be only partly known.
struct PartialShape {
  static constexpr int64_t kUnknown = -1;

  bool operator==(const PartialShape&) const = default;
  bool fully_known() const;
  bool Admits(const Dims& shape) const;

  // Absent if even the rank is unknown.
  std::optional<Dims> dims;
};

// "[?,3]", or "*" for an unknown rank.
std::string ToString(const PartialShape& shape);

// Functions are held as their names.
using AttributeValue =
    std::variant<bool, int64_t, float, std::string, DType, PartialShape, Tensor, std::vector<bool>,
                 std::vector<int64_t>, std::vector<float>, std::vector<std::string>,
                 std::vector<DType>, std::vector<PartialShape>, std::vector<Tensor>>;

class Attributes {
 public:
  using Map = std::map<std::string, AttributeValue, std::less<>>;

  // Defined out of line, since the variant is costly to instantiate.
  Attributes();
  Attributes(std::initializer_list<Map::value_type> values);
  Attributes(const Attributes&);
  Attributes(Attributes&&) noexcept;
  Attributes& operator=(const Attributes&);
  Attributes& operator=(Attributes&&) noexcept;
  ~Attributes();

  void Set(std::string_view name, AttributeValue value);
  bool Has(std::string_view name) const;

  // T is one of AttributeValue's types. Throws a Failure if the attribute is
  // missing or has another type; an empty list is a list of any type.
  template <typename T>
  const T& Get(std::string_view name) const;

  const Map& all() const { return values_; }

 private:
  Map values_;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_ATTRIBUTES_H_
