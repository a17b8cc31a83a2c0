// tf-region-control-flow-to-functional: turns IfRegion, CaseRegion and WhileRegion into their
// functional forms, with a new function for each region that does more than call one.

#ifndef WEIR_COMPILER_TRANSFORMS_CONTROL_FLOW_TO_FUNCTIONS_H_
#define WEIR_COMPILER_TRANSFORMS_CONTROL_FLOW_TO_FUNCTIONS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateControlFlowToFunctionsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_CONTROL_FLOW_TO_FUNCTIONS_H_
