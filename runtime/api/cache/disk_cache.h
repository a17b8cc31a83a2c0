// A folder of entries that processes share.

#ifndef WEIR_RUNTIME_API_CACHE_DISK_CACHE_H_
#define WEIR_RUNTIME_API_CACHE_DISK_CACHE_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/core/byte_stream.h"
#include "runtime/core/status.h"

namespace weir::cache {

struct DiskLimits {
  int64_t bytes = int64_t{4} << 30;
  int64_t entries = 512;
};

// An entry appears whole or not at all, and is never changed in place, so no process needs a lock.
// Entries hold native code: one that another user owns or may write is never read.
class DiskCache {
 public:
  explicit DiskCache(std::string folder, DiskLimits limits = {});

  // Maps the entry. Nothing if it is missing, damaged or not to be trusted. A key is a file name.
  std::optional<ByteReader> Read(std::string_view key) const;

  // Makes or replaces the entry, then removes the least recently used until the limits hold.
  Status Write(std::string_view key, const std::function<void(ByteWriter&)>& write) const;

 private:
  std::string PathOf(std::string_view key) const;
  void Trim() const;

  std::string folder_;
  DiskLimits limits_;
};

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_DISK_CACHE_H_
