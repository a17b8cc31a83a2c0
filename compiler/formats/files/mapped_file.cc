#include "compiler/formats/files/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "runtime/core/status.h"

namespace weir::formats {
namespace {

[[noreturn]] void FailToRead(const std::string& path) {
  const int error = errno;
  if (error == ENOENT) FailWith(StatusCode::kNotFound, path, ": no such file or folder");
  Fail(path, ": cannot read it: ", std::generic_category().message(error));
}

std::string ReadToEnd(int descriptor, const std::string& path) {
  std::string contents;
  std::array<char, 1 << 16> chunk;
  while (const ssize_t count = read(descriptor, chunk.data(), chunk.size())) {
    if (count > 0) {
      contents.append(chunk.data(), count);
    } else if (errno != EINTR) {
      FailToRead(path);
    }
  }
  return contents;
}

}  // namespace

std::shared_ptr<const MappedFile> MappedFile::Open(const std::string& path) {
  // Without O_NONBLOCK, opening a named pipe that nobody writes would wait for ever.
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) FailToRead(path);
  const std::unique_ptr<int, void (*)(int*)> closer(&descriptor, [](int* open) { close(*open); });

  struct stat status{};
  if (fstat(descriptor, &status) != 0) FailToRead(path);
  auto file = std::make_shared<MappedFile>();
  if (S_ISFIFO(status.st_mode)) {
    fcntl(descriptor, F_SETFL, 0);
    file->piped_ = ReadToEnd(descriptor, path);
    return file;
  }

  Require(S_ISREG(status.st_mode), path, ": expected a file, not a ",
          S_ISDIR(status.st_mode) ? "folder" : "device");
  if (status.st_size > 0) {
    void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED) FailToRead(path);
    file->mapping_ = {static_cast<const char*>(start), static_cast<size_t>(status.st_size)};
  }
  return file;
}

MappedFile::~MappedFile() {
  if (!mapping_.empty()) munmap(const_cast<char*>(mapping_.data()), mapping_.size());
}

}  // namespace weir::formats
