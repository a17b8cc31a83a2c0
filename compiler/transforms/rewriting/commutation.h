// The order in which TensorFlow's passes leave the operands of a commutative op.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_COMMUTATION_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_COMMUTATION_H_

#include "mlir/IR/Operation.h"

namespace weir {

inline constexpr llvm::StringRef kCommutativeOps[] = {
    "tf.AddV2",      "tf.BitwiseAnd", "tf.BitwiseOr", "tf.BitwiseXor", "tf.Equal",
    "tf.LogicalAnd", "tf.LogicalOr",  "tf.Mul",       "tf.NotEqual",   "tf.SquaredDifference"};

// Swaps the operands of such an op if only the first is a constant. Returns whether it did.
inline bool MoveConstantRight(mlir::Operation* op) {
  const auto is_constant = [&](unsigned index) {
    mlir::Operation* maker = op->getOperand(index).getDefiningOp();
    return maker != nullptr && maker->hasTrait<mlir::OpTrait::ConstantLike>();
  };
  if (op->getNumOperands() != 2 || !is_constant(0) || is_constant(1) ||
      !llvm::is_contained(kCommutativeOps, op->getName().getStringRef())) {
    return false;
  }
  op->setOperands({op->getOperand(1), op->getOperand(0)});
  return true;
}

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_COMMUTATION_H_
