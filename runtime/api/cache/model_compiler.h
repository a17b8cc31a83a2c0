// The compiler as the caches of one session share it.

#ifndef WEIR_RUNTIME_API_CACHE_MODEL_COMPILER_H_
#define WEIR_RUNTIME_API_CACHE_MODEL_COMPILER_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

#include "compiler/driver/back_end.h"
#include "compiler/driver/front_end.h"
#include "runtime/api/cache/compilation.h"
#include "runtime/core/status.h"

namespace weir::cache {

// Safe for concurrent use.
class ModelCompiler {
 public:
  using Importer = std::function<std::unique_ptr<driver::FrontEnd>()>;

  // `import` is called when the front end is first needed, which after a warm start may be never.
  ModelCompiler(Importer import, const driver::BackEndOptions& options);

  // Throws a Failure if the model cannot be imported.
  const driver::FrontEnd& front_end();
  const driver::BackEnd& back_end() const { return back_end_; }

  driver::LoweringOutcome Lower(int cluster, std::span<const Tensor> arguments,
                                const driver::OpenParts& open = {});

  // Gives up once `cancelled`, which may be null, is set.
  Result<std::shared_ptr<const Compilation>> Compile(
      std::unique_ptr<driver::LoweredCluster> cluster, const std::atomic<bool>* cancelled);

  int64_t compilations() const { return compilations_; }
  int64_t generic_compilations() const { return generic_compilations_; }

 private:
  Importer import_;
  std::mutex import_mutex_;
  std::unique_ptr<driver::FrontEnd> front_end_;
  driver::BackEnd back_end_;
  std::atomic<int64_t> compilations_{0};
  std::atomic<int64_t> generic_compilations_{0};
};

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_MODEL_COMPILER_H_
