// tf-saved-model-optimize-global-tensors: finds the variables that nothing writes.
//
// Such a global tensor loses `is_mutable`, unless it is exported. Bound inputs that are not used
// are dropped, and so are the global tensors that are then neither bound nor exported.

#ifndef WEIR_COMPILER_TRANSFORMS_VARIABLES_OPTIMIZE_GLOBAL_TENSORS_H_
#define WEIR_COMPILER_TRANSFORMS_VARIABLES_OPTIMIZE_GLOBAL_TENSORS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateOptimizeGlobalTensorsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_VARIABLES_OPTIMIZE_GLOBAL_TENSORS_H_
