#include "runtime/api/cache/model_compiler.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include "runtime/core/float_mode.h"
#include "runtime/core/run_context.h"

// A run flushes denormals to zero, and calls into the compiler. That always works with denormals
// kept, so that its product does not depend on which thread asked for it.

namespace weir::cache {

ModelCompiler::ModelCompiler(Importer import, const driver::BackEndOptions& options)
    : import_(std::move(import)), back_end_(options) {}

const driver::FrontEnd& ModelCompiler::front_end() {
  const ScopedFlushDenormals mode(false);
  const std::lock_guard lock(import_mutex_);
  if (front_end_ == nullptr) front_end_ = import_();
  return *front_end_;
}

driver::LoweringOutcome ModelCompiler::Lower(int cluster, std::span<const Tensor> arguments,
                                             const driver::OpenParts& open) {
  const ScopedFlushDenormals mode(false);
  return front_end().Lower(cluster, arguments, open);
}

Result<std::shared_ptr<const Compilation>> ModelCompiler::Compile(
    std::unique_ptr<driver::LoweredCluster> cluster, const std::atomic<bool>* cancelled) {
  const ScopedFlushDenormals mode(false);
  const Clock::time_point start = Clock::now();
  driver::CallPattern pattern = cluster->pattern();
  Result<std::unique_ptr<Executable>> executable = back_end_.Compile(std::move(cluster), cancelled);
  if (!executable.ok()) return executable.status();

  ++compilations_;
  if (pattern.is_generic()) ++generic_compilations_;
  return std::make_shared<const Compilation>(
      Compilation{std::move(pattern), std::move(executable).value(), Clock::now() - start});
}

}  // namespace weir::cache
