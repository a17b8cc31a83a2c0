#include "runtime/aot/call_domain.h"

#include <algorithm>

#include "runtime/core/status.h"

namespace weir::aot {

bool Condition::Holds(std::span<const int64_t> sizes) const {
  int64_t value = 0;
  try {
    value = extent.Evaluate(sizes);
  } catch (const Failure&) {
    return false;
  }
  switch (relation) {
    case Relation::kZero:
      return value == 0;
    case Relation::kNonZero:
      return value != 0;
    case Relation::kNonNegative:
      return value >= 0;
    default:
      return value < 0;
  }
}

// Opposite relations are neighbours.
Condition Condition::Negated() const {
  return {extent, static_cast<Relation>(static_cast<uint8_t>(relation) ^ 1)};
}

bool CallDomain::Contains(std::span<const Tensor> arguments, Dims& sizes) const {
  if (!std::ranges::equal(arguments, ranks, {}, &Tensor::rank)) return false;

  sizes.clear();
  for (const Tensor& argument : arguments) {
    for (const int64_t size : argument.shape()) sizes.push_back(size);
  }
  for (const int position : read) {
    if (arguments[position].size() > kMostSizesInArgument) return false;
    for (const int64_t size : arguments[position].ToIntegers()) sizes.push_back(size);
  }
  return Admits(sizes);
}

bool CallDomain::Admits(std::span<const int64_t> sizes) const {
  return std::ranges::all_of(conditions,
                             [&](const Condition& condition) { return condition.Holds(sizes); });
}

}  // namespace weir::aot
