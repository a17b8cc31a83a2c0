#include "compiler/driver/graph_drawing.h"

#include <utility>

#include "compiler/bridge/clustering/cluster_former.h"
#include "compiler/bridge/clustering/compilability.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/driver/describe.h"
#include "compiler/driver/host_model.h"
#include "llvm/ADT/MapVector.h"
#include "mlir/Support/DebugStringHelper.h"

namespace weir::driver {
namespace {

using mlir::func::FuncOp;

// The functions to draw, each with the cluster that it is part of, if any.
using Agenda = llvm::MapVector<mlir::Operation*, llvm::StringRef>;

std::string TypeText(mlir::Type type) {
  const auto tensor = llvm::dyn_cast<mlir::TensorType>(type);
  const std::optional<DType> dtype = tf::DTypeOf(type);
  if (!tensor || !dtype) return mlir::debugString(type);
  const std::optional<Dims> dims = tf::ShapeOf(tensor).dims;
  return StrCat(*dtype, dims ? ToString(*dims) : "[*]");
}

void Place(mlir::Operation* op, llvm::StringRef cluster, DrawnNode& node) {
  node.place = cluster.empty() ? "host" : cluster.str();
  if (auto reason = op->getAttrOfType<mlir::StringAttr>(clustering::kHostReasonAttr)) {
    node.reason = reason.str();
  }
  if (auto fault = op->getAttrOfType<mlir::StringAttr>(clustering::kUnsupportedReasonAttr)) {
    node.place = "unsupported";
    node.reason = fault.str();
  }
}

class FunctionDrawer {
 public:
  FunctionDrawer(const mlir::SymbolTable& symbols, Agenda& agenda)
      : symbols_(symbols), agenda_(agenda) {}

  DrawnFunction Draw(FuncOp function, llvm::StringRef cluster) {
    const bool is_main = function.getName() == kMainFunction;
    AddInputs(function, is_main ? DescribeInputs(function) : std::vector<TensorDescription>());
    for (mlir::Operation& op : function.front().without_terminator()) {
      if (auto call = llvm::dyn_cast<tf_device::ClusterFuncOp>(op)) {
        AddCluster(call);
      } else {
        AddNode(&op, cluster);
      }
    }
    AddOutputs(function, is_main ? DescribeOutputs(function) : std::vector<TensorDescription>());
    return {function.getName().str(), std::move(nodes_)};
  }

 private:
  void AddInputs(FuncOp function, const std::vector<TensorDescription>& names) {
    for (const auto [index, argument] : llvm::enumerate(function.getArguments())) {
      producers_[argument] = static_cast<int>(nodes_.size());
      nodes_.push_back({.name = names.empty() ? StrCat("arg", index) : names[index].name,
                        .op = "input",
                        .results = {TypeText(argument.getType())}});
    }
  }

  void AddOutputs(FuncOp function, const std::vector<TensorDescription>& names) {
    mlir::Operation* terminator = function.front().getTerminator();
    for (const auto [index, value] : llvm::enumerate(terminator->getOperands())) {
      DrawnNode node = {.name = names.empty() ? StrCat("result", index) : names[index].name,
                        .op = "output",
                        .results = {TypeText(value.getType())}};
      Read(value, node);
      nodes_.push_back(std::move(node));
    }
  }

  void AddCluster(tf_device::ClusterFuncOp call) {
    auto cluster = symbols_.lookup<FuncOp>(call.getFunc());
    if (cluster.isExternal()) return AddNode(call, /*cluster=*/"");
    Alias(cluster.getArguments(), call->getOperands());
    for (mlir::Operation& op : cluster.front().without_terminator()) {
      AddNode(&op, cluster.getName());
    }
    Alias(call->getResults(), cluster.front().getTerminator()->getOperands());
  }

  void AddNode(mlir::Operation* op, llvm::StringRef cluster) {
    if (op->hasTrait<mlir::OpTrait::ConstantLike>()) return;

    const llvm::StringRef type = tf::OpType(op);
    DrawnNode node = {.name = tf::NodeName(op).str(),
                      .op = (type.empty() ? op->getName().getStringRef() : type).str()};
    Place(op, cluster, node);
    for (const mlir::Value operand : op->getOperands()) Read(operand, node);
    for (const mlir::Value result : op->getResults()) {
      node.results.push_back(TypeText(result.getType()));
      producers_[result] = static_cast<int>(nodes_.size());
    }
    for (const mlir::FlatSymbolRefAttr name : clustering::Callees(op)) {
      auto callee = symbols_.lookup<FuncOp>(name.getAttr());
      if (!callee || callee.isExternal()) continue;
      node.callees.push_back(name.getValue().str());
      agenda_.insert({callee, cluster});
    }
    nodes_.push_back(std::move(node));
  }

  void Read(mlir::Value value, DrawnNode& node) const {
    if (const auto producer = producers_.find(value); producer != producers_.end()) {
      node.inputs.push_back(producer->second);
    } else {
      node.constants.push_back(TypeText(value.getType()));
    }
  }

  void Alias(mlir::ValueRange aliases, mlir::ValueRange values) {
    for (const auto [alias, value] : llvm::zip(aliases, values)) {
      if (!producers_.contains(value)) continue;
      const int producer = producers_.lookup(value);
      producers_[alias] = producer;
    }
  }

  const mlir::SymbolTable& symbols_;
  Agenda& agenda_;
  std::vector<DrawnNode> nodes_;
  llvm::DenseMap<mlir::Value, int> producers_;
};

}  // namespace

std::vector<DrawnFunction> DrawFunctions(mlir::Operation* module) {
  const mlir::SymbolTable symbols(module);
  const bool is_one_cluster = HasStablehlo(llvm::cast<mlir::ModuleOp>(module));
  Agenda agenda;
  for (const llvm::StringRef name :
       {llvm::StringRef(kMainFunction), llvm::StringRef(kInitFunction)}) {
    auto function = symbols.lookup<FuncOp>(name);
    if (function && !function.isExternal()) agenda.insert({function, is_one_cluster ? name : ""});
  }

  std::vector<DrawnFunction> functions;
  while (functions.size() < agenda.size()) {
    const auto [function, cluster] = *(agenda.begin() + std::ssize(functions));
    functions.push_back(
        FunctionDrawer(symbols, agenda).Draw(llvm::cast<FuncOp>(function), cluster));
  }
  return functions;
}

}  // namespace weir::driver
