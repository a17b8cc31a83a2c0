#include "compiler/formats/suggestion.h"

#include <algorithm>

#include "llvm/ADT/StringRef.h"
#include "runtime/core/text.h"

namespace weir {

std::string ListNames(std::span<const std::string> names) {
  constexpr size_t kMostNames = 12;
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i == kMostNames) return StrCat(text, " or ", names.size() - i, " more");
    if (i > 0) text += i + 1 == names.size() ? " or " : ", ";
    text += StrCat("'", names[i], "'");
  }
  return text;
}

std::string DidYouMean(std::string_view wrong, std::span<const std::string> names) {
  // One slip is allowed in every three letters, and two swapped letters are two slips.
  unsigned limit = wrong.size() < 3 ? 1 : std::max<size_t>(2, wrong.size() / 3);
  const std::string* best = nullptr;
  for (const std::string& name : names) {
    const bool abbreviates = wrong.size() > 2 && (name.starts_with(wrong) || name.ends_with(wrong));
    const unsigned slips = llvm::StringRef(wrong).edit_distance_insensitive(name, true, limit + 1);
    const unsigned distance = abbreviates ? std::min(slips, 2U) : slips;
    if (distance < std::max(wrong.size(), name.size()) &&
        (distance < limit || (distance == limit && best == nullptr))) {
      best = &name;
      limit = distance;
    }
  }
  return best != nullptr ? StrCat("; did you mean '", *best, "'?") : "";
}

std::string ExpectedOneOf(std::string_view wrong, std::span<const std::string> names) {
  if (names.empty()) return "; there are none";
  return StrCat("; expected ", ListNames(names), names.size() > 1 ? DidYouMean(wrong, names) : "");
}

}  // namespace weir
