#include "compiler/transforms/registration.h"

#include "compiler/transforms/canonicalize.h"
#include "compiler/transforms/control_flow_to_functions.h"
#include "compiler/transforms/control_flow_to_regions.h"
#include "compiler/transforms/duplicate_shared_functions.h"
#include "compiler/transforms/executor_to_functional.h"
#include "compiler/transforms/fold_constants.h"
#include "compiler/transforms/functionalize_control_flow.h"
#include "compiler/transforms/infer_shapes.h"
#include "compiler/transforms/inline_calls.h"
#include "compiler/transforms/prune_graph.h"
#include "mlir/Pass/PassRegistry.h"

namespace weir {

void RegisterTransformPasses() {
  mlir::registerPass(CreateCanonicalizePass);
  mlir::registerPass(CreateControlFlowToFunctionsPass);
  mlir::registerPass(CreateControlFlowToRegionsPass);
  mlir::registerPass(CreateDuplicateSharedFunctionsPass);
  mlir::registerPass(CreateExecutorToFunctionalPass);
  mlir::registerPass(CreateFoldConstantsPass);
  mlir::registerPass(CreateFunctionalizeControlFlowPass);
  mlir::registerPass(CreateInferShapesPass);
  mlir::registerPass(CreateInlineCallsPass);
  mlir::registerPass(CreatePruneGraphPass);
}

}  // namespace weir
