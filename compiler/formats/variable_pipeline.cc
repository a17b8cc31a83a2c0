#include "compiler/formats/variable_pipeline.h"

#include "compiler/support/diagnostics.h"
#include "compiler/transforms/variables/fold_initial_assignments.h"
#include "compiler/transforms/variables/freeze_global_tensors.h"
#include "compiler/transforms/variables/lower_saved_model.h"
#include "compiler/transforms/variables/optimize_global_tensors.h"
#include "compiler/transforms/variables/references_to_resources.h"
#include "mlir/Pass/PassManager.h"

namespace weir::formats {
namespace {

Status Run(mlir::PassManager& passes, mlir::ModuleOp module) {
  // Verifying would take longer than these passes do.
  passes.enableVerifier(false);
  return CaptureDiagnostics(module.getContext(), [&] { return passes.run(module); });
}

}  // namespace

Status ConvertReferenceVariables(mlir::ModuleOp module) {
  mlir::PassManager passes(module->getName());
  passes.addPass(CreateReferencesToResourcesPass());
  return Run(passes, module);
}

Status FreezeVariables(mlir::ModuleOp module) {
  mlir::PassManager passes(module->getName());
  passes.addPass(CreateFoldInitialAssignmentsPass());
  passes.addPass(CreateOptimizeGlobalTensorsPass());
  passes.addPass(CreateFreezeGlobalTensorsPass(/*allow_mutable_tensors=*/true));
  passes.addPass(CreateLowerSavedModelPass());
  return Run(passes, module);
}

}  // namespace weir::formats
