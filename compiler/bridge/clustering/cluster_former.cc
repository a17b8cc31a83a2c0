#include "compiler/bridge/clustering/cluster_former.h"

#include <string>
#include <variant>
#include <vector>

#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_device/ops.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace weir::clustering {
namespace {

using mlir::func::FuncOp;

// The values that cross a cluster's border.
struct Border {
  llvm::SetVector<mlir::Value> inputs;
  llvm::SmallVector<mlir::Value> outputs;
};

std::vector<std::string> AvailableDevices(mlir::ModuleOp module) {
  std::vector<std::string> names;
  mlir::Attribute devices = module->getAttr(kDevicesAttr);
  if (const auto described = llvm::dyn_cast_or_null<mlir::DictionaryAttr>(devices)) {
    for (const mlir::NamedAttribute device : described) names.push_back(device.getName().str());
  } else if (devices) {
    devices.walk([&](mlir::StringAttr name) { names.push_back(name.str()); });
  }
  return names;
}

auto Contents(const PlannedCluster& cluster) {
  return llvm::concat<mlir::Operation* const>(cluster.repeated_ops, cluster.ops);
}

// Constants are copied into each cluster that uses them, so they are never inputs.
llvm::SetVector<mlir::Value> InputsOf(const PlannedCluster& cluster) {
  llvm::DenseSet<mlir::Operation*> inside;
  llvm::SetVector<mlir::Value> inputs;
  for (mlir::Operation* op : Contents(cluster)) {
    inside.insert(op);
    for (const mlir::Value operand : op->getOperands()) {
      mlir::Operation* producer = operand.getDefiningOp();
      if (!inside.contains(producer) && !llvm::isa_and_present<tf::ConstOp>(producer)) {
        inputs.insert(operand);
      }
    }
  }
  return inputs;
}

// One for each step; a host op's is empty.
std::vector<Border> FindBorders(const std::vector<PlannedStep>& steps, mlir::Block& body) {
  std::vector<Border> borders(steps.size());
  llvm::DenseSet<mlir::Value> handed_over;
  const auto hand_to_host = [&](mlir::Operation* op) {
    handed_over.insert(op->operand_begin(), op->operand_end());
  };
  hand_to_host(body.getTerminator());

  for (auto [step, border] : llvm::reverse(llvm::zip(steps, borders))) {
    const auto* cluster = std::get_if<PlannedCluster>(&step);
    if (cluster == nullptr) {
      std::get<PlannedHostOp>(step).op->walk(hand_to_host);
      continue;
    }
    for (mlir::Operation* op : cluster->ops) {
      for (const mlir::Value result : op->getResults()) {
        if (handed_over.contains(result)) border.outputs.push_back(result);
      }
    }
    border.inputs = InputsOf(*cluster);
    handed_over.insert(border.inputs.begin(), border.inputs.end());
  }
  return borders;
}

FuncOp CopyIntoFunction(const PlannedCluster& cluster, const Border& border,
                        const std::string& name) {
  const mlir::Location location = cluster.ops.front()->getLoc();
  mlir::OpBuilder builder(location.getContext());
  const mlir::ValueRange inputs = border.inputs.getArrayRef();
  FuncOp function = FuncOp::create(
      location, name,
      builder.getFunctionType(inputs.getTypes(), mlir::ValueRange(border.outputs).getTypes()));
  function.setPrivate();
  builder.setInsertionPointToStart(function.addEntryBlock());

  mlir::IRMapping copies;
  copies.map(inputs, function.getArguments());
  for (mlir::Operation* op : Contents(cluster)) {
    for (const mlir::Value operand : op->getOperands()) {
      if (!copies.contains(operand)) builder.clone(*operand.getDefiningOp(), copies);
    }
    builder.clone(*op, copies);
  }
  const auto copy_of = [&](mlir::Value value) { return copies.lookup(value); };
  builder.create<mlir::func::ReturnOp>(location, llvm::map_to_vector(border.outputs, copy_of));
  return function;
}

mlir::Operation* CreateCall(mlir::OpBuilder& builder, const PlannedCluster& cluster,
                            const Border& border, FuncOp function) {
  mlir::Operation* call = builder.create<tf_device::ClusterFuncOp>(
      function.getLoc(), function.getResultTypes(), mlir::SymbolRefAttr::get(function),
      border.inputs.getArrayRef());
  if (!cluster.device.empty()) call->setAttr("device", builder.getStringAttr(cluster.device));
  if (cluster.needs_fallback) call->setAttr(kNeedsFallbackAttr, builder.getUnitAttr());
  return call;
}

// Erases the ops that the clusters have copied, and the constants that only they used.
void EraseOriginals(const std::vector<PlannedStep>& steps, mlir::Block& body) {
  for (const PlannedStep& step : llvm::reverse(steps)) {
    const auto* cluster = std::get_if<PlannedCluster>(&step);
    if (cluster == nullptr) continue;
    for (mlir::Operation* op : llvm::reverse(cluster->ops)) op->erase();
  }
  for (tf::ConstOp constant : llvm::make_early_inc_range(body.getOps<tf::ConstOp>())) {
    if (constant->use_empty()) constant.erase();
  }
}

}  // namespace

