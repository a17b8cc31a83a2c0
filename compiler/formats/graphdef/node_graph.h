// The edges between the nodes of a graph or of a function.

#ifndef WEIR_COMPILER_FORMATS_GRAPHDEF_NODE_GRAPH_H_
#define WEIR_COMPILER_FORMATS_GRAPHDEF_NODE_GRAPH_H_

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/formats/proto/graph.pb.h"
#include "llvm/ADT/StringMap.h"

namespace weir::formats {

// Where an input comes from.
struct Edge {
  static constexpr int kArgument = -1;
  static constexpr int kControl = -1;

  bool is_argument() const { return node == kArgument; }
  bool is_control() const { return index == kControl; }

  // A position among the nodes, or kArgument.
  int node = 0;
  // A position among the arguments, the node's outputs, or the list called `output`; or kControl.
  int index = 0;
  // Only functions name their nodes' outputs.
  std::string_view output;
};

// Maps a node and one of its outputs to the argument that replaces it.
using Feeds = std::map<std::pair<int, int>, int>;

struct ScheduledNode {
  int node = 0;
  // Data inputs first. A fed tensor is an argument.
  std::vector<Edge> inputs;
};

// Refers to the message that it is made from. Errors are thrown as a Failure.
class NodeGraph {
 public:
  explicit NodeGraph(const proto::Graph& graph);
  explicit NodeGraph(const proto::Function& function);

  int size() const { return nodes_.size(); }
  const proto::Node& operator[](int node) const { return nodes_[node]; }

  // Reads "node", "node:1" or "^node"; in a function, "argument" or "node:output:1".
  std::optional<Edge> Find(std::string_view name) const;
  // The same, but an unknown name is an error that suggests a known one.
  Edge Resolve(std::string_view name) const;

  // The nodes that `roots` need, each after its inputs, and otherwise in the file's order. Only a
  // NextIteration node may come after a node that uses it.
  std::vector<ScheduledNode> Schedule(std::span<const Edge> roots, const Feeds& feeds = {}) const;

 private:
  void IndexNodes();
  std::vector<Edge> InputsOf(int node, const Feeds& feeds) const;

  const google::protobuf::RepeatedPtrField<proto::Node>& nodes_;
  llvm::StringMap<int> positions_;
  llvm::StringMap<int> arguments_;
};

// `edge`, or the argument that replaces it. Nothing for a control edge from a fed Placeholder.
std::optional<Edge> ApplyFeeds(const NodeGraph& graph, Edge edge, const Feeds& feeds);

// Null if the node has no such attribute.
const proto::AttrValue* FindAttr(const proto::Node& node, std::string_view name);

// "node 'dense/MatMul' (MatMul)".
std::string Describe(const proto::Node& node);

// A Placeholder that has no default.
bool IsPlaceholder(const proto::Node& node);
bool IsNextIteration(const proto::Node& node);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPHDEF_NODE_GRAPH_H_
