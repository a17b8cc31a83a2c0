// Builds a loop out of Enter, Merge, Switch and Exit nodes. Errors are thrown as a Failure.

#ifndef WEIR_COMPILER_GRAPH_WHILE_LOOP_H_
#define WEIR_COMPILER_GRAPH_WHILE_LOOP_H_

#include <span>
#include <string>
#include <vector>

#include "compiler/graph/graph.h"

namespace weir::graph {

// A condition or a body, in a graph of its own.
struct LoopPart {
  const Graph& graph;
  // A placeholder for each of the loop's variables.
  std::vector<Output> inputs;
  // The condition, or the variables' next values.
  std::vector<Output> outputs;
};

// Adds the placeholders that stand for `variables`, tensors of `outer`, to `part`.
std::vector<Output> AddLoopInputs(Graph& outer, std::span<const Output> variables,
                                  const std::string& name, Graph& part);

// Returns the variables' last values.
std::vector<Output> AddWhileLoop(const std::string& name, std::span<const Output> initial,
                                 const LoopPart& condition, const LoopPart& body, Graph& graph);

}  // namespace weir::graph

#endif  // WEIR_COMPILER_GRAPH_WHILE_LOOP_H_
