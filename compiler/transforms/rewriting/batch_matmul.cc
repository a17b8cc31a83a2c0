#include "compiler/transforms/rewriting/batch_matmul.h"

#include "compiler/dialect/tf/node.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir {
namespace {

constexpr llvm::StringRef kVersions[] = {"BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"};

bool IsSet(mlir::Operation* op, llvm::StringRef name) {
  auto flag = op->getAttrOfType<mlir::BoolAttr>(name);
  return flag && flag.getValue();
}

}  // namespace

std::optional<BatchMatMul> BatchMatMul::Match(mlir::Operation* op) {
  if (!llvm::is_contained(kVersions, tf::OpType(op)) || op->getNumOperands() != 2 ||
      op->getNumResults() != 1) {
    return std::nullopt;
  }
  const mlir::Type element = mlir::getElementTypeOrSelf(op->getResult(0));
  for (const mlir::Type type : op->getOperandTypes()) {
    auto ranked = llvm::dyn_cast<mlir::RankedTensorType>(type);
    if (!ranked || ranked.getRank() < 2 || ranked.getElementType() != element) return std::nullopt;
  }

  using Ranked = mlir::TypedValue<mlir::RankedTensorType>;
  const BatchMatMul product = {llvm::cast<Ranked>(op->getOperand(0)),
                               llvm::cast<Ranked>(op->getOperand(1)), IsSet(op, "adj_x"),
                               IsSet(op, "adj_y")};
  if (llvm::isa<mlir::ComplexType>(element) && (product.transposes_x || product.transposes_y)) {
    return std::nullopt;
  }
  return product;
}

}  // namespace weir
