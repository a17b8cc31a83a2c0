// Allocation of tensors' elements and of kernels' working memory.

#ifndef WEIR_RUNTIME_CORE_MEMORY_H_
#define WEIR_RUNTIME_CORE_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <memory>

namespace weir {

inline constexpr int64_t kCacheLineBytes = 64;

// Throws a Failure if `bytes` is more than the machine has.
void RequireAllocatable(int64_t bytes);

// Uninitialised, and aligned to a cache line.
std::shared_ptr<std::byte> AllocateBytes(int64_t bytes);

// Zeroed pages straight from the system, huge ones where it has them. For what
// lives long and is read on every run: arenas and packed weights.
std::shared_ptr<std::byte> AllocatePages(int64_t bytes);

}  // namespace weir

#endif  // WEIR_RUNTIME_CORE_MEMORY_H_
