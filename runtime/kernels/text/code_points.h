// Reading and writing Unicode code points, one at a time.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_CODE_POINTS_H_
#define WEIR_RUNTIME_KERNELS_TEXT_CODE_POINTS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace weir::kernels {

enum class Encoding : uint8_t {
  kUtf8,
  kUtf16Big,
  kUtf16Little,
  kUtf32Big,
  kUtf32Little,
  kLatin1,
  kAscii,
};

// What DecodeCodePoint finds where the bytes are ill-formed.
inline constexpr int32_t kIllFormed = -1;

struct CodePoint {
  int32_t value;
  // The bytes that it takes: at least one. An ill-formed sequence takes the
  // longest prefix of a well-formed one, as the Unicode standard recommends.
  size_t size;
};

// The first code point of `bytes`, which must not be empty.
CodePoint DecodeCodePoint(std::string_view bytes, Encoding encoding);

// Whether `value` can be encoded: in range and not a surrogate.
bool IsScalarValue(int64_t value);

// Appends a scalar value in UTF-8, or in big-endian UTF-16 or UTF-32.
void AppendCodePoint(int32_t value, Encoding encoding, std::string& bytes);

inline bool IsUtf8Continuation(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_CODE_POINTS_H_
