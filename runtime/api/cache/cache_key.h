// What a stored model must have in common with the one being opened.

#ifndef WEIR_RUNTIME_API_CACHE_CACHE_KEY_H_
#define WEIR_RUNTIME_API_CACHE_CACHE_KEY_H_

#include <string>
#include <string_view>

#include "compiler/formats/selection.h"
#include "runtime/core/status.h"

namespace weir::cache {

// A digest of the contents of the model's files, the selection, `settings` and this very build of
// Weir. Where the files are plays no part. Fails if they cannot be read twice, as a pipe cannot.
Result<std::string> CacheKey(const std::string& path, const Selection& selection,
                             std::string_view settings);

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_CACHE_KEY_H_
