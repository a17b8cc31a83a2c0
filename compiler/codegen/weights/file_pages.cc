#include "compiler/codegen/weights/file_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>

namespace weir::codegen {

FilePages FilePages::OfThisProcess() {
  FilePages pages;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    uintptr_t begin = 0;
    uintptr_t end = 0;
    char dash = 0;
    std::string permissions;
    std::string skipped;
    uint64_t inode = 0;
    std::istringstream(line) >> std::hex >> begin >> dash >> end >> permissions >> skipped >>
        skipped >> std::dec >> inode;
    if (inode != 0 && permissions.starts_with("r--")) pages.ranges_.emplace_back(begin, end);
  }
  return pages;
}

void FilePages::Release(const Tensor& tensor) const {
  const auto begin = reinterpret_cast<uintptr_t>(tensor.data());
  const uintptr_t end = begin + tensor.byte_size();
  if (std::ranges::none_of(ranges_,
                           [&](auto range) { return range.first <= begin && end <= range.second; }))
    return;
  const uintptr_t into_page = begin % sysconf(_SC_PAGESIZE);
  madvise(const_cast<std::byte*>(tensor.data()) - into_page, into_page + tensor.byte_size(),
          MADV_DONTNEED);
}

}  // namespace weir::codegen
