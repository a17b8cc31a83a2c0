#include "runtime/kernels/file_access.h"

#include <filesystem>
#include <optional>
#include <string_view>

#include "runtime/core/status.h"
#include "runtime/kernels/assets.h"

namespace weir::kernels {
namespace {

// A model can name it, but cannot make an object of this class.
ResourceName StoredName() { return {.container = "_weir", .name = "file_access"}; }

// `path` is relative to the folder of a lone file.
bool IsAssetOfLoneFile(const std::string& path, FileAccess::Purpose purpose) {
  const bool lies_beside = path.find('/') == std::string::npos && !path.starts_with('.');
  return path.starts_with("assets/") ||
         (lies_beside && purpose == FileAccess::Purpose::kVocabulary);
}

// The checkpoint's files must be inside too, since a link could lead them elsewhere.
std::optional<std::string> PrefixWithin(const std::vector<std::string>& folders,
                                        const std::string& prefix) {
  if (prefix.empty()) return std::nullopt;
  const std::string absolute = std::filesystem::absolute(prefix);
  for (const std::string& folder : folders) {
    const std::optional<std::string> within = PathWithin(folder, absolute);
    if (!within || within == ".") continue;
    const auto stays = [&](const char* suffix) { return PathWithin(folder, *within + suffix); };
    if (stays(".index") && stays(".data-00000-of-00001")) return StrCat(folder, "/", *within);
  }
  return std::nullopt;
}

[[noreturn]] void Deny(std::string_view verb, const std::string& path) {
  FailWith(StatusCode::kPermissionDenied, "the model may not ", verb, " '", path,
           "', which is outside the folders open to it; --allow-", verb, " FOLDER allows that");
}

}  // namespace

void FileAccess::Grant(ResourceStore& resources, FileGrants grants) {
  grants.readable.insert(grants.readable.end(), grants.writable.begin(), grants.writable.end());
  resources.FindOrCreate(StoredName(),
                         [&] { return std::make_shared<FileAccess>(std::move(grants)); });
}

std::shared_ptr<const FileAccess> FileAccess::Of(const KernelContext& context) {
  auto granted = std::dynamic_pointer_cast<FileAccess>(context.resources().Find(StoredName()));
  return granted != nullptr ? granted : std::make_shared<FileAccess>(FileGrants());
}

std::string FileAccess::Read(const std::string& asset_folder, const std::string& path,
                             Purpose purpose) const {
  if (!asset_folder.empty()) {
    const std::optional<std::string> within = PathWithin(asset_folder, path);
    if (within && (grants_.owns_folder || IsAssetOfLoneFile(*within, purpose))) {
      return ReadAsset(asset_folder, path);
    }
  }
  const std::string absolute = std::filesystem::current_path() / asset_folder / path;
  for (const std::string& folder : grants_.readable) {
    if (PathWithin(folder, absolute)) return ReadAsset(folder, absolute);
  }
  Deny("read", path);
}

std::string FileAccess::ReadablePrefix(const std::string& prefix) const {
  if (std::optional<std::string> allowed = PrefixWithin(grants_.readable, prefix)) return *allowed;
  Deny("read", prefix);
}

std::string FileAccess::WritablePrefix(const std::string& prefix) const {
  if (std::optional<std::string> allowed = PrefixWithin(grants_.writable, prefix)) return *allowed;
  Deny("write", prefix);
}

}  // namespace weir::kernels
