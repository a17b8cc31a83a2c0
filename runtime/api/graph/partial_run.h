// One run of a graph whose feeds arrive, and whose results are taken, a few at a time.

#ifndef WEIR_RUNTIME_API_GRAPH_PARTIAL_RUN_H_
#define WEIR_RUNTIME_API_GRAPH_PARTIAL_RUN_H_

#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "runtime/api/graph/graph_session.h"

namespace weir::graph {

// A node that two steps need is computed again, unless it is stateful: that runs once, and what it
// gave is kept. Safe for concurrent use.
class PartialRun {
 public:
  // Each feed and fetch may be used by one step. Throws a Failure.
  PartialRun(GraphSession& session, const std::vector<Output>& feeds,
             const std::vector<Output>& fetches);

  Result<std::vector<Tensor>> Run(const Step& step);

  // Whether every feed has been given and every fetch taken.
  bool is_finished();

 private:
  void Claim(const Step& step);
  std::vector<Node*> StatefulNodesOf(const Step& step) const;

  GraphSession& session_;
  std::mutex mutex_;
  std::set<Output> open_feeds_;
  std::set<Output> open_fetches_;
  // The feeds so far, and the outputs of the nodes in `finished_`.
  std::map<Output, Tensor> known_;
  std::set<const Node*> finished_;
};

}  // namespace weir::graph

#endif  // WEIR_RUNTIME_API_GRAPH_PARTIAL_RUN_H_
