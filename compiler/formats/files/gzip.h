// Decompresses gzip files.

#ifndef WEIR_COMPILER_FORMATS_FILES_GZIP_H_
#define WEIR_COMPILER_FORMATS_FILES_GZIP_H_

#include <functional>
#include <string_view>

namespace weir::formats {

bool LooksLikeGzip(std::string_view bytes);

// Hands the contents to `sink` piece by piece, so that it can stop a file that has no end. Throws a
// Failure if `compressed` is damaged.
void Gunzip(std::string_view compressed, const std::function<void(std::string_view)>& sink);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_GZIP_H_
