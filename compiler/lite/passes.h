// The passes that lead from `tf` to `tfl`.

#ifndef WEIR_COMPILER_LITE_PASSES_H_
#define WEIR_COMPILER_LITE_PASSES_H_

#include "compiler/lite/fusion/composites.h"            // IWYU pragma: export
#include "compiler/lite/fusion/optimize.h"              // IWYU pragma: export
#include "compiler/lite/fusion/prepare_tf.h"            // IWYU pragma: export
#include "compiler/lite/hoist_loop_invariants.h"        // IWYU pragma: export
#include "compiler/lite/legalize/legalize_stablehlo.h"  // IWYU pragma: export
#include "compiler/lite/legalize/legalize_tf.h"         // IWYU pragma: export
#include "compiler/lite/legalize_control_flow.h"        // IWYU pragma: export
#include "compiler/lite/lower_tensor_lists.h"           // IWYU pragma: export
#include "mlir/Pass/PassRegistry.h"

namespace weir::lite {

inline void RegisterPasses() {
  for (const auto create :
       {CreateFuseCompositesPass, CreateHoistLoopInvariantsPass, CreateLegalizeControlFlowPass,
        CreateLegalizeStablehloPass, CreateLegalizeTfPass, CreateLowerTensorListsPass,
        CreateOptimizePass, CreatePrepareTfPass}) {
    mlir::registerPass(create);
  }
}

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_PASSES_H_
