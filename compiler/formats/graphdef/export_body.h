// Writes the nodes of one function's graph, and keeps track of their names.

#ifndef WEIR_COMPILER_FORMATS_GRAPHDEF_EXPORT_BODY_H_
#define WEIR_COMPILER_FORMATS_GRAPHDEF_EXPORT_BODY_H_

#include <string>

#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/formats/proto/graph.pb.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::formats {

// Errors are thrown as a Failure.
class BodyExporter {
 public:
  using Nodes = google::protobuf::RepeatedPtrField<proto::Node>;

  // `function` must only return the results of one graph, whose islands hold one op each.
  // `in_library` says whether it becomes a FunctionDef, whose nodes name their inputs differently.
  BodyExporter(mlir::func::FuncOp function, Nodes& nodes, bool in_library);

  // Keeps `name` from any node that does not ask for it. Returns whether it was free.
  bool Reserve(llvm::StringRef name) { return taken_.try_emplace(name, 0).second; }
  // A free and valid name like `wanted`, which is then taken.
  std::string UniqueName(llvm::StringRef wanted);
  // Gives a reserved name to one of the graph's nodes.
  void Assign(mlir::Operation* node, std::string name) { assigned_[node] = std::move(name); }
  // Says how nodes refer to one of the function's arguments.
  void Define(mlir::Value value, std::string reference) {
    references_[value] = std::move(reference);
  }

  void ExportNodes();

  // How an input refers to a value or to a control.
  const std::string& Reference(mlir::Value value) const { return references_.at(value); }

  // What the function returns, as values inside the graph, and the nodes that must run besides.
  llvm::SmallVector<mlir::Value> Results() const;
  llvm::SmallVector<mlir::Value> Effects() const;

 private:
  void Export(mlir::Operation& op);
  void AddInputs(mlir::ValueRange inputs, proto::Node& node) const;

  mlir::func::FuncOp function_;
  tf_executor::GraphOp graph_;
  Nodes& nodes_;
  bool in_library_;
  // For each name, the last suffix tried on it.
  llvm::StringMap<int> taken_;
  llvm::DenseMap<mlir::Operation*, std::string> assigned_;
  llvm::DenseMap<mlir::Value, std::string> references_;
  // NextIteration nodes, by their tokens.
  llvm::DenseMap<mlir::Value, proto::Node*> sources_;
};

// Whether TensorFlow accepts `name` for a node.
bool IsValidNodeName(llvm::StringRef name);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPHDEF_EXPORT_BODY_H_
