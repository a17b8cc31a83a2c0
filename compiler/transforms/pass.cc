#include "compiler/transforms/pass.h"

#include <utility>

#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/dialect/tf_executor/ops.h"

namespace weir {
namespace {

template <typename Op>
class PlainPass final : public mlir::PassWrapper<PlainPass<Op>, mlir::OperationPass<Op>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PlainPass)

  PlainPass(PassDescription description, std::function<mlir::LogicalResult(Op)> run)
      : description_(description), run_(std::move(run)) {}

  llvm::StringRef getName() const override { return description_.flag; }
  llvm::StringRef getArgument() const override { return description_.flag; }
  llvm::StringRef getDescription() const override { return description_.summary; }

  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    InsertGraphDialects(registry);
  }

  void runOnOperation() override {
    Op op = this->getOperation();
    if (!op->getRegion(0).empty() && mlir::failed(run_(op))) this->signalPassFailure();
  }

 private:
  PassDescription description_;
  std::function<mlir::LogicalResult(Op)> run_;
};

}  // namespace

std::unique_ptr<mlir::Pass> MakeFunctionPass(
    PassDescription description, std::function<mlir::LogicalResult(mlir::func::FuncOp)> run) {
  return std::make_unique<PlainPass<mlir::func::FuncOp>>(description, std::move(run));
}

std::unique_ptr<mlir::Pass> MakeModulePass(PassDescription description,
                                           std::function<mlir::LogicalResult(mlir::ModuleOp)> run) {
  return std::make_unique<PlainPass<mlir::ModuleOp>>(description, std::move(run));
}

void InsertGraphDialects(mlir::DialectRegistry& registry) {
  registry.insert<stablehlo::StablehloDialect, tf::TfDialect, tf_executor::TfExecutorDialect,
                  tf_device::TfDeviceDialect>();
}

}  // namespace weir
