// Runs a host program. Needs neither MLIR nor LLVM.

#ifndef WEIR_RUNTIME_EXECUTOR_EXECUTOR_H_
#define WEIR_RUNTIME_EXECUTOR_EXECUTOR_H_

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/core/idle_pool.h"
#include "runtime/core/run_context.h"
#include "runtime/core/tensor.h"
#include "runtime/executor/program.h"
#include "runtime/executor/wave_timer.h"
#include "runtime/kernels/kernel.h"

namespace weir::executor {

// How deeply functions may call one another, branches and loop bodies included.
inline constexpr int kMaxCallDepth = 1000;

// Whoever holds the clusters' code: a compilation cache, or a library compiled ahead of time.
class ClusterRunner {
 public:
  virtual ~ClusterRunner() = default;

  // Sets `results`, or throws a Failure. If the cluster has no compiled form for these arguments
  // and `may_decline` is set, returns false instead. Called from many threads at once.
  virtual bool Run(int cluster, std::span<const Tensor> arguments, std::span<Tensor> results,
                   bool may_decline, const RunContext& context) = 0;
};

// The factory for an op type's host kernel, or null.
using KernelFinder = std::function<KernelFactory(std::string_view op)>;

class Executor {
 public:
  // Makes each node's kernel. A node that has none fails only if it is reached. `program` must be
  // valid, and it and `clusters` must outlive the executor.
  Executor(const Program& program, const KernelFinder& find_kernel, KernelEnvironment environment,
           ClusterRunner& clusters);

  // Calls a function of the program. Throws a Failure that names the node at fault. Many threads
  // may call at once.
  void Run(int function, std::span<const Tensor> arguments, std::span<Tensor> results,
           const RunContext& context) const;

 private:
  class Frame;

  // What is worked out once about a function.
  struct FunctionPlan {
    // The most operands that an instruction has.
    size_t max_operands = 0;
    // The arguments that it reads at all.
    std::vector<int32_t> used_arguments;
    // The results that a cluster computes, each with its register.
    std::vector<std::pair<size_t, int32_t>> cluster_results;
  };

  const Program& program_;
  KernelEnvironment environment_;
  ClusterRunner& clusters_;
  std::vector<FunctionPlan> plans_;
  // These two have an entry for each node; a wave uses its first node's timer.
  std::vector<Kernel> kernels_;
  mutable std::vector<WaveTimer> timers_;
  // For each function, the registers of calls that have ended.
  mutable std::vector<IdlePool<std::vector<Tensor>>> idle_slots_;
};

}  // namespace weir::executor

#endif  // WEIR_RUNTIME_EXECUTOR_EXECUTOR_H_
