// Adds the nodes and functions of a GraphDef to a graph.

#ifndef WEIR_COMPILER_GRAPH_IMPORT_H_
#define WEIR_COMPILER_GRAPH_IMPORT_H_

#include <compare>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/graph.h"

namespace weir::graph {

// An output of a node in the GraphDef.
struct TensorName {
  static constexpr int kControl = -1;

  // Reads "node", "node:1" or "^node".
  static TensorName Parse(std::string_view text);

  auto operator<=>(const TensorName&) const = default;

  std::string node;
  int index = 0;
};

// Names are those of the GraphDef.
struct ImportOptions {
  // Goes before each name, with a slash.
  std::string prefix;
  // Whether a name or prefix that is in use gets a number. Otherwise it is an error.
  bool uniquify_names = false;
  bool uniquify_prefix = false;
  std::string default_device;
  // Tensors of the graph that replace those of the GraphDef as inputs.
  std::map<TensorName, Output> replacements;
  // Nodes of the graph that run before all new nodes.
  std::vector<Node*> control_inputs;
  std::vector<TensorName> return_outputs;
  std::vector<std::string> return_nodes;
  // A node whose op only Weir lacks is always taken, and fails the runs that need it. This extends
  // that to ops that TensorFlow lacks too.
  bool allow_any_op = false;
};

struct ImportResults {
  std::vector<Output> outputs;
  std::vector<Node*> nodes;
  // The replaced tensors that the GraphDef does not have.
  std::vector<TensorName> missing_replacements;
};

// The graph takes over the message, and changes it. On an error, these throw a Failure and leave
// the graph as it was.
ImportResults Import(std::shared_ptr<proto::Graph> message, const ImportOptions& options,
                     Graph& graph);
ImportResults ImportSerialized(std::string_view bytes, const ImportOptions& options, Graph& graph);
ImportResults ImportCopy(const Graph& source, const ImportOptions& options, Graph& graph);

}  // namespace weir::graph

#endif  // WEIR_COMPILER_GRAPH_IMPORT_H_
