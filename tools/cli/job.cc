#include "tools/cli/job.h"

#include "runtime/collectives/grid.h"
#include "runtime/collectives/open_mpi.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

constexpr Flag kReplicas = {"--replicas", "N", "split the batch over N devices"};
constexpr Flag kShard = {"--shard", "N", "split the large weights over N devices"};

}  // namespace

FlagGroup DeviceFlags() {
  static constexpr Flag kFlags[] = {kReplicas, kShard};
  return {"Logical devices (threads, or under mpirun dealt over its ranks)", kFlags};
}

void ApplyDeviceFlags(const Arguments& arguments, SessionOptions& options) {
  options.replicas = arguments.Count(kReplicas, collectives::Grid::kMaxDevices).value_or(1);
  options.shards = arguments.Count(kShard, collectives::Grid::kMaxDevices).value_or(1);
}

void RunAsRank(RankCommand command, const Arguments& arguments) {
  collectives::Job job(collectives::ConnectToOpenMpi());
  try {
    command(arguments, job);
  } catch (...) {
    if (job.has_peers()) {
      PrintMessage(StrCat("rank ", job.rank(), ": ", CurrentExceptionStatus().message()));
      job.Abort(EXIT_FAILURE);
    }
    throw;
  }
}

}  // namespace weir::cli
