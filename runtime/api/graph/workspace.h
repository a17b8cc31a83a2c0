// What all the runs of a session, or of an eager device, have in common.

#ifndef WEIR_RUNTIME_API_GRAPH_WORKSPACE_H_
#define WEIR_RUNTIME_API_GRAPH_WORKSPACE_H_

#include <memory>
#include <string>
#include <string_view>

#include "runtime/api/session.h"
#include "runtime/api/session_options.h"
#include "runtime/core/thread_pool.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/resource_store.h"

namespace weir::graph {

// Safe for concurrent use.
class Workspace {
 public:
  // Its ops may read the files in `asset_folder`, which may be empty, and no others. Without a
  // `pool` it makes its own.
  explicit Workspace(SessionOptions options, std::string asset_folder = "",
                     std::shared_ptr<ThreadPool> pool = nullptr);

  // From now on its ops may read and write whatever the process may, as TensorFlow's do.
  void AllowAllFiles();

  const SessionOptions& options() const { return options_; }
  const std::shared_ptr<ThreadPool>& pool() const { return pool_; }
  ResourceStore& resources() { return resources_; }
  const KernelEnvironment& environment() const { return environment_; }

  RunContext ContextFor(const RunOptions& options) const;

 private:
  std::shared_ptr<ThreadPool> pool_;
  SessionOptions options_;
  ResourceStore resources_;
  KernelEnvironment environment_;
};

// The op's own factory, except where a kernel must allow for other plans on the same workspace.
KernelFactory FindKernel(std::string_view op);

}  // namespace weir::graph

#endif  // WEIR_RUNTIME_API_GRAPH_WORKSPACE_H_
