#include "square_products.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/pass.h"

namespace {

void Rewrite(mlir::Operation* op) {
  if (weir::tf::OpType(op) != "Mul" || op->getOperand(0) != op->getOperand(1)) return;

  mlir::OpBuilder builder(op);
  op->replaceAllUsesWith(
      weir::tf::CreateOp(builder, op->getLoc(), "Square", op->getResultTypes(), op->getOperand(0)));
  op->erase();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateSquareProductsPass() {
  return weir::MakeFunctionPass({"square-products", "Turn x * x into Square(x)"},
                                [](mlir::func::FuncOp function) {
                                  function.walk(Rewrite);
                                  return mlir::success();
                                });
}
