#include "compiler/transforms/dataflow/nodes.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/rewriting/dependency_order.h"

namespace weir {

using mlir::Operation;
using tf_executor::IslandOp;

mlir::Value IdentityInput(mlir::Value value) {
  auto island = value.getDefiningOp<IslandOp>();
  Operation* op = island && !tf_executor::IsControl(value) ? island.getWrappedOp() : nullptr;
  if (tf::OpType(op) != "Identity" || op->getNumOperands() != 1) return {};
  return tf_type::IsRef(op->getOperand(0).getType()) ? mlir::Value() : op->getOperand(0);
}

std::vector<Operation*> SortedNodes(tf_executor::GraphOp graph) {
  std::vector<Operation*> nodes;
  llvm::DenseMap<Operation*, int> positions;
  for (Operation& node : graph.getBody()->without_terminator()) {
    positions.try_emplace(&node, nodes.size());
    nodes.push_back(&node);
  }

  Dependencies dependencies(nodes.size());
  for (auto [node, producers] : llvm::zip(nodes, dependencies)) {
    for (const mlir::Value input : tf_executor::InputsOf(node)) {
      producers.push_back(positions[input.getDefiningOp()]);
    }
  }

  std::vector<Operation*> sorted;
  for (const int i : DependencyOrder(dependencies)) sorted.push_back(nodes[i]);
  return sorted;
}

mlir::InFlightDiagnostic EmitGraphError(Operation* node) {
  auto island = llvm::dyn_cast<IslandOp>(node);
  Operation* wrapped = island ? island.getWrappedOp() : nullptr;
  return tf::EmitNodeError(wrapped != nullptr ? wrapped : node);
}

}  // namespace weir
