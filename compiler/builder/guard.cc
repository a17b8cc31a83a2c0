#include "compiler/builder/guard.h"

#include <cstdint>
#include <span>
#include <string>

#include "runtime/core/text.h"

namespace weir::hlo {

bool Guard::Holds(std::span<const int64_t> symbols) const {
  const int64_t value = extent.Evaluate(symbols);
  if (relation == Relation::kNonNegative) {
    return value >= 0;
  }
  return (value == 0) == (relation == Relation::kZero);
}

Guard Guard::Negated() const {
  if (relation == Relation::kNonNegative) {
    return {-extent - 1, relation};
  }
  return {extent, relation == Relation::kZero ? Relation::kNonZero : Relation::kZero};
}

std::string Guard::ToString() const {
  if (relation == Relation::kNonNegative) {
    return StrCat(extent, " >= 0");
  }
  return StrCat(extent, relation == Relation::kZero ? " == 0" : " != 0");
}

}  // namespace weir::hlo
