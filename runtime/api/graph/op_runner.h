// Runs single ops and function calls at once, without a graph.

#ifndef WEIR_RUNTIME_API_GRAPH_OP_RUNNER_H_
#define WEIR_RUNTIME_API_GRAPH_OP_RUNNER_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/graph/library.h"
#include "compiler/graph/node_draft.h"
#include "runtime/api/graph/plan_cache.h"
#include "runtime/api/graph/workspace.h"

namespace mlir {
class MLIRContext;
}  // namespace mlir

namespace weir::graph {

// A host kernel is called directly. An op with a lowering starts on the reference engine, with no
// import and no compiler, and gets a plan once it proves large or frequent. So do function calls,
// from the start. Safe for concurrent use.
class OpRunner {
 public:
  explicit OpRunner(Workspace& workspace);
  ~OpRunner();

  // Attributes that follow from the inputs may be left out of `call`.
  Result<std::vector<Tensor>> Run(const NodeDraft& call, const Library& library,
                                  std::vector<Tensor> inputs, const RunOptions& options = {});

  // Forgets all that it has prepared. Call it when a function is removed.
  void Clear();

  const PlanCache& plans() const { return plans_; }

 private:
  struct Prepared;

  std::shared_ptr<Prepared> Prepare(const NodeDraft& call, const Library& library,
                                    const std::vector<Tensor>& inputs);
  std::vector<Tensor> RunKernel(const Prepared& op, std::vector<Tensor> inputs,
                                const RunOptions& options);
  Result<std::vector<Tensor>> Evaluate(Prepared& op, const std::vector<Tensor>& inputs);

  Workspace& workspace_;
  PlanCache plans_;

  std::mutex prepared_mutex_;
  std::unordered_map<std::string, std::shared_ptr<Prepared>> prepared_;

  std::mutex context_mutex_;
  std::unique_ptr<mlir::MLIRContext> context_;
};

}  // namespace weir::graph

#endif  // WEIR_RUNTIME_API_GRAPH_OP_RUNNER_H_
