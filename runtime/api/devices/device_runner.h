// Runs a session's clusters on logical devices, where the model or the options ask for that.

#ifndef WEIR_RUNTIME_API_DEVICES_DEVICE_RUNNER_H_
#define WEIR_RUNTIME_API_DEVICES_DEVICE_RUNNER_H_

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "runtime/api/cache/model_cache.h"
#include "runtime/api/devices/divided_cluster.h"
#include "runtime/api/session_options.h"
#include "runtime/collectives/job.h"
#include "runtime/collectives/replicated_call.h"
#include "runtime/collectives/team.h"
#include "runtime/core/thread_pool.h"
#include "runtime/executor/executor.h"

namespace weir::devices {

// Every rank runs all of the host program, that of each replica too, and so has the same variables
// and tables as the others. Only the clusters are divided. Safe for concurrent use, but the calls
// that use devices take turns. Errors are thrown as a Failure.
class DeviceRunner final : public executor::ClusterRunner, public collectives::Replicator {
 public:
  // `cache` runs the clusters that stay on one device, and must outlive this.
  DeviceRunner(cache::ModelCache& cache, const SessionOptions& options,
               executor::KernelFinder find_kernel, KernelEnvironment environment);
  ~DeviceRunner() override;

  // The host program to run, in which all ranks draw the same random numbers.
  const executor::Program& program() const;

  // Tells which dimension of the clusters' arguments is the batch.
  void NoteInputs(std::span<const Tensor> inputs);

  bool Run(int cluster, std::span<const Tensor> arguments, std::span<Tensor> results,
           bool may_decline, const RunContext& context) override;

  void Call(const std::string& function, collectives::Grid grid, std::span<const Tensor> arguments,
            std::span<Tensor> results, const RunContext& context) override;

  const collectives::Traffic& traffic() const { return traffic_; }

 private:
  class Replica;

  struct Plan {
    int cluster = 0;
    collectives::Grid grid;
    driver::CallPattern pattern;
    // Null if the cluster has no compiled form for these calls.
    std::shared_ptr<DividedCluster> divided;
  };

  void WithTeam(collectives::Grid grid, const RunContext& context,
                const std::function<void(const Crew&)>& body);
  std::shared_ptr<DividedCluster> Divide(int cluster, collectives::Grid grid,
                                         std::span<const Tensor> arguments, bool may_decline);
  executor::Program SeededProgram(int64_t stream) const;

  cache::ModelCache& cache_;
  const SessionOptions options_;
  const executor::KernelFinder find_kernel_;
  const KernelEnvironment environment_;
  collectives::Job alone_;
  collectives::Job& job_;
  // 0 unless there are several ranks.
  int64_t seed_ = 0;
  executor::Program seeded_program_;
  std::atomic<int64_t> batch_size_{0};
  collectives::Traffic traffic_;

  std::mutex plans_mutex_;
  // The one that was used last comes first.
  std::deque<Plan> plans_;

  // Held during a call on devices, and guards what follows.
  std::mutex team_mutex_;
  std::vector<std::unique_ptr<Replica>> replicas_;
  // By their size, and then by device.
  std::map<int, std::map<int, ThreadPool>> pools_;
};

}  // namespace weir::devices

#endif  // WEIR_RUNTIME_API_DEVICES_DEVICE_RUNNER_H_
