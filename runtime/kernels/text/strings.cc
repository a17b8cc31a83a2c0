#include "runtime/kernels/text/strings.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/dims.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/text/code_points.h"
#include "runtime/kernels/text/each_string.h"
#include "runtime/kernels/text/letter_case.h"
#include "runtime/kernels/text/parse_number.h"

namespace weir::kernels {
namespace {

bool CountsCharacters(const KernelNode& node) {
  return node.attributes.Get<std::string>("unit") == "UTF8_CHAR";
}

int64_t CountCharacters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return !IsUtf8Continuation(c); });
}

// The offset `count` characters on from `offset`, or the end.
size_t SkipCharacters(std::string_view text, size_t offset, int64_t count) {
  for (; count > 0 && offset < text.size(); --count) {
    ++offset;
    while (offset < text.size() && IsUtf8Continuation(text[offset])) ++offset;
  }
  return offset;
}

// A negative length takes all the remaining bytes, but no characters.
std::string_view Substring(std::string_view text, int64_t position, int64_t length,
                           bool characters) {
  const int64_t size = characters ? CountCharacters(text) : std::ssize(text);
  Require(position >= -size && position <= size, "position ", position, " is outside '", text, "'");
  if (position < 0) position += size;
  if (!characters) return text.substr(position, length);
  const size_t begin = SkipCharacters(text, 0, position);
  return text.substr(begin, SkipCharacters(text, begin, length) - begin);
}

void Substr(KernelContext& context, bool characters) {
  Require(context.input(1).shape() == context.input(2).shape(),
          "the shapes of 'pos' and 'len' differ");
  const Dims shape = BroadcastDims(context.input(0).shape(), context.input(1).shape());
  const Indices positions(Broadcast(context.input(1), shape));
  const Indices lengths(Broadcast(context.input(2), shape));
  int64_t i = -1;
  context.SetOutput(0, MapStrings(Broadcast(context.input(0), shape), [&](const std::string& text) {
                      ++i;
                      return std::string(Substring(text, positions[i], lengths[i], characters));
                    }));
}

std::string ChangeAsciiCase(std::string text, bool upper) {
  const char from = upper ? 'a' : 'A';
  const char to = upper ? 'A' : 'a';
  for (char& c : text) {
    if (c >= from && c <= from + ('z' - 'a')) c = static_cast<char>(c - from + to);
  }
  return text;
}

std::string ChangeUnicodeCase(std::string_view text, bool upper) {
  // TensorFlow hands the text to ICU as a C string.
  text = text.substr(0, text.find('\0'));
  const bool is_ascii =
      std::all_of(text.begin(), text.end(), [](char c) { return (c & 0x80) == 0; });
  if (is_ascii) return ChangeAsciiCase(std::string(text), upper);
  return upper ? ToUpperCase(text) : ToLowerCase(text);
}

Tensor Compare(const Tensor& a, const Tensor& b, bool wanted) {
  const Dims shape = BroadcastDims(a.shape(), b.shape());
  const Tensor others = b.size() == 1 ? b : Broadcast(b, shape);
  const std::string* other = others.values<std::string>().data();
  const int64_t step = others.size() == 1 ? 0 : 1;
  return MapStrings(Broadcast(a, shape), [&](const std::string& text) {
    return (text == *std::exchange(other, other + step)) == wanted;
  });
}

}  // namespace

Kernel MakeStringLength(const KernelNode& node) {
  return EachString([characters = CountsCharacters(node)](const std::string& text) {
    return static_cast<int32_t>(characters ? CountCharacters(text) : std::ssize(text));
  });
}

Kernel MakeStringStrip(const KernelNode& /*node*/) {
  return EachString([](const std::string& text) { return std::string(StripAsciiSpace(text)); });
}

Kernel MakeSubstr(const KernelNode& node) {
  return [characters = CountsCharacters(node)](KernelContext& context) {
    Substr(context, characters);
  };
}

Kernel MakeStringCase(const KernelNode& node) {
  const auto& encoding = node.attributes.Get<std::string>("encoding");
  Require(encoding.empty() || encoding == "utf-8", "'encoding' must be '' or 'utf-8', but is '",
          encoding, "'");
  return EachString(
      [ascii = encoding.empty(), upper = node.op == "StringUpper"](const std::string& text) {
        return ascii ? ChangeAsciiCase(text, upper) : ChangeUnicodeCase(text, upper);
      });
}

Kernel MakeStringEqual(const KernelNode& node) {
  return [wanted = node.op == "Equal",
          strict = node.attributes.Get<bool>("incompatible_shape_error")](KernelContext& context) {
    const Tensor& a = context.input(0);
    const Tensor& b = context.input(1);
    const bool compares = strict || TryBroadcastDims(a.shape(), b.shape());
    context.SetOutput(0, compares ? Compare(a, b, wanted) : Tensor::Scalar(!wanted));
  };
}

}  // namespace weir::kernels
