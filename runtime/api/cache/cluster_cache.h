// Runs one cluster, and decides for each call whether to interpret, reuse or compile.

#ifndef WEIR_RUNTIME_API_CACHE_CLUSTER_CACHE_H_
#define WEIR_RUNTIME_API_CACHE_CLUSTER_CACHE_H_

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>

#include "runtime/api/cache/background_worker.h"
#include "runtime/api/cache/call_table.h"
#include "runtime/api/cache/compilation.h"
#include "runtime/api/cache/model_compiler.h"
#include "runtime/api/cache/shape_history.h"
#include "runtime/api/session_options.h"
#include "runtime/core/run_context.h"

namespace weir::cache {

// What all the clusters of a session share.
struct CacheEnvironment {
  ModelCompiler& compiler;
  BackgroundWorker& worker;
  Engine engine = Engine::kAuto;
  bool generic_shapes = false;

  std::atomic<int64_t> interpretations{0};
  // Set whenever a cache gains a compilation.
  std::atomic<bool> has_news{false};
};

// The first shapes are compiled as constants. Once shapes vary, the dimensions that did are left
// open, and that one compilation serves for as long as its guards hold. A shape that then proves
// hot is specialised again in the background. docs/architecture.md has the details.
//
// Safe for concurrent use. A call with shapes that were seen lately takes no lock.
class ClusterCache {
 public:
  static constexpr size_t kMaxCompilations = 16;
  static constexpr size_t kMaxRememberedCalls = 64;

  // The environment's worker must be stopped before this is destroyed.
  ClusterCache(int cluster, CacheEnvironment& environment, Compilations compilations);

  // As executor::ClusterRunner::Run.
  bool Run(std::span<const Tensor> arguments, std::span<Tensor> results, bool may_decline,
           const RunContext& context);

  Compilations compilations() const;

 private:
  struct Call;
  struct Plan;

  std::shared_ptr<Plan> MakePlan(const Call& call);
  bool Follow(Plan& plan, const Call& call, std::span<Tensor> results);
  void Execute(Plan& plan, const Call& call, std::span<Tensor> results);
  bool Interpret(Plan& plan, const Call& call, std::span<Tensor> results);
  void StopInterpreting();
  void CompileInBackground(std::span<const Tensor> arguments, driver::OpenParts open);
  std::shared_ptr<const Compilation> TryToCompile(std::span<const Tensor> arguments,
                                                  const driver::OpenParts& open,
                                                  const std::atomic<bool>* cancelled);

  // These need `mutex_` held.
  void NoteContents(const driver::CallPattern& pattern, std::span<const Tensor> arguments,
                    Plan& plan);
  void Decide(const Call& call, Plan& plan);
  void CompileNow(const Call& call, std::unique_ptr<driver::LoweredCluster> specialized,
                  Plan& plan);
  std::shared_ptr<const Compilation> Reuse(std::span<const Tensor> arguments);
  void Keep(std::shared_ptr<const Compilation> compilation);
  driver::OpenParts PartsToOpen(std::span<const Tensor> arguments);

  const int cluster_;
  CacheEnvironment& environment_;
  CallTable<Plan, kMaxRememberedCalls> plans_;
  std::atomic<bool> compiling_in_background_{false};

  // Guards changes to `plans_`, and all that follows.
  mutable std::timed_mutex mutex_;
  // The one that was looked up last comes first.
  Compilations compilations_;
  ShapeHistory history_;
  // For each argument on whose contents a lowering has depended, the history of its carriers.
  std::map<int, ShapeHistory> carrier_histories_;
  bool may_interpret_ = true;
  int64_t interpretations_ = 0;
  bool has_asked_for_compilation_ = false;
  // Spent lowering and interpreting since the last request for a compilation.
  std::chrono::nanoseconds time_lost_{0};
};

}  // namespace weir::cache

#endif  // WEIR_RUNTIME_API_CACHE_CLUSTER_CACHE_H_
