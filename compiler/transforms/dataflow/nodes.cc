#include "compiler/transforms/dataflow/nodes.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_type/types.h"

namespace weir {

using mlir::Operation;
using tf_executor::IslandOp;

mlir::Value IdentityInput(mlir::Value value) {
  auto island = value.getDefiningOp<IslandOp>();
  Operation* op = island && !tf_executor::IsControl(value) ? island.getWrappedOp() : nullptr;
  if (tf::OpType(op) != "Identity" || op->getNumOperands() != 1) return {};
  return tf_type::IsRef(op->getOperand(0).getType()) ? mlir::Value() : op->getOperand(0);
}

mlir::InFlightDiagnostic EmitGraphError(Operation* node) {
  auto island = llvm::dyn_cast<IslandOp>(node);
  Operation* wrapped = island ? island.getWrappedOp() : nullptr;
  return tf::EmitNodeError(wrapped != nullptr ? wrapped : node);
}

}  // namespace weir
