#include "compiler/lite/rewriting.h"

#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tfl/dialect.h"
#include "compiler/lite/builder/values.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace weir::lite {
namespace {

using mlir::func::FuncOp;

class LitePass final : public mlir::PassWrapper<LitePass, mlir::OperationPass<mlir::ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LitePass)

  LitePass(PassDescription description, void (*run)(mlir::ModuleOp))
      : description_(description), run_(run) {}

  llvm::StringRef getName() const override { return description_.flag; }
  llvm::StringRef getArgument() const override { return description_.flag; }
  llvm::StringRef getDescription() const override { return description_.summary; }

  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    registry.insert<stablehlo::StablehloDialect, tf::TfDialect, tfl::TflDialect>();
  }

  void runOnOperation() override {
    const Status status = Capture([&] { run_(getOperation()); });
    if (status.ok()) return;
    mlir::emitError(getOperation().getLoc(), status.message());
    signalPassFailure();
  }

 private:
  PassDescription description_;
  void (*run_)(mlir::ModuleOp);
};

// Shape inference may know more of a result than the builder did.
void Refine(Value value, Value old) {
  if (!value.getDefiningOp() || IsKnown(value) || !HasRank(old)) return;
  Ints shape = ShapeOf(old);
  if (HasRank(value)) {
    const Ints own = ShapeOf(value);
    if (own.size() != shape.size()) return;
    for (auto [size, known] : llvm::zip(shape, own)) size = known == kOpen ? size : known;
  }
  value.setType(WithShape(value, shape));
}

}  // namespace

std::unique_ptr<mlir::Pass> MakeLitePass(PassDescription description, void (*run)(mlir::ModuleOp)) {
  return std::make_unique<LitePass>(description, run);
}

std::vector<Operation*> OpsIn(mlir::ModuleOp module) {
  std::vector<Operation*> ops;
  for (FuncOp function : module.getOps<FuncOp>()) {
    function.getBody().walk([&](Operation* op) { ops.push_back(op); });
  }
  return ops;
}

void ReplaceResults(Operation* op, llvm::ArrayRef<Value> values) {
  for (auto [result, value] : llvm::zip(op->getResults(), values)) {
    if (!value) continue;
    if (value.use_empty() && !llvm::is_contained(op->getOperands(), value)) Refine(value, result);
    result.replaceAllUsesWith(value);
  }
  op->erase();
}

void MarkObstacle(Operation* op, const Status& reason) {
  if (op->hasAttr(kObstacleAttribute)) return;
  op->setAttr(kObstacleAttribute, mlir::StringAttr::get(op->getContext(), reason.message()));
}

void EraseUnusedOps(mlir::ModuleOp module) {
  module.walk<mlir::WalkOrder::PostOrder, mlir::ReverseIterator>([](Operation* op) {
    if (op->getNumResults() > 0 && mlir::isOpTriviallyDead(op)) op->erase();
  });
}

void RetypeFunctions(mlir::ModuleOp module) {
  const mlir::SymbolTable symbols(module);
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (!function.getBody().hasOneBlock()) continue;
    mlir::Block& body = function.front();
    function.setType(mlir::FunctionType::get(module.getContext(), body.getArgumentTypes(),
                                             body.back().getOperandTypes()));
  }
  module.walk([&](mlir::func::CallOp call) {
    auto callee = symbols.lookup<FuncOp>(call.getCallee());
    for (auto [result, type] : llvm::zip(call.getResults(), callee.getResultTypes()))
      result.setType(type);
  });
}

}  // namespace weir::lite
