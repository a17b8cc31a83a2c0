// Recognises the files that people mistake for models, to tell them what to do.

#ifndef WEIR_COMPILER_FORMATS_FILES_FOREIGN_FILES_H_
#define WEIR_COMPILER_FORMATS_FILES_FOREIGN_FILES_H_

#include <string_view>

namespace weir::formats {

// Throws a Failure if `contents` only stands where a download should be: it is empty, a Git LFS
// pointer or a web page.
void RefusePlaceholderFile(std::string_view contents);

// Throws a Failure if `contents` is such a placeholder, an archive, or a file of some other format
// that is known by its first bytes.
void RefuseForeignFile(std::string_view contents);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_FOREIGN_FILES_H_
