// Reads the little-endian fields of a binary file, never past its end.

#ifndef WEIR_COMPILER_FORMATS_FILES_BYTE_CURSOR_H_
#define WEIR_COMPILER_FORMATS_FILES_BYTE_CURSOR_H_

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "runtime/core/status.h"

namespace weir::formats {

static_assert(std::endian::native == std::endian::little);

// Every method throws a Failure if too few bytes are left.
class ByteCursor {
 public:
  explicit ByteCursor(std::string_view bytes, uint64_t start = 0) : rest_(bytes) { Take(start); }

  std::string_view Take(uint64_t count) {
    Require(count <= rest_.size(), "it is cut short or damaged");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <typename Integer>
  Integer Fixed() {
    Integer value;
    const std::string_view bytes = Take(sizeof(value));
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  // Seven bits a byte, least significant first.
  uint64_t Varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = Fixed<uint8_t>();
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    Fail("it is damaged: a number is too long");
  }

  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_BYTE_CURSOR_H_
