#include "runtime/kernels/assets.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

#include "runtime/core/memory.h"
#include "runtime/core/status.h"

namespace weir::kernels {

std::string ReadAsset(const std::string& folder, const std::string& path) {
  if (folder.empty()) {
    FailWith(StatusCode::kPermissionDenied, "the model has no folder to read '", path, "' from");
  }

  std::error_code error;
  const std::filesystem::path root = std::filesystem::canonical(folder, error);
  if (error) FailWith(StatusCode::kNotFound, "cannot open '", folder, "': ", error.message());
  const std::filesystem::path file = std::filesystem::weakly_canonical(root / path, error);
  if (error ||
      std::mismatch(root.begin(), root.end(), file.begin(), file.end()).first != root.end()) {
    FailWith(StatusCode::kPermissionDenied, "'", path, "' is outside the model's folder");
  }

  // This fails for anything but a regular file, such as a pipe that would never end.
  const auto size = static_cast<int64_t>(std::filesystem::file_size(file, error));
  if (error) FailWith(StatusCode::kNotFound, "cannot read '", path, "': ", error.message());
  RequireAllocatable(size);
  std::string contents(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(contents.data(), size)) {
    FailWith(StatusCode::kDataLoss, "cannot read '", path, "'");
  }
  return contents;
}

}  // namespace weir::kernels
