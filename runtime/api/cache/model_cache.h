// Joins a model's host program to the caches of its clusters, in memory and on disk.

#ifndef WEIR_RUNTIME_API_CACHE_MODEL_CACHE_H_
#define WEIR_RUNTIME_API_CACHE_MODEL_CACHE_H_

#include <atomic>
#include <deque>
#include <optional>
#include <span>
#include <string>

#include "compiler/driver/host_model.h"
#include "compiler/formats/selection.h"
#include "runtime/api/cache/background_worker.h"
#include "runtime/api/cache/cluster_cache.h"
#include "runtime/api/cache/engine_check.h"
#include "runtime/api/cache/model_compiler.h"
#include "runtime/api/cache/stored_model.h"
#include "runtime/api/session_options.h"
#include "runtime/executor/executor.h"

namespace weir::cache {

// Safe for concurrent use.
class ModelCache : public executor::ClusterRunner {
 public:
  // Takes the model from the disk cache if it is there, and else imports it. `options.threads`
  // must be positive. A `source` stands in for the files, and is never stored. Throws a Failure.
  ModelCache(std::string path, Selection selection, SessionOptions options,
             driver::ModelSource* source = nullptr);

  // Abandons the compilations under way, and stores those that are finished.
  ~ModelCache() override;

  const driver::HostModel& host_model() const { return host_model_; }
  ModelCompiler& compiler() { return compiler_; }
  const driver::IrDump& dump() const { return dump_; }

  bool Run(int cluster, std::span<const Tensor> arguments, std::span<Tensor> results,
           bool may_decline, const RunContext& context) override;

  // Stores any new compilations, in the background. Costs nothing if there are none.
  void StoreSoon();

  // Returns once nothing is under way in the background.
  void Drain();

  SessionStatistics statistics() const;

 private:
  Result<std::string> Key() const;
  std::unique_ptr<driver::FrontEnd> Import() const;
  std::optional<StoredModel> Load() const;
  void Store();

  const std::string path_;
  const Selection selection_;
  const SessionOptions options_;
  driver::ModelSource* const source_;
  const driver::IrDump dump_;
  ModelCompiler compiler_;
  EngineCheck check_{compiler_};
  BackgroundWorker worker_;
  CacheEnvironment environment_;
  // Empty if the disk cache is not in use.
  std::string key_;
  bool warm_start_ = false;
  std::atomic<bool> store_is_pending_{false};
  driver::HostModel host_model_;
  std::deque<ClusterCache> clusters_;
};

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_MODEL_CACHE_H_
