// Stands in for runtime/kernels/file_access.cc. A library holds its model's assets, and opens no
// file.

#include "runtime/aot/contents.h"
#include "runtime/kernels/file_access.h"

namespace weir::kernels {
namespace {

[[noreturn]] void Deny(const std::string& path) {
  FailWith(StatusCode::kPermissionDenied, "a compiled library opens no files, and '", path,
           "' is not among the assets that it holds");
}

}  // namespace

std::shared_ptr<const FileAccess> FileAccess::Of(const KernelContext& /*context*/) {
  return std::make_shared<FileAccess>(FileGrants());
}

// NOLINTBEGIN(readability-convert-member-functions-to-static)
std::string FileAccess::Read(const std::string& /*asset_folder*/, const std::string& path,
                             Purpose /*purpose*/) const {
  for (const aot::Asset& asset : aot::kWeirContents.assets.all()) {
    if (path == asset.path) return {asset.bytes.first, asset.bytes.count};
  }
  Deny(path);
}

std::string FileAccess::ReadablePrefix(const std::string& prefix) const { Deny(prefix); }

std::string FileAccess::WritablePrefix(const std::string& prefix) const { Deny(prefix); }
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace weir::kernels
