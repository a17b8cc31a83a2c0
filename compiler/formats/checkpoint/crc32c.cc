#include "compiler/formats/checkpoint/crc32c.h"

#include <array>
#include <bit>
#include <cstring>

namespace weir::formats {
namespace {

constexpr std::array<uint32_t, 256> kRemainders = [] {
  constexpr uint32_t kReversedPolynomial = 0x82f63b78;
  std::array<uint32_t, 256> remainders{};
  for (uint32_t byte = 0; byte < remainders.size(); ++byte) {
    uint32_t remainder = byte;
    for (int bit = 0; bit < 8; ++bit) {
      remainder = (remainder >> 1) ^ ((remainder & 1) != 0 ? kReversedPolynomial : 0);
    }
    remainders[byte] = remainder;
  }
  return remainders;
}();

#ifdef __x86_64__
[[gnu::target("sse4.2")]] uint32_t Sse42Crc32c(std::string_view bytes, uint32_t crc) {
  uint64_t state = ~crc;
  for (uint64_t word = 0; bytes.size() >= sizeof(word); bytes.remove_prefix(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    state = __builtin_ia32_crc32di(state, word);
  }
  return PortableCrc32c(bytes, ~static_cast<uint32_t>(state));
}
#endif

}  // namespace

uint32_t Crc32c(std::string_view bytes, uint32_t crc) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("sse4.2")) return Sse42Crc32c(bytes, crc);
#endif
  return PortableCrc32c(bytes, crc);
}

uint32_t Crc32cOfLength(uint64_t length, uint32_t crc) {
  const size_t width = length >> 32 == 0 ? sizeof(uint32_t) : sizeof(uint64_t);
  return Crc32c({reinterpret_cast<const char*>(&length), width}, crc);
}

uint32_t PortableCrc32c(std::string_view bytes, uint32_t crc) {
  uint32_t state = ~crc;
  for (const uint8_t byte : bytes) state = (state >> 8) ^ kRemainders[(state ^ byte) & 0xff];
  return ~state;
}

uint32_t MaskCrc(uint32_t crc) {
  constexpr uint32_t kMaskDelta = 0xa282ead8;
  return std::rotr(crc, 15) + kMaskDelta;
}

}  // namespace weir::formats
