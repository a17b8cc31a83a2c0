#include "runtime/kernels/assets.h"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <system_error>

#include "runtime/core/memory.h"
#include "runtime/core/status.h"

namespace weir::kernels {

std::optional<std::string> PathWithin(const std::string& folder, const std::string& path) {
  // The system would read only up to the NUL, and so another path than the one checked here.
  if (path.find('\0') != std::string::npos) return std::nullopt;
  std::error_code error;
  const std::filesystem::path root = std::filesystem::weakly_canonical(folder, error);
  if (error) return std::nullopt;
  // The first step leaves links unfollowed if they come after a folder that does not exist.
  std::filesystem::path file = std::filesystem::weakly_canonical(root / path, error);
  if (!error) file = std::filesystem::weakly_canonical(file, error);
  std::filesystem::path relative = file.lexically_relative(root);
  if (error || relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative;
}

std::string ReadAsset(const std::string& folder, const std::string& path) {
  if (folder.empty()) {
    FailWith(StatusCode::kPermissionDenied, "the model has no folder to read '", path, "' from");
  }

  std::error_code error;
  const std::filesystem::path root = std::filesystem::canonical(folder, error);
  if (error) FailWith(StatusCode::kNotFound, "cannot open '", folder, "': ", error.message());
  const std::optional<std::string> within = PathWithin(root, path);
  if (!within) {
    FailWith(StatusCode::kPermissionDenied, "'", path, "' is outside the model's folder");
  }
  const std::filesystem::path file = root / *within;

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
