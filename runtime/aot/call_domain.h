// A set of calls of one cluster, told by conditions on their sizes.

#ifndef WEIR_RUNTIME_AOT_CALL_DOMAIN_H_
#define WEIR_RUNTIME_AOT_CALL_DOMAIN_H_

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/core/extent.h"
#include "runtime/core/tensor.h"

namespace weir::aot {

// No shape may depend on the contents of an argument with more elements.
inline constexpr int64_t kMostSizesInArgument = 8;

struct Condition {
  enum class Relation : uint8_t { kZero, kNonZero, kNonNegative, kNegative };

  // False also if the arithmetic overflows.
  bool Holds(std::span<const int64_t> sizes) const;
  Condition Negated() const;

  Extent extent;
  Relation relation = Relation::kZero;
};

// The sizes of a call are the dimensions of all its arguments, and then the elements of those in
// `read`. In a condition, symbol i stands for size i.
struct CallDomain {
  // `sizes` is scratch space.
  bool Contains(std::span<const Tensor> arguments, Dims& sizes) const;
  bool Admits(std::span<const int64_t> sizes) const;

  std::vector<int> ranks;
  std::vector<int> read;
  // Those that fix the dimensions of the arguments in `read` precede those on their elements.
  std::vector<Condition> conditions;
};

}  // namespace weir::aot

#endif  // WEIR_RUNTIME_AOT_CALL_DOMAIN_H_
