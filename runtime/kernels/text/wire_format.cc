#include "runtime/kernels/text/wire_format.h"

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "runtime/core/status.h"

namespace weir::kernels {
namespace {

// A tag is a field's number followed by these bits for its type.
constexpr int kTypeBits = 3;

// Each byte of a varint has these bits of the value, and one that says whether more follow.
constexpr int kVarintBits = 7;
constexpr uint64_t kMore = 1 << kVarintBits;

void AppendVarint(uint64_t value, std::string& bytes) {
  for (; value >= kMore; value >>= kVarintBits) bytes += static_cast<char>(value | kMore);
  bytes += static_cast<char>(value);
}

void AppendTag(uint64_t number, WireType type, std::string& message) {
  AppendVarint(number << kTypeBits | static_cast<uint64_t>(type), message);
}

}  // namespace

void RequireWellFormed(bool condition) {
  Require(condition, "the record is not a well-formed protocol buffer");
}

uint64_t TakeVarint(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0;; shift += kVarintBits) {
    RequireWellFormed(shift < std::numeric_limits<uint64_t>::digits && !bytes.empty());
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= byte % kMore << shift;
    if (byte < kMore) return value;
  }
}

WireField TakeField(std::string_view& message) {
  const uint64_t tag = TakeVarint(message);
  const auto type = static_cast<WireType>(tag % (1 << kTypeBits));
  uint64_t size = 0;
  if (type == WireType::kDelimited) {
    size = TakeVarint(message);
  } else if (type == WireType::kVarint) {
    std::string_view rest = message;
    TakeVarint(rest);
    size = message.size() - rest.size();
  } else {
    RequireWellFormed(type == WireType::kFixed32 || type == WireType::kFixed64);
    size = type == WireType::kFixed32 ? sizeof(uint32_t) : sizeof(uint64_t);
  }
  RequireWellFormed(size <= message.size());
  const WireField field = {tag >> kTypeBits, type, message.substr(0, size)};
  message.remove_prefix(size);
  return field;
}

std::vector<int64_t> ReadNumbers(std::string_view message, uint64_t number) {
  std::vector<int64_t> values;
  while (!message.empty()) {
    WireField field = TakeField(message);
    while (field.number == number && !field.bytes.empty()) {
      values.push_back(static_cast<int64_t>(TakeVarint(field.bytes)));
    }
  }
  return values;
}

void AppendVarintField(uint64_t number, uint64_t value, std::string& message) {
  AppendTag(number, WireType::kVarint, message);
  AppendVarint(value, message);
}

void AppendDelimitedField(uint64_t number, std::string_view bytes, std::string& message) {
  AppendTag(number, WireType::kDelimited, message);
  AppendVarint(bytes.size(), message);
  message += bytes;
}

void AppendPackedField(uint64_t number, std::span<const int64_t> values, std::string& message) {
  std::string packed;
  for (const int64_t value : values) AppendVarint(value, packed);
  if (!values.empty()) AppendDelimitedField(number, packed, message);
}

}  // namespace weir::kernels
