// A parsed GraphDef, with its nodes, functions and op signatures to hand.

#ifndef WEIR_COMPILER_FORMATS_GRAPHDEF_GRAPH_H_
#define WEIR_COMPILER_FORMATS_GRAPHDEF_GRAPH_H_

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/formats/graphdef/node_graph.h"
#include "compiler/formats/proto/graph.pb.h"
#include "compiler/ops/op_table.h"
#include "llvm/ADT/StringMap.h"
#include "runtime/core/attributes.h"

namespace weir::formats {

// Before this version a Placeholder wrote an unknown shape as an empty one.
inline constexpr int kScalarPlaceholderVersion = 22;

// One tensor that a node takes or makes.
struct NodePort {
  // Shared by the tensors of a list.
  std::string_view name;
  proto::DataType type;
};

// Keeps only the defaults that bear on the number and the types of tensors.
ops::Signature ToSignature(const proto::OpSignature& message);

// The tensors that `args`, a signature's inputs or its outputs, stand for at `node`.
std::vector<NodePort> PortsOf(const std::vector<ops::ArgDef>& args, const proto::Node& node,
                              const ops::Signature& signature);

// Errors are thrown as a Failure.
class Graph {
 public:
  using Signatures = google::protobuf::RepeatedPtrField<proto::OpSignature>;

  // `declared` is a MetaGraph's own list of signatures, which serves for the ops that `table`
  // lacks. `table` must outlive the graph.
  Graph(std::shared_ptr<const proto::Graph> message, const ops::OpTable& table,
        const Signatures& declared = {});

  const std::shared_ptr<const proto::Graph>& message() const { return message_; }
  const NodeGraph& nodes() const { return nodes_; }

  // Null if the library has no such function.
  const proto::Function* FindFunction(std::string_view name) const;

  // Null unless the node's op is in the table, and is not one that gives a graph its structure.
  const ops::OpDef* DefinitionOf(const proto::Node& node) const;

  bool Knows(const proto::Node& node) const { return SignatureOf(node) != nullptr; }

  // Nothing if the node's op is unknown.
  std::optional<std::vector<NodePort>> InputsOf(const proto::Node& node) const;
  std::optional<std::vector<NodePort>> OutputsOf(const proto::Node& node) const;

  // What a Placeholder or a variable declares; unknown for any other node.
  PartialShape DeclaredShape(const proto::Node& node) const;

 private:
  const ops::Signature* SignatureOf(const proto::Node& node) const;

  std::shared_ptr<const proto::Graph> message_;
  const ops::OpTable& table_;
  NodeGraph nodes_;
  llvm::StringMap<const proto::Function*> functions_;
  // Of functions, and of the ops for which DefinitionOf gives nothing.
  llvm::StringMap<ops::Signature> signatures_;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPHDEF_GRAPH_H_
