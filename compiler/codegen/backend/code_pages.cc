#include "compiler/codegen/backend/code_pages.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>
#include <string_view>

namespace weir::codegen {
namespace {

int ReleaseIfCompiler(dl_phdr_info* library, size_t /*size*/, void* /*context*/) {
  const std::string_view path = library->dlpi_name;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (!name.starts_with("libLLVM") && !name.starts_with("libMLIR")) return 0;

  const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    // A segment that was ever writable holds relocations, which the file does not.
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0) continue;
    const uintptr_t start = library->dlpi_addr + segment.p_vaddr;
    const uintptr_t first = (start + page - 1) / page * page;
    const uintptr_t end = (start + segment.p_filesz) / page * page;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_DONTNEED);
  }
  return 0;
}

}  // namespace

void ReleaseCompilerPages() { dl_iterate_phdr(ReleaseIfCompiler, nullptr); }

}  // namespace weir::codegen
