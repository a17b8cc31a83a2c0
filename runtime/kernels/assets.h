// The only way in which a model reads files.

#ifndef WEIR_RUNTIME_KERNELS_ASSETS_H_
#define WEIR_RUNTIME_KERNELS_ASSETS_H_

#include <string>

namespace weir::kernels {

// The contents of the regular file at `path`, which is absolute or relative to `folder`. Throws
// Failure unless the file, with its links followed, lies within `folder`.
std::string ReadAsset(const std::string& folder, const std::string& path);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ASSETS_H_
