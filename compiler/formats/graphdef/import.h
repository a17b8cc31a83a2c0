// Imports a GraphDef into the tf_executor dialect, in the form that TensorFlow prints.

#ifndef WEIR_COMPILER_FORMATS_GRAPHDEF_IMPORT_H_
#define WEIR_COMPILER_FORMATS_GRAPHDEF_IMPORT_H_

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "compiler/formats/graphdef/graph.h"
#include "compiler/formats/graphdef/import_node.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir::formats {

// On an unknown op inside a function: the name of each of its results, which export needs.
inline constexpr llvm::StringLiteral kOutputNames = "weir.output_names";

// A part of the graph, to be imported as one function.
struct GraphEntry {
  struct Port {
    // What the user calls it, and what the graph does.
    std::string name;
    std::string tensor;
    // For an input, these replace what its node declares.
    std::optional<DType> dtype = std::nullopt;
    PartialShape shape = {};
  };

  // Each throws a Failure if it names something that `graph` lacks.
  Feeds FindFeeds(const NodeGraph& graph) const;
  std::vector<Edge> FindRoots(const NodeGraph& graph) const;

  std::string function;
  // A signature may give one tensor several names. The last of them feeds it.
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  // Nodes to run for their effects.
  std::vector<std::string> targets;
  // Whether to leave out the nodes that the outputs and the targets do not need.
  bool prune = true;
};

// Errors are thrown as a Failure. The IR is not verified.
class GraphImporter {
 public:
  // `reserved` are the symbols that no function of the library may take: those of all entries.
  GraphImporter(const Graph& graph, mlir::ModuleOp module, llvm::StringSet<> reserved);

  // Adds a public function, and privately the functions of the library that it needs.
  mlir::func::FuncOp Import(const GraphEntry& entry);

 private:
  mlir::FlatSymbolRefAttr SymbolFor(const std::string& function);
  mlir::Type InputType(const GraphEntry::Port& input) const;
  mlir::func::FuncOp AddFunction(llvm::StringRef name, mlir::TypeRange arguments);
  void ImportFunction(const proto::Function& message);

  const Graph& graph_;
  mlir::ModuleOp module_;
  NodeImporter nodes_;
  llvm::StringSet<> reserved_;
  llvm::StringMap<mlir::FlatSymbolRefAttr> symbols_;
  std::deque<const proto::Function*> pending_;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_GRAPHDEF_IMPORT_H_
