// What the caches hold for a cluster.

#ifndef WEIR_RUNTIME_API_CACHE_COMPILATION_H_
#define WEIR_RUNTIME_API_CACHE_COMPILATION_H_

#include <chrono>
#include <memory>
#include <vector>

#include "compiler/driver/call_pattern.h"
#include "runtime/compiled/executable.h"

namespace weir::cache {

struct Compilation {
  driver::CallPattern pattern;
  // Null if the cluster has no compiled form for these calls, which then take its fallback path.
  std::unique_ptr<Executable> executable;
  // How long it took to make.
  std::chrono::nanoseconds cost{0};
};

using Compilations = std::vector<std::shared_ptr<const Compilation>>;

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_COMPILATION_H_
