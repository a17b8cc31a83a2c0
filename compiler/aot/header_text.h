// Writes the C header of a library.

#ifndef WEIR_COMPILER_AOT_HEADER_TEXT_H_
#define WEIR_COMPILER_AOT_HEADER_TEXT_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/aot/library_parts.h"

namespace weir::aot {

// `text` with an underscore for each character that C does not allow in a name.
std::string ToIdentifier(std::string_view text);

struct HeaderFacts {
  // An identifier.
  std::string name;
  std::string triple;
  std::vector<std::string> cpus;
  // The shared libraries that it needs beyond the system's, such as "libpng16.so.16".
  std::vector<std::string> needed;
  std::span<const SignatureDescription> signatures;
};

std::string HeaderText(const HeaderFacts& facts);

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_HEADER_TEXT_H_
