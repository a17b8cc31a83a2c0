// tfl-hoist-loop-invariants: a WhileRegion uses directly each value that it only passes from one
// iteration to the next. Weights are then constants to the ops in its body.

#ifndef WEIR_COMPILER_LITE_HOIST_LOOP_INVARIANTS_H_
#define WEIR_COMPILER_LITE_HOIST_LOOP_INVARIANTS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir::lite {

std::unique_ptr<mlir::Pass> CreateHoistLoopInvariantsPass();

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_HOIST_LOOP_INVARIANTS_H_
