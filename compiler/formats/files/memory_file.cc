#include "compiler/formats/files/memory_file.h"

#include <linux/memfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "runtime/core/status.h"

namespace weir::formats {

// The oldest C library that Weir supports has no wrapper for memfd_create.
MemoryFile::MemoryFile(std::string_view contents)
    : descriptor_(static_cast<int>(syscall(SYS_memfd_create, "weir", MFD_CLOEXEC))) {
  int error = descriptor_ < 0 ? errno : 0;
  while (error == 0 && !contents.empty()) {
    const ssize_t count = write(descriptor_, contents.data(), contents.size());
    if (count >= 0) {
      contents.remove_prefix(count);
    } else if (errno != EINTR) {
      error = errno;
      close(descriptor_);
    }
  }
  if (error != 0) {
    FailWith(StatusCode::kResourceExhausted,
             "cannot make a file in memory: ", std::generic_category().message(error));
  }
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::path() const { return StrCat("/proc/self/fd/", descriptor_); }

}  // namespace weir::formats
