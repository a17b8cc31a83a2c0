#include "compiler/transforms/control_flow_to_regions.h"

#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateControlFlowToRegionsPass() {
  return MakeModulePass(
      {"tf-functional-control-flow-to-regions", "Turn If, Case and While into their region forms"},
      [](mlir::ModuleOp module) {
        const mlir::SymbolTable symbols(module);
        module.walk([&](mlir::Operation* op) {
          if (IsFunctionalControlFlow(op)) ToRegions(op, symbols);
        });
        return mlir::success();
      });
}

}  // namespace weir
