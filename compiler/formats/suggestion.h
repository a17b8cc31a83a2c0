// Words for an error about a name that does not exist.

#ifndef WEIR_COMPILER_FORMATS_SUGGESTION_H_
#define WEIR_COMPILER_FORMATS_SUGGESTION_H_

#include <span>
#include <string>
#include <string_view>

namespace weir {

// "'a', 'b' or 'c'", cut short if there are many.
std::string ListNames(std::span<const std::string> names);

// "; did you mean 'x'?" if one of `names` is close to `wrong`, or else nothing.
std::string DidYouMean(std::string_view wrong, std::span<const std::string> names);

// "; expected 'a' or 'b'", followed by the guess if there is one and several names to choose from.
std::string ExpectedOneOf(std::string_view wrong, std::span<const std::string> names);

}  // namespace weir

#endif  // WEIR_COMPILER_FORMATS_SUGGESTION_H_
