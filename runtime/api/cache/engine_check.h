// Runs each cluster in both engines, and finds the node at which they part.

#ifndef WEIR_RUNTIME_API_CACHE_ENGINE_CHECK_H_
#define WEIR_RUNTIME_API_CACHE_ENGINE_CHECK_H_

#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "runtime/api/cache/model_compiler.h"
#include "runtime/executor/executor.h"

namespace weir::cache {

// The run goes on with the reference engine's results, so both always get the same arguments.
// Concurrent calls take turns.
class EngineCheck : public executor::ClusterRunner {
 public:
  explicit EngineCheck(ModelCompiler& compiler) : compiler_(compiler) {}

  // Throws a Failure that names the node, if the results differ by more than rounding explains.
  bool Run(int cluster, std::span<const Tensor> arguments, std::span<Tensor> results,
           bool may_decline, const RunContext& context) override;

 private:
  struct Forms {
    std::unique_ptr<driver::LoweredCluster> lowering;
    std::shared_ptr<const Compilation> compilation;
  };

  ModelCompiler& compiler_;
  std::mutex mutex_;
  // For each cluster, those of its latest call.
  std::map<int, Forms> forms_;
};

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_ENGINE_CHECK_H_
