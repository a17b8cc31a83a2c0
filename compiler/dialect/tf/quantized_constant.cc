#include "compiler/dialect/tf/quantized_constant.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace weir::tf {
namespace {

using llvm::StringRef;

constexpr StringRef kContentField = "tensor_content: \"";
constexpr StringRef kValueField = "int_val: ";
constexpr int kOctalDigits = 3;
constexpr int64_t kMostPaddingBytes = int64_t{64} << 20;

// Takes from `text` one character of a C string.
char TakeCharacter(StringRef& text) {
  if (!text.consume_front("\\")) {
    const char plain = text.front();
    text = text.drop_front();
    return plain;
  }
  Require(!text.empty(), "a constant's content ends in a backslash");

  unsigned code = 0;
  if (!text.take_front(kOctalDigits).getAsInteger(8, code)) {
    text = text.substr(kOctalDigits);
    return static_cast<char>(code);
  }
  const char letter = text.front();
  text = text.drop_front();
  const size_t control = StringRef("nrt").find(letter);
  return control == StringRef::npos ? letter : "\n\r\t"[control];
}

Tensor ParseContent(StringRef text, DType dtype, const Dims& shape) {
  std::string bytes;
  while (!text.empty() && text.front() != '"') bytes += TakeCharacter(text);
  Require(std::ssize(bytes) % SizeOf(dtype) == 0 &&
              std::ssize(bytes) / SizeOf(dtype) == ElementCount(shape),
          "a constant's content does not fit its shape");

  Tensor tensor = Tensor::Uninitialized(dtype, shape);
  if (!bytes.empty()) std::memcpy(tensor.mutable_data(), bytes.data(), bytes.size());
  return tensor;
}

// A short list is padded with its last value.
Tensor ParseValues(StringRef text, DType dtype, const Dims& shape) {
  std::vector<int64_t> values;
  while (!(text = text.split(kValueField).second).empty()) {
    Require(!text.consumeInteger(10, values.emplace_back()), "a constant has a malformed value");
  }
  Require(std::ssize(values) <= ElementCount(shape), "a constant has too many values");
  Require(ElementCount(shape) - std::ssize(values) <= kMostPaddingBytes / SizeOf(dtype),
          "a constant of shape ", shape, " lists only ", values.size(),
          " values, and is too large to pad out");
  values.resize(ElementCount(shape), values.empty() ? 0 : values.back());
  return Tensor::FromIntegers(ComponentType(dtype), shape, values).Reinterpreted(dtype, shape);
}

}  // namespace

std::string PrintQuantizedConstant(const Tensor& tensor) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "tftensor$dtype: DT_" << StringRef(ToString(tensor.dtype())).upper() << " tensor_shape {";
  for (const int64_t size : tensor.shape()) out << " dim { size: " << size << " }";
  out << " } " << kContentField;
  out.write_escaped(StringRef(reinterpret_cast<const char*>(tensor.data()), tensor.byte_size()));
  out << '"';
  return text;
}

Tensor ParseQuantizedConstant(StringRef text, DType dtype, const Dims& shape) {
  if (!text.contains(kContentField)) return ParseValues(text, dtype, shape);
  return ParseContent(text.split(kContentField).second, dtype, shape);
}

}  // namespace weir::tf
