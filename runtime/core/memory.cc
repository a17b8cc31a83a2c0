#include "runtime/core/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "runtime/core/status.h"

namespace weir {
namespace {

constexpr int64_t kHugePageBytes = int64_t{2} << 20;

std::byte* AlignUp(std::byte* address, int64_t alignment) {
  return address + (-reinterpret_cast<uintptr_t>(address) & (alignment - 1));
}

}  // namespace

void RequireAllocatable(int64_t bytes) {
  static const int64_t machine_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (bytes < 0 || bytes > machine_bytes) {
    FailWith(StatusCode::kResourceExhausted, "cannot allocate ", bytes, " bytes: the machine has ",
             machine_bytes);
  }
}

std::shared_ptr<std::byte> AllocateBytes(int64_t bytes) {
  RequireAllocatable(bytes);
  // One allocation holds both the reference count and the bytes.
  auto block = std::make_shared_for_overwrite<std::byte[]>(bytes + kCacheLineBytes);
  std::byte* start = AlignUp(block.get(), kCacheLineBytes);
  return {std::move(block), start};
}

std::shared_ptr<std::byte> AllocatePages(int64_t bytes) {
  RequireAllocatable(bytes);
  const bool huge = bytes >= kHugePageBytes / 2;
  const size_t length = std::max<int64_t>(bytes, 1) + (huge ? 2 * kHugePageBytes : 0);
  void* mapping = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();

  auto* start = static_cast<std::byte*>(mapping);
  if (huge) {
    // A last huge page that would be mostly empty is left as small ones.
    start = AlignUp(start, kHugePageBytes);
    madvise(start, (bytes + kHugePageBytes / 2) / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
  }
  return {start, [mapping, length](std::byte*) { munmap(mapping, length); }};
}

}  // namespace weir
