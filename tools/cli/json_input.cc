#include "tools/cli/json_input.h"

#include <algorithm>
#include <optional>

#include "compiler/formats/files/text_file.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "runtime/api/array_conversion.h"

namespace weir::cli {
namespace {

using llvm::json::Value;
using Elements = std::vector<const Value*>;

constexpr int kDeepestNesting = 64;

// LLVM's parser recurses, so it must not see a file of nothing but brackets.
void RequireShallow(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (character == '"') in_string = !in_string;
    if (in_string) {
      if (character == '\\') ++at;
      continue;
    }
    if (character == '[' || character == '{') ++depth;
    if (character == ']' || character == '}') --depth;
    Require(depth <= kDeepestNesting, "the JSON nests more than ", kDeepestNesting, " deep");
  }
}

Value Parse(std::string_view text) {
  RequireShallow(text);
  llvm::Expected<Value> value = llvm::json::parse(formats::WithoutByteOrderMark(text));
  if (!value) Fail("malformed JSON at ", llvm::toString(value.takeError()));
  return std::move(*value);
}

std::string TextOf(const Value& value) { return llvm::formatv("{0}", value).str(); }

// Goes down through the arrays one level at a time.
Elements Flatten(const Value& root, Dims& shape) {
  Elements level = {&root};
  while (!level.empty() && level.front()->getAsArray() != nullptr) {
    const size_t length = level.front()->getAsArray()->size();
    Elements next;
    for (const Value* value : level) {
      const llvm::json::Array* array = value->getAsArray();
      Require(array != nullptr && array->size() == length, "the arrays at depth ", shape.size(),
              " should all have ", length, " elements");
      for (const Value& element : *array) next.push_back(&element);
    }
    shape.push_back(static_cast<int64_t>(length));
    level = std::move(next);
  }
  return level;
}

template <typename T, typename Read>
Tensor Gather(const Elements& elements, const Dims& shape, const char* expected, Read read) {
  constexpr size_t kLongestQuote = 40;
  Tensor tensor(kDTypeOf<T>, shape);
  T* next = tensor.mutable_values<T>().data();
  for (const Value* element : elements) {
    const auto value = (element->*read)();
    if (!value) Fail("expected ", expected, ", not ", TextOf(*element).substr(0, kLongestQuote));
    *next++ = T(*value);
  }
  return tensor;
}

}  // namespace

Tensor TensorFromJson(std::string_view text, DType wanted) {
  const Value root = Parse(text);
  Dims shape;
  const Elements elements = Flatten(root, shape);
  if (wanted == DType::kString) {
    return Gather<std::string>(elements, shape, "a string", &Value::getAsString);
  }
  if (wanted == DType::kBool) {
    return Gather<bool>(elements, shape, "true or false", &Value::getAsBoolean);
  }
  if (wanted == DType::kUInt64) {
    return Gather<uint64_t>(elements, shape, "a whole number", &Value::getAsUINT64);
  }
  if (IsFloat(wanted)) return Gather<double>(elements, shape, "a number", &Value::getAsNumber);

  Require(IsInteger(ComponentType(wanted)), "JSON cannot hold a tensor of ", wanted);
  const Tensor integers = Gather<int64_t>(elements, shape, "an integer", &Value::getAsInteger);
  return ConvertArray(integers, ComponentType(wanted));
}

std::vector<std::pair<std::string, std::string>> SplitJsonObject(std::string_view text) {
  const Value root = Parse(text);
  Require(root.getAsObject() != nullptr, "expected a JSON object, keyed by the inputs' names");
  std::vector<std::pair<std::string, std::string>> members;
  for (const auto& [key, value] : *root.getAsObject())
    members.emplace_back(key.str(), TextOf(value));
  std::ranges::sort(members);
  return members;
}

bool IsJson(std::string_view text) {
  return Capture([&] { Parse(text); }).ok();
}

}  // namespace weir::cli
