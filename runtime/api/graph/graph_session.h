// Runs any part of a graph that may still grow, as TensorFlow's sessions do.

#ifndef WEIR_RUNTIME_API_GRAPH_GRAPH_SESSION_H_
#define WEIR_RUNTIME_API_GRAPH_GRAPH_SESSION_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "compiler/graph/graph.h"
#include "runtime/api/graph/plan_cache.h"
#include "runtime/api/graph/workspace.h"

namespace weir::graph {

struct Step {
  // A placeholder's shape is a hint: a tensor of another shape is taken too.
  std::vector<std::pair<Output, Tensor>> feeds;
  std::vector<Output> fetches;
  std::vector<Node*> targets;
};

// Variables, tables and random streams last as long as the session, whatever its steps fetch. Safe
// for concurrent use, also with changes to the graph that hold its lock.
class GraphSession {
 public:
  explicit GraphSession(std::shared_ptr<Graph> graph, const SessionOptions& options = {},
                        std::string asset_folder = "");

  Result<std::vector<Tensor>> Run(const Step& step, const RunOptions& options = {});

  Graph& graph() const { return *graph_; }
  Workspace& workspace() { return workspace_; }
  const PlanCache& plans() const { return plans_; }

 private:
  std::string KeyOf(const Step& step, bool is_traced) const;
  PlanRequest RequestFor(const Step& step, bool is_traced) const;

  const std::shared_ptr<Graph> graph_;
  Workspace workspace_;
  PlanCache plans_;
  // That of the graph, when the plans were made.
  std::atomic<int64_t> revision_ = 0;
};

}  // namespace weir::graph

#endif  // WEIR_RUNTIME_API_GRAPH_GRAPH_SESSION_H_
