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
                            if (!IsRegionControlFlow(op)) return;
                            // Constants that the regions used are now hidden behind a call.
                            ToFunctional(op, functions)
                                ->setAttr("_xla_propagate_compile_time_consts",
                                          mlir::BoolAttr::get(module.getContext(), true));
                          });
                          return mlir::success();
                        });
}

}  // namespace weir
