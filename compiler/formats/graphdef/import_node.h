// Turns one node into one op of a tf_executor.graph.

#ifndef WEIR_COMPILER_FORMATS_GRAPHDEF_IMPORT_NODE_H_
#define WEIR_COMPILER_FORMATS_GRAPHDEF_IMPORT_NODE_H_

#include <string>
#include <string_view>
#include <vector>

#include "compiler/formats/graphdef/attributes.h"
#include "compiler/formats/graphdef/graph.h"
#include "mlir/IR/Builders.h"

namespace weir::formats {

struct NodeOperands {
  llvm::SmallVector<mlir::Value> data;
  llvm::SmallVector<mlir::Value> controls;
};

// Every op that this makes has the node's outputs as its first results and a control as its last.
// Errors are thrown as a Failure.
class NodeImporter {
 public:
  NodeImporter(const Graph& graph, mlir::MLIRContext* context,
               const AttributeImporter::SymbolFor& symbol_for)
      : graph_(graph),
        context_(context),
        symbol_for_(symbol_for),
        attributes_(context, graph.message(), symbol_for) {}

  // `function` is the name of the function that holds the node, if one does.
  mlir::Operation* Import(mlir::OpBuilder& builder, const proto::Node& node,
                          std::string_view function, const NodeOperands& operands,
                          const std::vector<NodePort>& outputs);

  // The two halves of a NextIteration node.
  mlir::Operation* ImportSource(mlir::OpBuilder& builder, const proto::Node& node,
                                const std::vector<NodePort>& outputs);
  void ImportSink(mlir::OpBuilder& builder, const proto::Node& node, mlir::Operation* source,
                  const NodeOperands& operands);

  // Adds `messages` to `attributes`, with `prefix` before each name. Stale hints are left out.
  void ImportAttributes(const google::protobuf::RepeatedPtrField<proto::Attr>& messages,
                        std::string_view prefix, mlir::NamedAttrList& attributes);

 private:
  mlir::NamedAttrList AttributesOf(const proto::Node& node);
  void ApplyDefinition(const proto::Node& node, const ops::OpDef& definition,
                       mlir::NamedAttrList& attributes);
  llvm::SmallVector<mlir::Type> ResultTypes(const proto::Node& node,
                                            const std::vector<NodePort>& outputs,
                                            const mlir::NamedAttrList& attributes) const;

  const Graph& graph_;
  mlir::MLIRContext* context_;
  AttributeImporter::SymbolFor symbol_for_;
  AttributeImporter attributes_;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPHDEF_IMPORT_NODE_H_
