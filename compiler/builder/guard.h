// A condition on run-time dimensions that a compilation relies on.

#ifndef WEIR_COMPILER_BUILDER_GUARD_H_
#define WEIR_COMPILER_BUILDER_GUARD_H_

#include <cstdint>
#include <span>
#include <string>

#include "runtime/core/extent.h"

namespace weir::hlo {

// States that `extent` is zero, is not zero, or is at least zero.
struct Guard {
  enum class Relation : uint8_t { kZero, kNonZero, kNonNegative };

  Extent extent;
  Relation relation = Relation::kZero;

  // Whether the condition is true when symbol i has the value `symbols[i]`.
  bool Holds(std::span<const int64_t> symbols) const;

  // The condition that holds exactly when this one does not.
  Guard Negated() const;

  // For example "s0 - 3 >= 0".
  std::string ToString() const;

  friend bool operator==(const Guard&, const Guard&) = default;
};

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_BUILDER_GUARD_H_
