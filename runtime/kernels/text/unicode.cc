#include "runtime/kernels/text/unicode.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/sparse/row_splits.h"
#include "runtime/kernels/text/code_points.h"
#include "runtime/kernels/text/each_string.h"

namespace weir::kernels {
namespace {

// Case and punctuation do not matter in the name of an encoding.
Encoding EncodingNamed(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Encoding>, 9> kNames = {{
      {"utf8", Encoding::kUtf8},
      {"utf16be", Encoding::kUtf16Big},
      {"utf16le", Encoding::kUtf16Little},
      {"utf32be", Encoding::kUtf32Big},
      {"utf32le", Encoding::kUtf32Little},
      {"latin1", Encoding::kLatin1},
      {"iso88591", Encoding::kLatin1},
      {"ascii", Encoding::kAscii},
      {"usascii", Encoding::kAscii},
  }};
  std::string plain;
  for (const char c : name) {
    if (c != '-' && c != '_' && c != ' ')
      plain += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  for (const auto& [known, encoding] : kNames) {
    if (plain == known) return encoding;
  }
  Unsupported("the encoding '", name,
              "' is not supported; UTF-8, UTF-16-BE/LE, UTF-32-BE/LE, Latin-1 and ASCII are");
}

// What to do about a character that is not valid.
struct ErrorPolicy {
  explicit ErrorPolicy(const Attributes& attributes)
      : is_strict(attributes.Get<std::string>("errors") == "strict"),
        drops(attributes.Get<std::string>("errors") == "ignore") {
    const int64_t value = attributes.Get<int64_t>("replacement_char");
    Require(IsScalarValue(value), "'replacement_char' is not a character: ", value);
    replacement = static_cast<int32_t>(value);
  }

  bool is_strict;
  bool drops;
  int32_t replacement = 0;
};

class Decoder {
 public:
  explicit Decoder(const Attributes& attributes)
      : encoding_(EncodingNamed(attributes.Get<std::string>("input_encoding"))),
        policy_(attributes),
        replaces_controls_(attributes.Get<bool>("replace_control_characters")) {}

  // Calls emit(code point, offset of its first byte) for each character.
  template <typename Emit>
  void Decode(std::string_view text, const Emit& emit) const {
    for (size_t offset = 0; offset < text.size();) {
      const CodePoint next = DecodeCodePoint(text.substr(offset), encoding_);
      Require(next.value != kIllFormed || !policy_.is_strict, "the text is ill-formed at byte ",
              offset);
      if (next.value != kIllFormed && (!replaces_controls_ || next.value >= ' ')) {
        emit(next.value, offset);
      } else if (!policy_.drops) {
        emit(policy_.replacement, offset);
      }
      offset += next.size;
    }
  }

 private:
  Encoding encoding_;
  ErrorPolicy policy_;
  bool replaces_controls_;
};

bool IsNoncharacter(int32_t value) {
  return (value >= 0xfdd0 && value <= 0xfdef) || (value & 0xfffe) == 0xfffe;
}

void Encode(int32_t value, Encoding encoding, const ErrorPolicy& policy, std::string& text) {
  constexpr int32_t kReplacementCharacter = 0xfffd;
  constexpr int32_t kPlaneSize = 0x10000;
  if (IsScalarValue(value) && (!IsNoncharacter(value) || policy.drops))
    return AppendCodePoint(value, encoding, text);
  Require(!policy.is_strict, value, " is not a Unicode character");
  if (!policy.drops) return AppendCodePoint(policy.replacement, encoding, text);
  // Even when it ignores errors, TensorFlow marks the place of a surrogate.
  if (value >= 0 && value < kPlaneSize) AppendCodePoint(kReplacementCharacter, encoding, text);
}

}  // namespace

Kernel MakeUnicodeDecode(const KernelNode& node) {
  return [decoder = Decoder(node.attributes),
          dtype = node.attributes.Get<DType>("Tsplits")](KernelContext& context) {
    const bool wants_offsets = context.num_outputs() > 2;
    std::vector<int64_t> splits = {0};
    std::vector<int32_t> values;
    std::vector<int64_t> offsets;
    for (const std::string& text : context.input(0).values<std::string>()) {
      decoder.Decode(text, [&](int32_t value, size_t offset) {
        values.push_back(value);
        if (wants_offsets) offsets.push_back(static_cast<int64_t>(offset));
      });
      splits.push_back(std::ssize(values));
    }
    context.SetOutput(0, SplitsTensor(dtype, splits));
    context.SetOutput(1, Tensor::Vector(values));
    if (wants_offsets) context.SetOutput(2, Tensor::Vector(offsets));
  };
}

Kernel MakeUnicodeEncode(const KernelNode& node) {
  return [encoding = EncodingNamed(node.attributes.Get<std::string>("output_encoding")),
          policy = ErrorPolicy(node.attributes)](KernelContext& context) {
    const std::span<const int32_t> values =
        RequireRank(context.input(0), 1, "input_values").values<int32_t>();
    const Indices splits(RequireRank(context.input(1), 1, "input_splits"));
    RequireRowSplits(splits.values(), std::ssize(values));
    Tensor result(DType::kString, {splits.size() - 1});
    const std::span<std::string> texts = result.mutable_values<std::string>();
    for (int64_t row = 0; row < result.size(); ++row) {
      for (int64_t i = splits[row]; i < splits[row + 1]; ++i)
        Encode(values[i], encoding, policy, texts[row]);
    }
    context.SetOutput(0, std::move(result));
  };
}

Kernel MakeUnicodeTranscode(const KernelNode& node) {
  const Encoding encoding = EncodingNamed(node.attributes.Get<std::string>("output_encoding"));
  return EachString([encoding, decoder = Decoder(node.attributes)](const std::string& text) {
    std::string converted;
    decoder.Decode(text, [&](int32_t value, size_t /*offset*/) {
      AppendCodePoint(value, encoding, converted);
    });
    return converted;
  });
}

}  // namespace weir::kernels