ClusterFormer::ClusterFormer(mlir::ModuleOp module, int max_cluster_size)
    : max_cluster_size_(max_cluster_size),
      symbols_(module),
      compilability_(symbols_),
      devices_(AvailableDevices(module)) {}

void ClusterFormer::AddEntry(FuncOp function) {
  const auto name = mlir::FlatSymbolRefAttr::get(function);
  host_versions_[name] = name;
  tasks_.push_back({function});
}

mlir::FlatSymbolRefAttr ClusterFormer::AddFallback(mlir::FlatSymbolRefAttr cluster) {
  return HostVersion(cluster, /*is_fallback=*/true);
}

std::vector<mlir::Operation*> ClusterFormer::Run() {
  std::vector<mlir::Operation*> calls;
  for (; !tasks_.empty(); tasks_.pop_front()) {
    if (tasks_.front().function.getBody().hasOneBlock()) Form(tasks_.front(), calls);
  }
  return calls;
}

mlir::FlatSymbolRefAttr ClusterFormer::HostVersion(mlir::FlatSymbolRefAttr name, bool is_fallback) {
  const auto [entry, is_new] = host_versions_.try_emplace(name, name);
  FuncOp original = symbols_.lookup<FuncOp>(name.getAttr());
  if (!is_new || !original) return entry->second;

  FuncOp copy = original.clone();
  copy.setName((name.getValue() + "_on_host").str());
  copy.setPrivate();
  entry->second = mlir::FlatSymbolRefAttr::get(symbols_.insert(copy));
  tasks_.push_back({copy, is_fallback});
  return entry->second;
}

void ClusterFormer::KeepOnHost(const PlannedHostOp& step) {
  mlir::Operation* op = step.op;
  if (!Callees(op).empty()) {
    mlir::AttrTypeReplacer replacer;
    replacer.addReplacement([&](mlir::FlatSymbolRefAttr callee) {
      return std::pair<mlir::Attribute, mlir::WalkResult>(
          HostVersion(callee, /*is_fallback=*/false), mlir::WalkResult::skip());
    });
    replacer.replaceElementsIn(op);
  }
  op->setAttr(step.is_supported ? kHostReasonAttr : kUnsupportedReasonAttr,
              mlir::StringAttr::get(op->getContext(), step.reason));
}

void ClusterFormer::Form(const Task& task, std::vector<mlir::Operation*>& calls) {
  mlir::Block& body = FuncOp(task.function).front();
  const std::vector<PlannedStep> steps =
      PlanClusters(body, compilability_, devices_,
                   {.max_cluster_size = max_cluster_size_, .is_fallback = task.is_fallback});
  const std::vector<Border> borders = FindBorders(steps, body);

  // Clusters copy from the original ops, so no use is redirected until all of them have.
  std::vector<std::pair<const Border*, mlir::Operation*>> replacements;
  mlir::OpBuilder builder(body.getTerminator());
  for (const auto [step, border] : llvm::zip(steps, borders)) {
    if (const auto* host_op = std::get_if<PlannedHostOp>(&step)) {
      host_op->op->moveBefore(body.getTerminator());
      KeepOnHost(*host_op);
      continue;
    }
    const auto& cluster = std::get<PlannedCluster>(step);
    if (border.outputs.empty() && llvm::all_of(cluster.ops, mlir::isMemoryEffectFree)) continue;

    const FuncOp function = CopyIntoFunction(cluster, border, NextClusterName());
    symbols_.insert(function);
    calls.push_back(CreateCall(builder, cluster, border, function));
    replacements.emplace_back(&border, calls.back());
  }

  for (const auto [border, call] : replacements) {
    for (auto [output, result] : llvm::zip(border->outputs, call->getResults())) {
      mlir::Value(output).replaceAllUsesWith(result);
    }
  }
  EraseOriginals(steps, body);
}

std::string ClusterFormer::NextClusterName() {
  std::string name;
  do {
    name = "cluster_" + std::to_string(cluster_count_++);
  } while (symbols_.lookup(name) != nullptr);
  return name;
}

}  // namespace weir::clustering
