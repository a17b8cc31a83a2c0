#include "runtime/api/inputs.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/formats/suggestion.h"
#include "runtime/core/attributes.h"
#include "runtime/core/status.h"

namespace weir {
namespace {

// "float32[?,784]".
std::string TypeOf(const TensorDescription& input) {
  return input.shape ? StrCat(input.dtype, *input.shape) : StrCat(input.dtype, " of any shape");
}

std::string ListOf(std::span<const TensorDescription> inputs) {
  std::vector<std::string> entries;
  for (const TensorDescription& input : inputs) {
    entries.push_back(StrCat("'", input.name, "' (", TypeOf(input), ")"));
  }
  return entries.empty() ? "no inputs" : StrJoin(entries, ", ");
}

std::string_view WithoutFirstOutput(std::string_view name) {
  if (name.ends_with(":0")) name.remove_suffix(2);
  return name;
}

bool Fits(const Tensor& tensor, const TensorDescription& input) {
  const auto admits = [](int64_t declared, int64_t size) {
    return declared == PartialShape::kUnknown || declared == size;
  };
  return tensor.dtype() == input.dtype &&
         (!input.shape || std::ranges::equal(*input.shape, tensor.shape(), admits));
}

}  // namespace

std::vector<Tensor> ArrangeInputs(std::span<const TensorDescription> inputs,
                                  std::span<const std::pair<std::string, Tensor>> given) {
  std::unordered_map<std::string_view, size_t> positions;
  for (size_t index = 0; index < inputs.size(); ++index) {
    positions.emplace(WithoutFirstOutput(inputs[index].name), index);
  }

  std::vector<Tensor> arranged(inputs.size());
  for (const auto& [name, tensor] : given) {
    const auto position = positions.find(WithoutFirstOutput(name));
    if (position == positions.end()) {
      std::vector<std::string> names;
      for (const TensorDescription& input : inputs) names.push_back(input.name);
      Fail("there is no input '", name, "'; the model takes ", ListOf(inputs),
           DidYouMean(name, names));
    }
    Require(!arranged[position->second].valid(), "input '", name, "' is given twice");
    arranged[position->second] = tensor;
  }
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (arranged[index].valid()) continue;
    Fail("input '", inputs[index].name, "' is missing; the model takes ", ListOf(inputs));
  }
  return arranged;
}

void CheckInputs(std::span<const TensorDescription> inputs, std::span<const Tensor> given) {
  if (given.size() != inputs.size()) {
    Fail("got ", given.size(), " inputs, but the model takes ", ListOf(inputs));
  }
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (Fits(given[index], inputs[index])) continue;
    Fail("input '", inputs[index].name, "' should be ", TypeOf(inputs[index]), ", not ",
         given[index]);
  }
}

}  // namespace weir
