// An integer that may be known only at run time, yet reads like a plain one.

#ifndef WEIR_COMPILER_BUILDER_DIM_H_
#define WEIR_COMPILER_BUILDER_DIM_H_

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "runtime/core/extent.h"

namespace weir::hlo {

class Symbols;

// A number, or a polynomial over the symbols that stand for a program's open input dimensions.
//
// Arithmetic is symbolic. A comparison that cannot be proved is answered for the example call and
// records a guard, and the program is reused only while its guards hold. So code that treats a Dim
// as an integer is always right. Guards that hold for most sizes (`dim > 0`, `a == b` where the op
// demands it) cost nothing; `value()` ties the program to one size.
class Dim {
 public:
  Dim() = default;
  template <std::integral Integer>
  Dim(Integer value)  // NOLINT(google-explicit-constructor)
      : extent_(static_cast<int64_t>(value)) {}
  Dim(Extent extent, Symbols* symbols) : extent_(std::move(extent)), symbols_(symbols) {}

  // The number, specialising the program on it if it is symbolic.
  int64_t value() const;

  // The number if it is the same for every call. These two record no guard.
  std::optional<int64_t> constant() const;
  bool is_constant() const { return constant().has_value(); }

  // The value in the example call, for messages.
  std::string ToString() const;

  const Extent& extent() const { return extent_; }
  Symbols* symbols() const { return symbols_; }

  Dim& operator+=(const Dim& other);
  Dim& operator-=(const Dim& other);
  Dim& operator*=(const Dim& other);

 private:
  Extent extent_;
  Symbols* symbols_ = nullptr;
};

inline std::string ToString(const Dim& dim) { return dim.ToString(); }

// Overflow of 64 bits and division by zero throw Failure.
Dim operator+(const Dim& a, const Dim& b);
Dim operator-(const Dim& a, const Dim& b);
Dim operator-(const Dim& a);
Dim operator*(const Dim& a, const Dim& b);

// These round towards minus infinity, as Python does.
Dim operator/(const Dim& a, const Dim& b);
Dim operator%(const Dim& a, const Dim& b);
Dim CeilDiv(const Dim& a, const Dim& b);

bool operator==(const Dim& a, const Dim& b);
bool operator<(const Dim& a, const Dim& b);
bool operator<=(const Dim& a, const Dim& b);
bool operator>(const Dim& a, const Dim& b);
bool operator>=(const Dim& a, const Dim& b);

// These pick by a comparison, and so may record a guard.
Dim Min(const Dim& a, const Dim& b);
Dim Max(const Dim& a, const Dim& b);
Dim Clamp(const Dim& low, const Dim& x, const Dim& high);

// True only if that holds for every value of the symbols. They record no guard, so use them to
// choose a short cut whose general path is right too: `if (KnownEqual(n, 1)) return x;`.
bool KnownEqual(const Dim& a, const Dim& b);
bool KnownAtLeast(const Dim& a, const Dim& b);

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_DIM_H_
