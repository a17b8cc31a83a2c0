#include "compiler/formats/files/temporary_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "runtime/core/status.h"

namespace weir::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "weir-temporary-";

// A younger folder's owner may be about to lock it.
constexpr time_t kSecondsToLock = 60;

// Returns -1 if someone else holds the lock.
int OpenAndLock(const std::string& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
  close(descriptor);
  return -1;
}

void RemoveAndUnlock(const std::string& folder, int descriptor) {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  if (descriptor >= 0) close(descriptor);
}

void RemoveAbandoned(const std::string& parent) {
  std::error_code error;
  for (fs::directory_iterator entry(parent, error), end; !error && entry != end;
       entry.increment(error)) {
    struct stat status{};
    if (!entry->path().filename().string().starts_with(kPrefix) ||
        lstat(entry->path().c_str(), &status) != 0 || status.st_uid != geteuid() ||
        time(nullptr) - status.st_mtime < kSecondsToLock) {
      continue;
    }
    const int descriptor = OpenAndLock(entry->path());
    if (descriptor >= 0) RemoveAndUnlock(entry->path(), descriptor);
  }
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  const char* chosen = std::getenv("TMPDIR");
  const std::string parent = chosen != nullptr && *chosen == '/' ? chosen : "/tmp";
  RemoveAbandoned(parent);

  path_ = StrCat(parent, "/", kPrefix, "XXXXXX");
  if (mkdtemp(path_.data()) == nullptr) {
    Fail("cannot make a folder in ", parent, ": ", std::generic_category().message(errno),
         "; set TMPDIR to another place");
  }
  descriptor_ = OpenAndLock(path_);
}

TemporaryFolder::~TemporaryFolder() { RemoveAndUnlock(path_, descriptor_); }

}  // namespace weir::formats
