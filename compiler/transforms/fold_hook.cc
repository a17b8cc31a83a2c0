#include "compiler/transforms/fold_hook.h"

#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/dialect/tf/dialect.h"
#include "compiler/transforms/canonicalize.h"
#include "compiler/transforms/fold_constants.h"
#include "mlir/Interfaces/FoldInterfaces.h"

namespace weir {
namespace {

class FoldHook final : public mlir::DialectFoldInterface {
 public:
  using DialectFoldInterface::DialectFoldInterface;

  mlir::LogicalResult fold(mlir::Operation* op, llvm::ArrayRef<mlir::Attribute> /*operands*/,
                           llvm::SmallVectorImpl<mlir::OpFoldResult>& results) const override {
    if (const mlir::Value same = EqualValue(op);
        same && same.getType() == op->getResult(0).getType()) {
      results.push_back(same);
    } else {
      llvm::append_range(results, FoldedResults(op));
    }
    return mlir::success(!results.empty());
  }
};

}  // namespace

void RegisterFoldHook(mlir::DialectRegistry& registry) {
  registry.addExtension(+[](mlir::MLIRContext* context, tf::TfDialect* dialect) {
    context->loadDialect<stablehlo::StablehloDialect>();
    dialect->addInterfaces<FoldHook>();
  });
}

}  // namespace weir
