// The two 16-bit floating-point formats, as storage. Arithmetic is done in float.

#ifndef WEIR_RUNTIME_CORE_FLOAT16_H_
#define WEIR_RUNTIME_CORE_FLOAT16_H_

#include <cstdint>

namespace weir {

// Both round to nearest, ties to even, and keep NaNs.
struct Float16 {
  Float16() = default;
  explicit Float16(double value);
  explicit operator float() const;

  uint16_t bits;
};

struct BFloat16 {
  BFloat16() = default;
  explicit BFloat16(double value);
  explicit operator float() const;

  uint16_t bits;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_FLOAT16_H_
