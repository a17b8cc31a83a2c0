// The only way in which a model reads files.

#ifndef WEIR_RUNTIME_KERNELS_ASSETS_H_
#define WEIR_RUNTIME_KERNELS_ASSETS_H_

#include <optional>
#include <string>

namespace weir::kernels {

// Where `path`, which is absolute or relative to `folder`, leads once its links are followed,
// spelled relative to `folder`. Nothing if that is outside.
std::optional<std::string> PathWithin(const std::string& folder, const std::string& path);

// The contents of the regular file at `path`, which is absolute or relative to `folder`. Throws
// Failure unless the file, with its links followed, lies within `folder`.
std::string ReadAsset(const std::string& folder, const std::string& path);

}  // namespace weir::kernels

#endif  // WEIR_RUNTIME_KERNELS_ASSETS_H_
