#include "compiler/transforms/rewriting/replace_value.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_type/types.h"

namespace weir {

using mlir::Value;

Value AsType(mlir::OpBuilder& builder, Value value, mlir::Type type) {
  if (value.getType() == type) return value;
  return tf::CreateOp(builder, value.getLoc(), "Identity", type, value)->getResult(0);
}

void ReplaceValue(mlir::OpBuilder& builder, Value from, Value to) {
  const mlir::Type type = from.getType();
  const bool refines = tf_type::IsRef(type) == tf_type::IsRef(to.getType()) &&
                       tf_type::Join(type, to.getType()) == type;
  if (refines) {
    from.replaceUsesWithIf(
        to, [](mlir::OpOperand& use) { return !tf::OpType(use.getOwner()).empty(); });
  }
  if (!from.use_empty()) from.replaceAllUsesWith(AsType(builder, to, type));
}

void ReplaceOp(mlir::Operation* op, mlir::ValueRange values) {
  mlir::OpBuilder builder(op);
  for (auto [result, value] : llvm::zip(op->getResults(), values)) {
    ReplaceValue(builder, result, value);
  }
  op->erase();
}

Value SkipIdentities(Value value) {
  while (mlir::Operation* identity = tf::DefinedBy(value, "Identity")) {
    if (identity->getNumOperands() != 1) break;
    value = identity->getOperand(0);
  }
  return value;
}

}  // namespace weir
