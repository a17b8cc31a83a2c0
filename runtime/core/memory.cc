#include "runtime/core/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "runtime/core/status.h"
#include "runtime/core/system_file.h"

namespace weir {
namespace {

constexpr int64_t kHugePageBytes = int64_t{2} << 20;

std::byte* AlignUp(std::byte* address, int64_t alignment) {
  return address + (-reinterpret_cast<uintptr_t>(address) & (alignment - 1));
}

// A smaller request is not worth the system calls that find the limit.
constexpr int64_t kSmallestCheckedBytes = int64_t{1} << 20;

int64_t MachineBytes() {
  int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    const int64_t container = ReadTwoNumbers(file)[0];
    if (container > 0) bytes = std::min(bytes, container);
  }
  return bytes;
}

int64_t UsableBytes() {
  static const int64_t machine_bytes = MachineBytes();
  auto bytes = static_cast<rlim_t>(machine_bytes);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA, RLIMIT_RSS}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) bytes = std::min(bytes, limit.rlim_cur);
  }
  return static_cast<int64_t>(bytes);
}

}  // namespace

void RequireAllocatable(int64_t bytes) {
  if (bytes >= 0 && bytes < kSmallestCheckedBytes) return;
  const int64_t usable = UsableBytes();
  if (bytes < 0 || bytes > usable) {
    FailWith(StatusCode::kResourceExhausted, "cannot allocate ", bytes,
             " bytes: the limit on memory is ", usable);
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
