#include "compiler/lite/hoist_loop_invariants.h"

#include "compiler/dialect/tf/ops.h"
#include "compiler/lite/rewriting.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"
#include "compiler/transforms/rewriting/replace_value.h"

namespace weir::lite {
namespace {

void Hoist(tf::WhileRegionOp loop) {
  mlir::OpBuilder builder(loop);
  mlir::Operation* yield = loop.getBody().front().getTerminator();
  llvm::BitVector invariant(loop.getNumOperands());
  for (const auto [index, input] : llvm::enumerate(loop.getInput())) {
    const mlir::Value next = SkipIdentities(yield->getOperand(index));
    if (next != loop.getBody().getArgument(index) && next != input) continue;
    invariant.set(index);
    ReplaceValue(builder, loop.getResult(index), input);
    for (mlir::Region& region : loop->getRegions()) {
      ReplaceValue(builder, region.getArgument(index), input);
    }
  }
  if (invariant.any()) Narrow(loop, invariant);
}

void HoistInModule(mlir::ModuleOp module) {
  // Inner loops come first, so that what they pass through is seen to be unchanged.
  for (mlir::Operation* op : OpsIn(module)) {
    if (auto loop = llvm::dyn_cast<tf::WhileRegionOp>(op)) Hoist(loop);
  }
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateHoistLoopInvariantsPass() {
  return MakeLitePass({"tfl-hoist-loop-invariants", "Take unchanging variables out of loops"},
                      HoistInModule);
}

}  // namespace weir::lite
