// Turns a part of a graph into a function, and a function back into nodes. Errors are thrown as a
// Failure.

#ifndef WEIR_COMPILER_GRAPH_FUNCTION_H_
#define WEIR_COMPILER_GRAPH_FUNCTION_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/graph/graph.h"

namespace weir::graph {

struct FunctionParts {
  std::string name;
  // Whether the name gets a suffix that depends on the definition.
  bool append_hash = false;
  // By default, every node but those of the inputs.
  std::optional<std::vector<Node*>> body;
  std::vector<Output> inputs;
  std::vector<Output> outputs;
  // The nodes that run though no output needs them.
  std::vector<Node*> control_outputs;
  // Each list may be left empty, for names that follow those of the nodes.
  std::vector<std::string> output_names;
  std::vector<std::string> control_output_names;
};

std::shared_ptr<proto::Function> MakeFunction(const Graph& graph, const FunctionParts& parts);

// Adds a copy of the function's body, with names under `scope`, and returns its outputs.
std::vector<Output> InlineFunction(const proto::Function& function, std::span<const Output> inputs,
                                   const std::string& scope, Graph& graph);

}  // namespace weir::graph

#endif  // WEIR_COMPILER_GRAPH_FUNCTION_H_
