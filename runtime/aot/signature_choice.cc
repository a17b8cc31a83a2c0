#include "runtime/aot/signature_choice.h"

#include <algorithm>
#include <string>

#include "runtime/aot/c_tensors.h"

namespace weir::aot {
namespace {

std::span<const weir_tensor> InputsOf(const weir_signature& signature) {
  return {signature.inputs.tensors, signature.inputs.count};
}

std::span<const int64_t> ShapeOf(const weir_tensor& input) {
  return {input.shape, static_cast<size_t>(input.rank)};
}

std::string_view PlainName(std::string_view name) {
  return name.ends_with(":0") ? name.substr(0, name.size() - 2) : name;
}

// "'x' (float32[?,784]), 'y' (int32[])".
std::string ListOf(std::span<const weir_tensor> inputs) {
  std::string text;
  for (const weir_tensor& input : inputs) {
    text += StrCat(text.empty() ? "'" : ", '", input.name, "' (", static_cast<DType>(input.dtype),
                   ShapeOf(input), ")");
  }
  return text.empty() ? "no inputs" : text;
}

// An input without a name is the one at its position in `listed`.
std::vector<Tensor> Arrange(std::span<const weir_tensor> wanted,
                            std::span<const weir_tensor> listed,
                            std::span<const weir_tensor> given) {
  if (given.size() != wanted.size()) {
    Fail("got ", given.size(), " inputs, but the library takes ", ListOf(wanted));
  }
  std::vector<Tensor> arranged(wanted.size());
  for (size_t index = 0; index < given.size(); ++index) {
    const weir_tensor& input = given[index];
    const char* name = input.name != nullptr ? input.name : listed[index].name;
    const auto is_named = [&](const weir_tensor& candidate) {
      return PlainName(candidate.name) == PlainName(name);
    };
    const size_t position =
        is_named(wanted[index]) ? index : std::ranges::find_if(wanted, is_named) - wanted.begin();
    if (position == wanted.size()) {
      Fail("there is no input '", name, "'; the library takes ", ListOf(wanted));
    }
    Require(!arranged[position].valid(), "input '", wanted[position].name, "' is given twice");
    try {
      arranged[position] = FromC(input);
    } catch (const Failure& failure) {
      Throw(failure.status().WithContext(StrCat("input '", wanted[position].name, "'")));
    }
  }
  return arranged;
}

bool Admits(const weir_tensor& input, const Tensor& tensor) {
  const auto admits = [](int64_t declared, int64_t size) {
    return declared < 0 || declared == size;
  };
  return input.dtype == static_cast<int32_t>(tensor.dtype()) &&
         std::ranges::equal(ShapeOf(input), tensor.shape(), admits);
}

}  // namespace

SignatureChoice ChooseSignature(std::span<const weir_signature> signatures, std::string_view name,
                                std::span<const weir_tensor> inputs) {
  if (name.empty()) name = signatures.front().name;

  SignatureChoice choice;
  // The header's positions are those of the first variant, and later ones may have another order.
  const weir_signature* first = nullptr;
  for (const weir_signature& signature : signatures) {
    if (signature.name != name) continue;
    if (first == nullptr) first = &signature;
    choice = {static_cast<size_t>(&signature - signatures.data()),
              Arrange(InputsOf(signature), InputsOf(*first), inputs)};
    if (std::ranges::equal(InputsOf(signature), choice.inputs, Admits)) return choice;
  }

  std::string expected;
  std::string names;
  for (const weir_signature& signature : signatures) {
    if (signature.name == name) {
      expected += StrCat(expected.empty() ? "" : "; or ", ListOf(InputsOf(signature)));
    }
    const std::string quoted = StrCat(" '", signature.name, "'");
    if (names.find(quoted) == std::string::npos) names += quoted;
  }
  Require(!expected.empty(), "there is no signature '", name, "'; the library has", names);
  Fail("got ", StrJoin(choice.inputs, ", "), ", but the library takes ", expected);
}

}  // namespace weir::aot
