#include "runtime/core/float16.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace weir {
namespace {

constexpr uint16_t kSignBit = 0x8000;

uint16_t Narrow(double value, int mantissa_bits) {
  const int exponent_bits = 15 - mantissa_bits;
  const int least_exponent = 2 - (1 << (exponent_bits - 1));
  const int infinity = ((1 << exponent_bits) - 1) << mantissa_bits;
  const int sign = std::signbit(value) ? kSignBit : 0;
  if (std::isnan(value)) return sign | infinity | (1 << (mantissa_bits - 1));
  if (std::isinf(value)) return sign | infinity;
  if (value == 0) return sign;

  // A mantissa that rounds up carries into the exponent by itself.
  const int exponent = std::max(std::ilogb(value), least_exponent);
  const double mantissa = std::nearbyint(std::ldexp(std::abs(value), mantissa_bits - exponent));
  const int bits = ((exponent - least_exponent) << mantissa_bits) + static_cast<int>(mantissa);
  return sign | std::min(bits, infinity);
}

}  // namespace

Float16::Float16(double value) : bits(Narrow(value, 10)) {}

Float16::operator float() const {
  const uint32_t sign = static_cast<uint32_t>(bits & kSignBit) << 16;
  const uint32_t exponent = (bits >> 10) & 0x1f;
  const uint32_t mantissa = bits & 0x3ff;
  if (exponent == 0) {
    const float magnitude = static_cast<float>(mantissa) * 0x1p-24F;
    return sign ? -magnitude : magnitude;
  }
  const uint32_t widened = exponent == 0x1f ? 0xff : exponent + (127 - 15);
  return std::bit_cast<float>(sign | widened << 23 | mantissa << 13);
}

BFloat16::BFloat16(double value) : bits(Narrow(value, 7)) {}

BFloat16::operator float() const { return std::bit_cast<float>(static_cast<uint32_t>(bits) << 16); }

}  // namespace weir
