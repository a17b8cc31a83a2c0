// Looks at the start of a file that may be text.

#ifndef WEIR_COMPILER_FORMATS_FILES_TEXT_FILE_H_
#define WEIR_COMPILER_FORMATS_FILES_TEXT_FILE_H_

#include <algorithm>
#include <string_view>

namespace weir::formats {

inline std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

// Whether the first bytes hold no control character but white space.
inline bool LooksLikeText(std::string_view contents) {
  constexpr size_t kSample = 4096;
  return std::ranges::all_of(contents.substr(0, kSample), [](unsigned char byte) {
    return byte >= ' ' || (byte >= '\t' && byte <= '\r');
  });
}

// `text` after any white space and any lines that start with `marker`.
inline std::string_view SkipComments(std::string_view text, std::string_view marker) {
  while (true) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
    if (!text.starts_with(marker)) return text;
    text.remove_prefix(std::min(text.size(), text.find('\n')));
  }
}

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_TEXT_FILE_H_
