#include "compiler/transforms/variables/registration.h"

#include "compiler/transforms/variables/fold_initial_assignments.h"
#include "compiler/transforms/variables/freeze_global_tensors.h"
#include "compiler/transforms/variables/lower_saved_model.h"
#include "compiler/transforms/variables/optimize_global_tensors.h"
#include "compiler/transforms/variables/references_to_resources.h"
#include "mlir/Pass/PassRegistry.h"

namespace weir {

void RegisterVariablePasses() {
  mlir::registerPass(CreateFoldInitialAssignmentsPass);
  mlir::registerPass([] { return CreateFreezeGlobalTensorsPass(); });
  mlir::registerPass(CreateLowerSavedModelPass);
  mlir::registerPass(CreateOptimizeGlobalTensorsPass);
  mlir::registerPass(CreateReferencesToResourcesPass);
}

}  // namespace weir
