// The flags that divide a run over logical devices, and the processes that `mpirun` starts.

#ifndef WEIR_TOOLS_CLI_JOB_H_
#define WEIR_TOOLS_CLI_JOB_H_

#include "runtime/api/session_options.h"
#include "runtime/collectives/job.h"
#include "tools/cli/arguments.h"

namespace weir::cli {

FlagGroup DeviceFlags();
void ApplyDeviceFlags(const Arguments& arguments, SessionOptions& options);

// A command that every process of a job runs. It finishes the job before it writes anything, and
// only rank 0 writes. If it fails before that, its rank says why and ends all the processes.
using RankCommand = void (*)(const Arguments&, collectives::Job&);

void RunAsRank(RankCommand command, const Arguments& arguments);

template <RankCommand kCommand>
void AsRank(const Arguments& arguments) {
  RunAsRank(kCommand, arguments);
}

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_JOB_H_
