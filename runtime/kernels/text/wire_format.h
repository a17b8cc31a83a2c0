// The protocol buffer wire format, for kernels that cannot link the library. The functions that
// take from the front of some bytes throw Failure if those are malformed.

#ifndef WEIR_RUNTIME_KERNELS_TEXT_WIRE_FORMAT_H_
#define WEIR_RUNTIME_KERNELS_TEXT_WIRE_FORMAT_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weir::kernels {

enum class WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

struct WireField {
  uint64_t number;
  WireType type;
  // The value's bytes, without a length in front. Repeated numbers come packed into one field, or
  // one to a field: these read the same either way.
  std::string_view bytes;
};

void RequireWellFormed(bool condition);
uint64_t TakeVarint(std::string_view& bytes);
WireField TakeField(std::string_view& message);

// Calls `visit` with each string or message that has this field number.
template <typename Visit>
void ForEachDelimited(std::string_view message, uint64_t number, const Visit& visit) {
  while (!message.empty()) {
    const WireField field = TakeField(message);
    if (field.number == number && field.type == WireType::kDelimited) visit(field.bytes);
  }
}

// The integers that have this field number, packed or not.
std::vector<int64_t> ReadNumbers(std::string_view message, uint64_t number);

void AppendVarintField(uint64_t number, uint64_t value, std::string& message);
void AppendDelimitedField(uint64_t number, std::string_view bytes, std::string& message);

// Appends nothing if there are no values.
void AppendPackedField(uint64_t number, std::span<const int64_t> values, std::string& message);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_TEXT_WIRE_FORMAT_H_
