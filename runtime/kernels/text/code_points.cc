#include "runtime/kernels/text/code_points.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace weir::kernels {
namespace {

constexpr int32_t kFirstNonAscii = 0x80;
constexpr int32_t kHighSurrogates = 0xd800;
constexpr int32_t kLowSurrogates = 0xdc00;
constexpr int32_t kSurrogatesEnd = 0xe000;
constexpr int32_t kSupplementaryPlanes = 0x10000;
constexpr int32_t kLastCodePoint = 0x10ffff;

CodePoint DecodeUtf8(std::string_view bytes) {
  const int32_t lead = static_cast<uint8_t>(bytes[0]);
  if (lead < kFirstNonAscii) return {lead, 1};
  if (lead < 0xc2 || lead > 0xf4) return {kIllFormed, 1};

  // The second byte's range rules out overlong forms, surrogates and values
  // past the last code point.
  const size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  uint8_t lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  uint8_t highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  int32_t value = lead & (0x7f >> size);
  for (size_t i = 1; i < size; ++i) {
    if (i == bytes.size()) return {kIllFormed, i};
    const auto byte = static_cast<uint8_t>(bytes[i]);
    if (byte < lowest || byte > highest) return {kIllFormed, i};
    value = value << 6 | (byte & 0x3f);
    lowest = 0x80;
    highest = 0xbf;
  }
  return {value, size};
}

uint32_t ReadUnit(std::string_view unit, bool big_endian) {
  uint32_t value = 0;
  for (size_t i = 0; i < unit.size(); ++i) {
    value = value << 8 | static_cast<uint8_t>(unit[big_endian ? i : unit.size() - 1 - i]);
  }
  return value;
}

CodePoint DecodeUtf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() < 2) return {kIllFormed, 1};
  const auto high = static_cast<int32_t>(ReadUnit(bytes.substr(0, 2), big_endian));
  if (IsScalarValue(high)) return {high, 2};
  if (high >= kLowSurrogates) return {kIllFormed, 2};
  if (bytes.size() < 4) return {kIllFormed, bytes.size()};
  const auto low = static_cast<int32_t>(ReadUnit(bytes.substr(2, 2), big_endian));
  if (low < kLowSurrogates || low >= kSurrogatesEnd) return {kIllFormed, 2};
  return {kSupplementaryPlanes + ((high - kHighSurrogates) << 10) + (low - kLowSurrogates), 4};
}

CodePoint DecodeUtf32(std::string_view bytes, bool big_endian) {
  if (bytes.size() < 4) return {kIllFormed, bytes.size()};
  const uint32_t value = ReadUnit(bytes.substr(0, 4), big_endian);
  return {IsScalarValue(value) ? static_cast<int32_t>(value) : kIllFormed, 4};
}

void AppendBigEndian(int32_t unit, int size, std::string& bytes) {
  while (size-- > 0) bytes += static_cast<char>(unit >> (8 * size));
}

void AppendUtf8(int32_t value, std::string& bytes) {
  if (value < kFirstNonAscii) {
    bytes += static_cast<char>(value);
    return;
  }
  int trailing = value < 0x800 ? 1 : value < kSupplementaryPlanes ? 2 : 3;
  bytes += static_cast<char>(0xff80 >> trailing | value >> (6 * trailing));
  while (trailing-- > 0) {
    bytes += static_cast<char>(0x80 | (value >> (6 * trailing) & 0x3f));
  }
}

}  // namespace

CodePoint DecodeCodePoint(std::string_view bytes, Encoding encoding) {
  const int32_t byte = static_cast<uint8_t>(bytes[0]);
  switch (encoding) {
    case Encoding::kUtf8:
      return DecodeUtf8(bytes);
    case Encoding::kUtf16Big:
    case Encoding::kUtf16Little:
      return DecodeUtf16(bytes, encoding == Encoding::kUtf16Big);
    case Encoding::kUtf32Big:
    case Encoding::kUtf32Little:
      return DecodeUtf32(bytes, encoding == Encoding::kUtf32Big);
    case Encoding::kAscii:
      return {byte < kFirstNonAscii ? byte : kIllFormed, 1};
    case Encoding::kLatin1:
      break;
  }
  return {byte, 1};
}

bool IsScalarValue(int64_t value) {
  return (value >= 0 && value < kHighSurrogates) ||
         (value >= kSurrogatesEnd && value <= kLastCodePoint);
}

void AppendCodePoint(int32_t value, Encoding encoding, std::string& bytes) {
  if (encoding == Encoding::kUtf8) {
    AppendUtf8(value, bytes);
  } else if (encoding == Encoding::kUtf32Big) {
    AppendBigEndian(value, 4, bytes);
  } else if (value < kSupplementaryPlanes) {
    AppendBigEndian(value, 2, bytes);
  } else {
    const int32_t offset = value - kSupplementaryPlanes;
    AppendBigEndian(kHighSurrogates + (offset >> 10), 2, bytes);
    AppendBigEndian(kLowSurrogates + (offset & 0x3ff), 2, bytes);
  }
}

}  // namespace weir::kernels
