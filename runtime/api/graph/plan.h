// One choice of a graph's feeds, fetches and targets, imported and ready to run on a workspace.
// Errors are thrown as a Failure.

#ifndef WEIR_RUNTIME_API_GRAPH_PLAN_H_
#define WEIR_RUNTIME_API_GRAPH_PLAN_H_

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compiler/driver/description.h"
#include "runtime/api/graph/workspace.h"

namespace weir::proto {
class Graph;
}  // namespace weir::proto

namespace weir::graph {

struct PlanRequest {
  std::shared_ptr<const proto::Graph> graph;
  // Named for the tensors that they replace.
  std::vector<TensorDescription> feeds;
  std::vector<std::string> fetches;
  std::vector<std::string> targets;
  // Whether its runs must tell a profiler of every node.
  bool is_traced = false;
};

// A variable that the plan only reads is frozen: compiled in as a constant, so that weights are
// folded and packed. The plan is then good only for as long as the variable keeps its value.
//
// Safe for concurrent use.
class Plan {
 public:
  // Takes a variable's shared name.
  using MayFreeze = std::function<bool(const std::string&)>;

  Plan(const PlanRequest& request, Workspace& workspace, const MayFreeze& may_freeze);
  ~Plan();

  // Those of the frozen variables that have been written since.
  std::vector<std::string> ChangedVariables() const;

  std::vector<Tensor> Run(std::span<const Tensor> feeds, const RunOptions& options);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weir::graph

#endif  // WEIR_RUNTIME_API_GRAPH_PLAN_H_
