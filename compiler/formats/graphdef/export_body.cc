#include "compiler/formats/graphdef/export_body.h"

#include <algorithm>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/formats/files/error_context.h"
#include "compiler/formats/graphdef/export_node.h"
#include "llvm/ADT/StringExtras.h"

namespace weir::formats {
namespace {

bool CanStartName(char c) { return llvm::isAlnum(c) || c == '.'; }
bool CanContinueName(char c) { return CanStartName(c) || llvm::StringRef("_/->").contains(c); }

tf_executor::GraphOp GraphOf(mlir::func::FuncOp function) {
  const bool fits = function.getBody().hasOneBlock() && llvm::hasNItems(function.front(), 2);
  auto graph = fits ? llvm::dyn_cast<tf_executor::GraphOp>(function.front().front()) : nullptr;
  Require(graph != nullptr, "expected its body to be one tf_executor.graph");
  return graph;
}

}  // namespace

BodyExporter::BodyExporter(mlir::func::FuncOp function, Nodes& nodes, bool in_library)
    : function_(function), graph_(GraphOf(function)), nodes_(nodes), in_library_(in_library) {}

std::string BodyExporter::UniqueName(llvm::StringRef wanted) {
  std::string stem = wanted.str();
  std::ranges::replace_if(stem, std::not_fn(CanContinueName), '_');
  if (!IsValidNodeName(stem)) stem.insert(0, "node");
  std::string name = stem;
  while (!Reserve(name)) name = StrCat(stem, "_", ++taken_[stem]);
  return name;
}

void BodyExporter::ExportNodes() {
  for (mlir::Operation& op : graph_.getBody()->without_terminator()) {
    if (auto sink = llvm::dyn_cast<tf_executor::NextIterationSinkOp>(op)) {
      AddInputs(sink->getOperands().drop_front(), *sources_.at(sink.getToken()));
    } else {
      Export(op);
    }
  }
}

llvm::SmallVector<mlir::Value> BodyExporter::Results() const {
  tf_executor::FetchOp fetch = tf_executor::GraphOp(graph_).getFetch();
  return llvm::map_to_vector(graph_->getNextNode()->getOperands(), [&](mlir::Value value) {
    auto result = llvm::dyn_cast<mlir::OpResult>(value);
    return result ? fetch.getOperand(result.getResultNumber()) : value;
  });
}

llvm::SmallVector<mlir::Value> BodyExporter::Effects() const {
  return llvm::filter_to_vector(tf_executor::GraphOp(graph_).getFetch().getOperands(),
                                tf_executor::IsControl);
}

void BodyExporter::Export(mlir::Operation& op) {
  auto island = llvm::dyn_cast<tf_executor::IslandOp>(op);
  mlir::Operation* inner = island ? island.getWrappedOp() : &op;
  Require(inner != nullptr, "expected one op in each island; run tf-executor-break-up-islands");

  proto::Node& node = *nodes_.Add();
  const llvm::StringRef type = inner->getName().stripDialect();
  const llvm::StringRef name = tf::NodeName(inner);
  const auto assigned = assigned_.find(&op);
  node.set_name(assigned != assigned_.end() ? assigned->second
                                            : UniqueName(name.empty() ? type : name));
  const std::vector<std::string> outputs = WithContext(
      StrCat("node '", node.name(), "' (", type, ")"), [&] { return ExportNode(inner, node); });
  AddInputs(inner->getOperands(), node);
  if (island) AddInputs(island.getControlInputs(), node);

  for (const mlir::OpResult result : op.getResults()) {
    const unsigned index = result.getResultNumber();
    if (tf_executor::IsControl(result)) {
      Define(result, "^" + node.name());
    } else if (llvm::isa<tf_executor::TokenType>(result.getType())) {
      sources_[result] = &node;
    } else if (in_library_) {
      Define(result, StrCat(node.name(), ":", outputs[index]));
    } else {
      Define(result, index == 0 ? node.name() : StrCat(node.name(), ":", index));
    }
  }
}

void BodyExporter::AddInputs(mlir::ValueRange inputs, proto::Node& node) const {
  for (const mlir::Value input : inputs) node.add_input(Reference(input));
}

bool IsValidNodeName(llvm::StringRef name) {
  return !name.empty() && CanStartName(name[0]) && llvm::all_of(name, CanContinueName);
}

}  // namespace weir::formats
