// An entry is its contents, followed by a checksum of its key and those contents.

#include "runtime/api/cache/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/files/output_file.h"
#include "runtime/api/cache/digest.h"

namespace weir::cache {
namespace {

// Nothing without this in its name is ever removed, whatever folder the user names.
constexpr std::string_view kSuffix = ".weir-cache";

// A temporary file this old was left by a writer that was killed.
constexpr time_t kAbandonedAfterSeconds = 3600;

bool IsTrusted(const struct stat& file) {
  return S_ISREG(file.st_mode) && file.st_uid == geteuid() &&
         (file.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// Any failure shows when the entry is made.
void MakePrivateFolders(const std::string& path) {
  for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
    mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

}  // namespace

DiskCache::DiskCache(std::string folder, DiskLimits limits)
    : folder_(std::move(folder)), limits_(limits) {}

std::string DiskCache::PathOf(std::string_view key) const {
  return StrCat(folder_, '/', key, kSuffix);
}

std::optional<ByteReader> DiskCache::Read(std::string_view key) const {
  const std::string path = PathOf(key);
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0 || !IsTrusted(status)) return std::nullopt;
  const auto file = Capture([&] { return formats::MappedFile::Open(path); });
  if (!file.ok()) return std::nullopt;

  std::string_view contents = (*file)->contents();
  if (contents.size() < Digest::kLength) return std::nullopt;
  const std::string_view checksum = contents.substr(contents.size() - Digest::kLength);
  contents.remove_suffix(Digest::kLength);
  Digest digest;
  digest.AddField(key);
  digest.AddBytes(contents);
  if (digest.Finish() != checksum) return std::nullopt;

  // The time of the last change serves as the time of the last use.
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return ByteReader(contents, *file);
}

Status DiskCache::Write(std::string_view key, const std::function<void(ByteWriter&)>& write) const {
  return Capture([&] {
    const std::string path = PathOf(key);
    MakePrivateFolders(path);
    formats::OutputFile file(path);
    Digest digest;
    digest.AddField(key);
    ByteWriter writer([&](std::string_view bytes) {
      Require(std::cmp_less_equal(file.size() + bytes.size(), limits_.bytes),
              "the entry is larger than the cache");
      digest.AddBytes(bytes);
      file.Write(bytes);
    });
    write(writer);
    file.Write(digest.Finish());
    file.Commit();
    chmod(path.c_str(), S_IRUSR | S_IWUSR);
    Trim();
  });
}

// Other processes may do the same meanwhile, and those that have an entry mapped keep it.
void DiskCache::Trim() const {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(folder_.c_str()), &closedir);
  if (folder == nullptr) return;

  struct Entry {
    std::pair<time_t, int64_t> last_use;
    int64_t bytes = 0;
    std::string path;
  };
  std::vector<Entry> entries;
  while (const dirent* item = readdir(folder.get())) {
    const std::string path = StrCat(folder_, '/', static_cast<const char*>(item->d_name));
    struct stat status{};
    if (std::string_view(item->d_name).find(kSuffix) == std::string_view::npos ||
        lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
      continue;
    }
    if (path.ends_with(kSuffix)) {
      entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, status.st_size, path});
    } else if (time(nullptr) - status.st_mtim.tv_sec > kAbandonedAfterSeconds) {
      unlink(path.c_str());
    }
  }

  std::ranges::sort(entries, std::greater(), &Entry::last_use);
  DiskLimits used = {.bytes = 0, .entries = 0};
  for (const Entry& entry : entries) {
    used.bytes += entry.bytes;
    if (++used.entries > limits_.entries || used.bytes > limits_.bytes) unlink(entry.path.c_str());
  }
}

}  // namespace weir::cache
