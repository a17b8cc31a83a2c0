#include "compiler/expand/passes.h"

#include <memory>

#include "compiler/dialect/stablehlo/dialect.h"
#include "compiler/expand/expand.h"
#include "compiler/expand/steps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

namespace weir::expand {
namespace {

struct Step {
  llvm::StringLiteral flag;
  llvm::StringLiteral description;
  void (*run)(mlir::func::FuncOp);
};

void ExpandAll(mlir::func::FuncOp function) { ThrowIfError(ExpandForCodegen(function)); }

// Its alignment lets a row's address serve as the pass's mlir::TypeID.
alignas(8) constexpr Step kSteps[] = {
    {"stablehlo-expand", "Rewrite into the subset that the code generator takes", ExpandAll},
    {"stablehlo-inline-calls", "Inline calls and composites", InlineCalls},
    {"stablehlo-flatten-tuples", "Replace tuples by their elements", FlattenTuples},
    {"stablehlo-refine-shapes", "Make dynamic shapes static where they are decided", RefineShapes},
    {"stablehlo-lower-quantized-types", "Store quantized tensors as integers", LowerQuantizedTypes},
    {"stablehlo-legalize-quant-to-math", "The same, under StableHLO's own name for it",
     LowerQuantizedTypes},
    {"stablehlo-replace-custom-calls", "Replace JAX's custom calls by ops", ReplaceCustomCalls},
    {"stablehlo-decompose-ops", "Write ops that have no kernel in terms of others", DecomposeOps},
    {"stablehlo-split-complex-numbers", "Replace complex tensors by pairs", SplitComplexNumbers},
};

class StepPass final : public mlir::OperationPass<mlir::ModuleOp> {
 public:
  explicit StepPass(const Step& step)
      : OperationPass(mlir::TypeID::getFromOpaquePointer(&step)), step_(step) {}

  llvm::StringRef getName() const override { return step_.flag; }
  llvm::StringRef getArgument() const override { return step_.flag; }
  llvm::StringRef getDescription() const override { return step_.description; }
  std::unique_ptr<Pass> clonePass() const override { return std::make_unique<StepPass>(step_); }

  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    stablehlo::RegisterDialects(registry);
  }

  void runOnOperation() override {
    for (mlir::func::FuncOp function : getOperation().getOps<mlir::func::FuncOp>()) {
      if (!function.isPublic() || !function.getBody().hasOneBlock()) {
        continue;
      }
      if (const Status status = Capture([&] { step_.run(function); }); !status.ok()) {
        mlir::emitError(function.getLoc(), status.message());
        signalPassFailure();
      }
    }
  }

 private:
  const Step& step_;
};

}  // namespace

void RegisterPasses() {
  for (const Step& step : kSteps) {
    mlir::registerPass([&step] { return std::make_unique<StepPass>(step); });
  }
}

}  // namespace weir::expand
