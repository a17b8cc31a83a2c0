#include "compiler/ops/signature.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/core/status.h"

namespace weir::ops {
namespace {

using Kind = AttrDef::Kind;

// Keeps a corrupt count from exhausting memory.
constexpr int64_t kMaxListLength = int64_t{1} << 24;

std::optional<int64_t> KnownLength(const ArgDef& arg, const Attributes& attributes) {
  if (!arg.is_list()) {
    return 1;
  }
  if (attributes.Has(arg.count_attr)) {
    const int64_t count = attributes.Get<int64_t>(arg.count_attr);
    Require(count >= 0 && count <= kMaxListLength, "attribute '", arg.count_attr, "' cannot be ",
            count);
    return count;
  }
  if (attributes.Has(arg.type_list_attr)) {
    return std::ssize(attributes.Get<std::vector<DType>>(arg.type_list_attr));
  }
  return std::nullopt;
}

std::vector<ArgRange> Ranges(const std::vector<ArgDef>& args, const Attributes& attributes) {
  std::vector<ArgRange> ranges;
  int64_t first = 0;
  for (const ArgDef& arg : args) {
    const std::optional<int64_t> count = KnownLength(arg, attributes);
    Require(count.has_value(), "attribute '", arg.count_attr, arg.type_list_attr, "' is missing");
    ranges.push_back({first, *count});
    first += *count;
  }
  return ranges;
}

std::vector<DType> DTypes(const std::vector<ArgDef>& args, const Attributes& attributes) {
  const std::vector<ArgRange> ranges = Ranges(args, attributes);
  std::vector<DType> dtypes;
  for (size_t i = 0; i < args.size(); ++i) {
    if (!args[i].type_list_attr.empty()) {
      const auto& list = attributes.Get<std::vector<DType>>(args[i].type_list_attr);
      dtypes.insert(dtypes.end(), list.begin(), list.end());
    } else if (ranges[i].count > 0) {
      dtypes.insert(dtypes.end(), ranges[i].count,
                    args[i].dtype ? *args[i].dtype : attributes.Get<DType>(args[i].type_attr));
    }
  }
  return dtypes;
}

// The length of the lists that `attributes` leave open, which must all have one count attribute.
std::optional<int64_t> OpenLength(const std::vector<ArgDef>& args, int64_t total,
                                  const Attributes& attributes) {
  const ArgDef* open = nullptr;
  int64_t open_count = 0;
  for (const ArgDef& arg : args) {
    if (const std::optional<int64_t> length = KnownLength(arg, attributes)) {
      total -= *length;
      continue;
    }
    if (open != nullptr &&
        (open->count_attr != arg.count_attr || open->type_list_attr != arg.type_list_attr)) {
      return std::nullopt;
    }
    open = &arg;
    ++open_count;
  }
  return open_count == 0 ? 0 : std::max<int64_t>(total, 0) / open_count;
}

void DeriveFrom(const std::vector<ArgDef>& args, const std::vector<DType>& dtypes,
                Attributes& attributes) {
  const std::optional<int64_t> open_length = OpenLength(args, std::ssize(dtypes), attributes);
  if (!open_length) {
    return;
  }
  auto next = dtypes.begin();
  for (const ArgDef& arg : args) {
    const int64_t length = KnownLength(arg, attributes).value_or(*open_length);
    if (length > dtypes.end() - next) {
      return;
    }
    if (!arg.count_attr.empty()) {
      attributes.Set(arg.count_attr, length);
    }
    if (!arg.type_list_attr.empty() && !attributes.Has(arg.type_list_attr)) {
      attributes.Set(arg.type_list_attr, std::vector<DType>(next, next + length));
    }
    if (!arg.type_attr.empty() && length > 0 && !attributes.Has(arg.type_attr)) {
      attributes.Set(arg.type_attr, *next);
    }
    next += length;
  }
}

template <typename T>
void VerifyValues(const AttrDef& attr, const Attributes& attributes,
                  const std::vector<T>& allowed) {
  const std::vector<T> values = attr.is_list ? attributes.Get<std::vector<T>>(attr.name)
                                             : std::vector{attributes.Get<T>(attr.name)};
  for (const T& value : values) {
    if (std::ranges::find(allowed, value) == allowed.end()) {
      Fail("attribute '", attr.name, "' is ", value, ", but must be one of ",
           StrJoin(allowed, ", "));
    }
  }
}

void VerifyMinimum(const AttrDef& attr, const Attributes& attributes, int64_t minimum) {
  if (!attr.is_list) {
    const int64_t value = attributes.Get<int64_t>(attr.name);
    Require(value >= minimum, "attribute '", attr.name, "' is ", value, ", but must be at least ",
            minimum);
  } else if (attr.kind == Kind::kInt) {
    Require(std::ssize(attributes.Get<std::vector<int64_t>>(attr.name)) >= minimum, "attribute '",
            attr.name, "' must have at least ", minimum, " values");
  }
}

}  // namespace

const AttrDef* Signature::FindAttr(std::string_view name) const {
  const auto attr = std::ranges::find(attrs, name, &AttrDef::name);
  return attr == attrs.end() ? nullptr : &*attr;
}

bool Signature::IsDerived(std::string_view attr) const {
  const auto names_it = [&](const ArgDef& arg) {
    return arg.type_attr == attr || arg.type_list_attr == attr || arg.count_attr == attr;
  };
  return std::ranges::any_of(inputs, names_it) || std::ranges::any_of(outputs, names_it);
}

void Signature::AddDefaults(Attributes& attributes) const {
  for (const AttrDef& attr : attrs) {
    if (attr.default_value && !attributes.Has(attr.name)) {
      attributes.Set(attr.name, *attr.default_value);
    }
  }
}

void Signature::Derive(const std::vector<DType>& input_dtypes,
                       const std::vector<DType>& output_dtypes, Attributes& attributes) const {
  DeriveFromInputs(input_dtypes, attributes);
  DeriveFrom(outputs, output_dtypes, attributes);

  // The outputs may have settled the length of one of two lists of inputs.
  DeriveFromInputs(input_dtypes, attributes);
}

void Signature::DeriveFromInputs(const std::vector<DType>& input_dtypes,
                                 Attributes& attributes) const {
  DeriveFrom(inputs, input_dtypes, attributes);
}

void Signature::Verify(const Attributes& attributes) const {
  for (const AttrDef& attr : attrs) {
    if (!attributes.Has(attr.name)) {
      // The dtype of an empty list of tensors cannot be derived, and does not matter.
      Require(attr.kind == Kind::kType && IsDerived(attr.name), "attribute '", attr.name,
              "' is missing");
      continue;
    }
    if (!attr.allowed_dtypes.empty()) {
      VerifyValues(attr, attributes, attr.allowed_dtypes);
    }
    if (!attr.allowed_strings.empty()) {
      VerifyValues(attr, attributes, attr.allowed_strings);
    }
    if (attr.minimum) {
      VerifyMinimum(attr, attributes, *attr.minimum);
    }
  }
}

std::vector<ArgRange> Signature::InputRanges(const Attributes& attributes) const {
  return Ranges(inputs, attributes);
}
std::vector<ArgRange> Signature::OutputRanges(const Attributes& attributes) const {
  return Ranges(outputs, attributes);
}
std::vector<DType> Signature::InputDTypes(const Attributes& attributes) const {
  return DTypes(inputs, attributes);
}
std::vector<DType> Signature::OutputDTypes(const Attributes& attributes) const {
  return DTypes(outputs, attributes);
}

}  // namespace weir::ops
