// tf-functional-control-flow-to-regions: turns If, Case and While into their region forms.
//
//   If(%p, %x) {then_branch = @f, ...}    =>    IfRegion(%p) ({ func.call @f(%x) ... }, ...)

#ifndef WEIR_COMPILER_TRANSFORMS_CONTROL_FLOW_TO_REGIONS_H_
#define WEIR_COMPILER_TRANSFORMS_CONTROL_FLOW_TO_REGIONS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateControlFlowToRegionsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_CONTROL_FLOW_TO_REGIONS_H_
