#include "compiler/transforms/rewriting/islands.h"

#include "compiler/dialect/tf/node.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;
using tf_executor::IslandOp;
using Body = mlir::LogicalResult (*)(FuncOp, ExportForm);

class ExportPass final : public mlir::PassWrapper<ExportPass, mlir::OperationPass<FuncOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExportPass)

  ExportPass(PassDescription description, Body run) : description_(description), run_(run) {}
  ExportPass(const ExportPass& other)
      : PassWrapper(other), description_(other.description_), run_(other.run_) {}

  llvm::StringRef getName() const override { return description_.flag; }
  llvm::StringRef getArgument() const override { return description_.flag; }
  llvm::StringRef getDescription() const override { return description_.summary; }
  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    InsertGraphDialects(registry);
  }

  void runOnOperation() override {
    const ExportForm form = has_control_edges_ ? ExportForm::kControlEdges : ExportForm::kLabels;
    if (mlir::failed(run_(getOperation(), form))) signalPassFailure();
  }

 private:
  PassDescription description_;
  Body run_;
  Option<bool> has_control_edges_{*this, "legacy-graph-export", llvm::cl::init(true),
                                  llvm::cl::desc("Order ops by control edges, not by labels")};
};

}  // namespace

std::unique_ptr<mlir::Pass> MakeExportPass(PassDescription description, Body run) {
  return std::make_unique<ExportPass>(description, run);
}

IslandOp Detach(Operation* op, IslandOp island, mlir::ValueRange controls) {
  mlir::OpBuilder builder(island);
  IslandOp piece = IslandOp::wrap(builder, op, controls);
  op->replaceUsesWithIf(piece.getOutputs(),
                        [&](mlir::OpOperand& use) { return use.getOwner() != piece.getYield(); });
  return piece;
}

void FillEmptyIsland(IslandOp island) {
  Operation* exit = island.getYield();
  const unsigned count = exit->getNumOperands();
  const llvm::StringRef identity = count == 1 ? "Identity" : "IdentityN";
  mlir::OpBuilder builder(exit);
  exit->setOperands(tf::CreateOp(builder, island.getLoc(), count == 0 ? "NoOp" : identity,
                                 exit->getOperandTypes(), exit->getOperands())
                        ->getResults());
}

void SplitIsland(IslandOp island) {
  if (island.getBody()->without_terminator().empty()) FillEmptyIsland(island);
  if (island.getWrappedOp() != nullptr) return;

  llvm::SmallVector<Value> controls;
  for (Operation& op : llvm::make_early_inc_range(island.getBody()->without_terminator())) {
    controls.push_back(Detach(&op, island, island.getControlInputs()).getControl());
  }
  while (!island.getControl().use_empty()) {
    mlir::OpOperand& use = *island.getControl().use_begin();
    use.getOwner()->setOperands(use.getOperandNumber(), 1, controls);
  }
  island.spill(island->getBlock(), island->getIterator());
  island.erase();
}

}  // namespace weir
