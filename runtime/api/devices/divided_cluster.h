// Runs one partitioned cluster on the devices of a replica.

#ifndef WEIR_RUNTIME_API_DEVICES_DIVIDED_CLUSTER_H_
#define WEIR_RUNTIME_API_DEVICES_DIVIDED_CLUSTER_H_

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "compiler/driver/partitioned_cluster.h"
#include "runtime/api/cache/model_compiler.h"
#include "runtime/api/session_options.h"
#include "runtime/collectives/team.h"

namespace weir::devices {

// Who runs a cluster.
struct Crew {
  collectives::Team& team;
  collectives::Grid grid;
  int replica = 0;
  // The context for the kernels of a local device.
  std::function<RunContext(int device)> context_of;
};

// A device compiles its segments before its first run. All devices use one engine, so that what
// they compute twice they compute alike. Safe for concurrent use; errors are thrown as a Failure.
class DividedCluster {
 public:
  DividedCluster(std::unique_ptr<driver::PartitionedCluster> cluster,
                 cache::ModelCompiler& compiler, Engine engine);

  const driver::PartitionedCluster& cluster() const { return *cluster_; }

  // Every rank calls this with the whole arguments, and gets the whole results.
  void Run(const Crew& crew, std::span<const Tensor> arguments, std::span<Tensor> results);

 private:
  // A segment's code: one of the two, once it is ready.
  struct Code {
    std::mutex mutex;
    std::shared_ptr<const cache::Compilation> compilation;
    std::unique_ptr<driver::LoweredCluster> lowering;
    // Whether it gives its working memory back after each run.
    bool releases_workspace = false;
  };

  using Tensors = std::vector<Tensor>;

  Tensors RunDevice(const Crew& crew, int partition, std::span<const Tensor> arguments);
  void Share(const Crew& crew, const std::vector<Tensors>& tiles, std::span<Tensor> results) const;
  void CompileAll(collectives::DeviceId device, const RunContext& context);
  const Code& CodeFor(int segment, collectives::DeviceId device, const RunContext& context);

  std::unique_ptr<driver::PartitionedCluster> cluster_;
  cache::ModelCompiler& compiler_;
  Engine engine_;
  std::mutex mutex_;
  std::map<std::pair<int, collectives::DeviceId>, Code> code_;
  // Those that have begun to compile all their segments.
  std::set<collectives::DeviceId> compiling_devices_;
};

}  // namespace weir::devices

#endif  // WEIR_RUNTIME_API_DEVICES_DIVIDED_CLUSTER_H_
