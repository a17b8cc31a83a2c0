#include "runtime/core/attributes.h"

#include <algorithm>

namespace weir {
namespace {

template <typename T>
constexpr bool kIsList = false;
template <typename T>
constexpr bool kIsList<std::vector<T>> = true;

bool IsEmptyList(const AttributeValue& value) {
  return std::visit(
      []<typename T>(const T& held) {
        if constexpr (kIsList<T>) return held.empty();
        return false;
      },
      value);
}

}  // namespace

bool PartialShape::fully_known() const {
  return dims && std::ranges::none_of(*dims, [](int64_t dim) { return dim < 0; });
}

bool PartialShape::Admits(const Dims& shape) const {
  return !dims || std::ranges::equal(*dims, shape, [](int64_t known, int64_t dim) {
    return known < 0 || known == dim;
  });
}

std::string ToString(const PartialShape& shape) { return shape.dims ? ToString(*shape.dims) : "*"; }

Attributes::Attributes() = default;
Attributes::Attributes(std::initializer_list<Map::value_type> values) : values_(values) {}
Attributes::Attributes(const Attributes&) = default;
Attributes::Attributes(Attributes&&) noexcept = default;
Attributes& Attributes::operator=(const Attributes&) = default;
Attributes& Attributes::operator=(Attributes&&) noexcept = default;
Attributes::~Attributes() = default;

void Attributes::Set(std::string_view name, AttributeValue value) {
  values_.insert_or_assign(std::string(name), std::move(value));
}

bool Attributes::Has(std::string_view name) const { return values_.contains(name); }

template <typename T>
const T& Attributes::Get(std::string_view name) const {
  auto found = values_.find(name);
  Require(found != values_.end(), "attribute '", name, "' is missing");
  if (const T* value = std::get_if<T>(&found->second)) return *value;
  if constexpr (kIsList<T>) {
    static const T empty;
    if (IsEmptyList(found->second)) return empty;
  }
  Fail("attribute '", name, "' has the wrong type");
}

template const bool& Attributes::Get(std::string_view) const;
template const std::vector<bool>& Attributes::Get(std::string_view) const;
template const int64_t& Attributes::Get(std::string_view) const;
template const std::vector<int64_t>& Attributes::Get(std::string_view) const;
template const float& Attributes::Get(std::string_view) const;
template const std::vector<float>& Attributes::Get(std::string_view) const;
template const std::string& Attributes::Get(std::string_view) const;
template const std::vector<std::string>& Attributes::Get(std::string_view) const;
template const DType& Attributes::Get(std::string_view) const;
template const std::vector<DType>& Attributes::Get(std::string_view) const;
template const PartialShape& Attributes::Get(std::string_view) const;
template const std::vector<PartialShape>& Attributes::Get(std::string_view) const;
template const Tensor& Attributes::Get(std::string_view) const;
template const std::vector<Tensor>& Attributes::Get(std::string_view) const;

}  // namespace weir
