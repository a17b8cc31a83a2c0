#include "compiler/ops/op_def.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/status.h"

namespace weir::ops {
namespace {

void Append(std::string& list, std::string_view items) {
  if (!list.empty() && !items.empty()) {
    list += ", ";
  }
  list += items;
}

void MarkUses(std::string_view names, InputUse use, const std::vector<ArgDef>& inputs,
              std::vector<InputUse>& uses) {
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find_first_of(", "));
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    if (!name.empty()) {
      const auto input = std::ranges::find(inputs, name, &ArgDef::name);
      Require(input != inputs.end(), "there is no input '", name, "'");
      uses[input - inputs.begin()] = use;
    }
  }
}

}  // namespace

OpDef& OpDef::In(std::string_view declarations) {
  Append(inputs_, declarations);
  return *this;
}

OpDef& OpDef::Out(std::string_view declarations) {
  Append(outputs_, declarations);
  return *this;
}

OpDef& OpDef::Attr(std::string_view declarations) {
  Append(attrs_, declarations);
  return *this;
}

OpDef& OpDef::Stateful() {
  stateful_ = true;
  return *this;
}

OpDef& OpDef::ShapeLike(std::string_view inputs) {
  Append(shape_like_, inputs);
  return *this;
}

OpDef& OpDef::ShapeOnly(std::string_view inputs) {
  Append(shape_only_, inputs);
  return *this;
}

OpDef& OpDef::Ignores(std::string_view inputs) {
  Append(ignored_, inputs);
  return *this;
}

OpDef& OpDef::Shape(ShapeFn infer) {
  shape_fn_ = std::move(infer);
  return *this;
}

OpDef& OpDef::Lower(LowerFn lower) {
  lower_fn_ = std::move(lower);
  return *this;
}

OpDef& OpDef::LowerIf(LowerPredicate predicate) {
  lower_if_ = predicate;
  return *this;
}

OpDef& OpDef::Kernel(KernelSymbol kernel) {
  kernel_ = kernel;
  return *this;
}

OpDef& OpDef::MovesData() {
  moves_data_ = true;
  return *this;
}

OpDef& OpDef::LowersLists() {
  lowers_lists_ = true;
  return *this;
}

void OpDef::Parse() const {
  const Status status = Capture([&] {
    signature_ = Signature::Parse(inputs_, outputs_, attrs_);
    uses_.assign(signature_.inputs.size(), InputUse::kData);
    MarkUses(shape_like_, InputUse::kShapeLike, signature_.inputs, uses_);
    MarkUses(shape_only_, InputUse::kShapeOnly, signature_.inputs, uses_);
    MarkUses(ignored_, InputUse::kIgnored, signature_.inputs, uses_);
  });
  if (!status.ok()) {
    FailWith(StatusCode::kInternal, "the definition of ", name_, " is wrong: ", status.message());
  }
}

const Signature& OpDef::signature() const {
  std::call_once(parsed_, &OpDef::Parse, this);
  return signature_;
}

std::vector<InputUse> OpDef::InputUses(const Attributes& attributes) const {
  const std::vector<ArgRange> ranges = signature().InputRanges(attributes);
  std::vector<InputUse> uses;
  for (size_t i = 0; i < ranges.size(); ++i) {
    uses.insert(uses.end(), ranges[i].count, uses_[i]);
  }
  return uses;
}

bool OpDef::CanLower(const Attributes& attributes) const {
  if (!lower_fn_ || (lower_if_ != nullptr && !lower_if_(attributes))) {
    return false;
  }
  const auto has_lowered_form = [&](DType dtype) {
    return dtype == DType::kVariant ? lowers_lists_ : IsPlainData(dtype);
  };
  const std::vector<DType> inputs = signature().InputDTypes(attributes);
  const std::vector<InputUse> uses = InputUses(attributes);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (uses[i] != InputUse::kIgnored && !has_lowered_form(inputs[i])) {
      return false;
    }
  }
  return std::ranges::all_of(signature().OutputDTypes(attributes), has_lowered_form);
}

}  // namespace weir::ops
