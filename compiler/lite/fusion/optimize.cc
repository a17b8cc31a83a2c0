#include "compiler/lite/fusion/optimize.h"

#include "compiler/lite/fusion/simplifications.h"
#include "compiler/lite/rewriting.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/CSE.h"

namespace weir::lite {
namespace {

using Simplification = Value (*)(Operation*);

// A sweep follows a whole chain of ops, so few are needed.
constexpr int kMostSweeps = 8;

// Erases those of `ops` that nothing uses, and then what only they used. Later rewrites count
// users.
void EraseIfUnused(llvm::SetVector<Operation*> ops) {
  while (!ops.empty()) {
    Operation* op = ops.pop_back_val();
    if (op == nullptr || !mlir::isOpTriviallyDead(op)) continue;
    for (const Value operand : op->getOperands()) ops.insert(operand.getDefiningOp());
    op->erase();
  }
}

bool Simplify(Operation* op, llvm::ArrayRef<Simplification> simplifications) {
  if (tfl::KindOf(op) == Kind::kOther || op->getNumResults() != 1 || op->getNumOperands() == 0)
    return false;
  llvm::SetVector<Operation*> touched;
  for (const Value operand : op->getOperands()) touched.insert(operand.getDefiningOp());
  touched.insert(op);
  for (const Simplification simplify : simplifications) {
    const Result<Value> better = Capture([&] { return simplify(op); });
    if (!better.ok() || !*better) continue;
    if (*better != op->getResult(0)) op->getResult(0).replaceAllUsesWith(*better);
    EraseIfUnused(std::move(touched));
    return true;
  }
  return false;
}

void Sweep(mlir::ModuleOp module, llvm::ArrayRef<Simplification> simplifications) {
  bool changed = true;
  for (int sweep = 0; changed && sweep < kMostSweeps; ++sweep) {
    changed = false;
    for (Operation* op : OpsIn(module)) changed |= Simplify(op, simplifications);
  }
}

void MergeEqualOps(mlir::ModuleOp module) {
  EraseUnusedOps(module);
  mlir::IRRewriter rewriter(module.getContext());
  mlir::DominanceInfo dominance;
  mlir::eliminateCommonSubExpressions(rewriter, dominance, module);
}

// A fused LSTM splits its weights into gates, which may be before they are known to be constants.
void SplitConstants(mlir::ModuleOp module) {
  for (Operation* op : OpsIn(module)) {
    if (tfl::KindOf(op) != Kind::kSplit || !IsKnown(op->getOperand(1)) ||
        KnownScalar(op->getOperand(0)) != 0)
      continue;
    const Tensor whole = KnownValue(op->getOperand(1)).value();
    const int64_t rows = whole.dim(0) / op->getNumResults();
    for (mlir::OpResult part : op->getResults()) {
      const int64_t first = rows * part.getResultNumber();
      part.replaceAllUsesWith(Builder(op).Constant(whole.Rows(first, first + rows)));
    }
  }
}

void OptimizeModule(mlir::ModuleOp module) {
  MergeEqualOps(module);
  // Once an activation is fused, nothing sees it as an op any more.
  Sweep(module,
        {SimplifyMovement, SimplifyArithmetic, RecognizeBuiltin, FoldIntoLayer, AbsorbPadding});
  Sweep(module, {FuseActivationIntoProducer, AbsorbInputScale});
  SplitConstants(module);
  MergeEqualOps(module);
  RetypeFunctions(module);
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateOptimizePass() {
  return MakeLitePass(
      {"tfl-optimize", "Fuse constants and activations into TensorFlow Lite's layers"},
      OptimizeModule);
}

}  // namespace weir::lite
