#include "compiler/transforms/control_flow_to_functions.h"

#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateControlFlowToFunctionsPass() {
  return MakeModulePass({"tf-region-control-flow-to-functional",
                         "Turn If, Case and While into their functional forms"},
                        [](mlir::ModuleOp module) {
                          FunctionFactory functions(module);
                          module.walk([&](mlir::Operation* op) {
                            if (IsRegionControlFlow(op)) ToFunctional(op, functions);
                          });
                          return mlir::success();
                        });
}

}  // namespace weir
