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

// Where an open file can be named from.
constexpr char kDescriptors[] = "/proc/self/fd/";

// Returns -1 if the system cannot make such a file, or could not name it later.
int OpenUnnamedBeside(const std::string& path) {
  if (access(kDescriptors, X_OK) != 0) return -1;
  const std::string folder = path.substr(0, path.rfind('/') + 1) + ".";
  return open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, kReadAndWrite);
}

// Tries names beside `path` until `create` finds one that is free. Returns none on another error.
template <typename Create>
std::string CreateBeside(const std::string& path, const Create& create) {
  for (int attempt = 0;; ++attempt) {
    std::string name = StrCat(path, ".partial-", getpid(), "-", attempt);
    if (create(name.c_str()) >= 0) return name;
    if (errno != EEXIST) return "";
  }
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  Require(!path_.empty(), "the name of a file to write is empty");
  struct stat status{};
  if (stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    destination_ = FollowLinks(path_);
    descriptor_ = OpenUnnamedBeside(destination_);
  }
  if (descriptor_ < 0 && !destination_.empty()) {
    temporary_ = CreateBeside(destination_, [&](const char* name) {
      return descriptor_ = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kReadAndWrite);
    });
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
  if (temporary_.empty() && !destination_.empty()) {
    const std::string unnamed = StrCat(kDescriptors, descriptor_);
    temporary_ = CreateBeside(destination_, [&](const char* name) {
      return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
    });
    if (temporary_.empty()) FailToWrite();
  }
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
