#include "compiler/transforms/coarsen_islands.h"

#include <algorithm>
#include <map>
#include <vector>

#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/dataflow/nodes.h"
#include "compiler/transforms/pass.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace weir {
namespace {

using llvm::SmallVector;
using mlir::Operation;
using mlir::Value;
using tf_executor::GraphOp;
using tf_executor::IslandOp;

// Labels each value by the outputs of other nodes that it comes from through islands alone. Islands
// of one label are dead together, and no path between two of them leaves that label, so merging
// them makes no cycle.
class Labels {
 public:
  int Of(IslandOp island) {
    std::vector<int> parts;
    for (const Value input : tf_executor::InputsOf(island)) {
      const auto [entry, is_new] = of_values_.try_emplace(input, parts_.size());
      if (is_new) parts_.emplace_back();
      if (entry->second != kNone) parts.push_back(entry->second);
    }
    llvm::sort(parts);
    parts.erase(llvm::unique(parts), parts.end());

    const int label = Combine(parts);
    for (const Value result : island.getResults()) of_values_[result] = label;
    return label;
  }

 private:
  static constexpr int kNone = 0;

  int Combine(const std::vector<int>& parts) {
    if (parts.empty()) return kNone;
    const std::vector<int>& within_last = parts_[parts.back()];
    if (std::includes(within_last.begin(), within_last.end(), parts.begin(), parts.end() - 1)) {
      return parts.back();
    }
    const auto [entry, is_new] = combinations_.try_emplace(parts, parts_.size());
    if (is_new) parts_.push_back(parts);
    return entry->second;
  }

  llvm::DenseMap<Value, int> of_values_;
  std::vector<std::vector<int>> parts_ = {{}};  // The labels that each one combines.
  std::map<std::vector<int>, int> combinations_;
};

void Merge(llvm::ArrayRef<IslandOp> islands) {
  const llvm::DenseSet<Operation*> members(islands.begin(), islands.end());
  mlir::Block* graph = islands.front()->getBlock();
  const auto is_outside = [&](mlir::OpOperand& use) {
    return !members.contains(graph->findAncestorOpInBlock(*use.getOwner()));
  };

  llvm::SetVector<Value> controls;
  SmallVector<Value> outputs;
  for (IslandOp island : islands) {
    for (const Value control : island.getControlInputs()) {
      if (!members.contains(control.getDefiningOp())) controls.insert(control);
    }
    for (const Value output : island.getOutputs()) {
      if (llvm::any_of(output.getUses(), is_outside)) outputs.push_back(output);
    }
  }

  const mlir::Location location = islands.front()->getLoc();
  mlir::OpBuilder builder(islands.back());
  auto merged =
      builder.create<IslandOp>(location, mlir::ValueRange(outputs).getTypes(),
                               builder.getType<tf_executor::ControlType>(), controls.getArrayRef());
  for (auto [output, result] : llvm::zip(outputs, merged.getOutputs())) {
    output.replaceUsesWithIf(result, is_outside);
  }

  mlir::Block* body = builder.createBlock(&merged.getBodyRegion());
  auto yield = builder.create<tf_executor::YieldOp>(location, outputs);
  for (IslandOp island : islands) {
    island.spill(body, yield->getIterator());
    island.getControl().replaceAllUsesWith(merged.getControl());
    island.erase();
  }
}

// A node that waited for several of the merged islands now waits for one several times.
void DropRepeatedControls(Operation& node) {
  llvm::SmallDenseSet<Value> seen;
  llvm::BitVector repeated;
  for (const Value operand : node.getOperands()) {
    repeated.push_back(tf_executor::IsControl(operand) && !seen.insert(operand).second);
  }
  node.eraseOperands(repeated);
}

void Coarsen(GraphOp graph) {
  Labels labels;
  llvm::MapVector<int, SmallVector<IslandOp>> groups;
  for (const IslandOp island : graph.getOps<IslandOp>()) {
    groups[labels.Of(island)].push_back(island);
  }
  for (const auto& [label, islands] : groups) {
    if (islands.size() > 1) Merge(islands);
  }

  for (Operation& node : *graph.getBody()) DropRepeatedControls(node);
  for (Operation* node : SortedNodes(graph)) node->moveBefore(graph.getFetch());
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateCoarsenIslandsPass() {
  return MakeFunctionPass({"tf-executor-island-coarsening", "Merge islands into as few as can be"},
                          [](mlir::func::FuncOp function) {
                            function.walk(Coarsen);
                            return mlir::success();
                          });
}

}  // namespace weir
