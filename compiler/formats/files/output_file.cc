#include "compiler/formats/files/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "runtime/core/status.h"

namespace weir::formats {
namespace {

constexpr mode_t kReadAndWrite = 0666;

std::string FollowLinks(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  return realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : path;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  struct stat status{};
  if (stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    destination_ = FollowLinks(path_);
    int attempt = 0;
    do {
      temporary_ = StrCat(destination_, ".partial-", getpid(), "-", attempt++);
      descriptor_ =
          open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kReadAndWrite);
    } while (descriptor_ < 0 && errno == EEXIST);
  }
  if (descriptor_ < 0) FailToWrite();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::Write(std::string_view bytes) {
  size_ += bytes.size();
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno != EINTR) {
      FailToWrite();
    }
  }
}

void OutputFile::Commit() {
  if (close(std::exchange(descriptor_, -1)) != 0) FailToWrite();
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) FailToWrite();
  temporary_.clear();
}

void OutputFile::FailToWrite() const {
  Fail(path_, ": cannot write it: ", std::generic_category().message(errno));
}

void WriteFile(const std::string& path, std::string_view contents) {
  OutputFile file(path);
  file.Write(contents);
  file.Commit();
}

}  // namespace weir::formats
