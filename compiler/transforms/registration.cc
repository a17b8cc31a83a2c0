#include "compiler/transforms/registration.h"

#include "compiler/transforms/batch_matmul_to_einsum.h"
#include "compiler/transforms/break_up_islands.h"
#include "compiler/transforms/canonicalize.h"
#include "compiler/transforms/coarsen_islands.h"
#include "compiler/transforms/control_flow_to_functions.h"
#include "compiler/transforms/control_flow_to_regions.h"
#include "compiler/transforms/decompose_resource_ops.h"
#include "compiler/transforms/decompose_stacks.h"
#include "compiler/transforms/decompose_tensor_arrays.h"
#include "compiler/transforms/decompose_tensor_lists.h"
#include "compiler/transforms/device_attribute_to_launch.h"
#include "compiler/transforms/duplicate_shared_functions.h"
#include "compiler/transforms/executor_to_functional.h"
#include "compiler/transforms/expand_einsum.h"
#include "compiler/transforms/fold_constants.h"
#include "compiler/transforms/form_device_clusters.h"
#include "compiler/transforms/functional_to_executor.h"
#include "compiler/transforms/functionalize_control_flow.h"
#include "compiler/transforms/fuse_batch_norm_activation.h"
#include "compiler/transforms/infer_shapes.h"
#include "compiler/transforms/inline_calls.h"
#include "compiler/transforms/launch_to_device_attribute.h"
#include "compiler/transforms/lift_resource_ops.h"
#include "compiler/transforms/promote_resources_to_args.h"
#include "compiler/transforms/prune_graph.h"
#include "compiler/transforms/tensor_arrays_to_lists.h"
#include "compiler/transforms/unroll_batch_matmul.h"
#include "mlir/Pass/PassRegistry.h"

namespace weir {

void RegisterTransformPasses() {
  mlir::registerPass(CreateBatchMatmulToEinsumPass);
  mlir::registerPass(CreateBreakUpIslandsPass);
  mlir::registerPass(CreateCanonicalizePass);
  mlir::registerPass(CreateCoarsenIslandsPass);
  mlir::registerPass(CreateControlFlowToFunctionsPass);
  mlir::registerPass(CreateControlFlowToRegionsPass);
  mlir::registerPass([] { return CreateDecomposeResourceOpsPass(); });
  mlir::registerPass(CreateDecomposeStacksPass);
  mlir::registerPass(CreateDecomposeTensorArraysPass);
  mlir::registerPass(CreateDecomposeTensorListsPass);
  mlir::registerPass(CreateDeviceAttributeToLaunchPass);
  mlir::registerPass(CreateDuplicateSharedFunctionsPass);
  mlir::registerPass(CreateExecutorToFunctionalPass);
  mlir::registerPass(CreateExpandEinsumPass);
  mlir::registerPass(CreateFoldConstantsPass);
  mlir::registerPass(CreateFormDeviceClustersPass);
  mlir::registerPass(CreateFunctionalToExecutorPass);
  mlir::registerPass(CreateFunctionalizeControlFlowPass);
  mlir::registerPass(CreateFuseBatchNormActivationPass);
  mlir::registerPass(CreateInferShapesAndCommutePass);
  mlir::registerPass(CreateInlineCallsPass);
  mlir::registerPass(CreateLaunchToDeviceAttributePass);
  mlir::registerPass(CreateLiftResourceOpsPass);
  mlir::registerPass(CreatePromoteResourcesToArgsPass);
  mlir::registerPass(CreatePruneGraphPass);
  mlir::registerPass(CreateTensorArraysToListsPass);
  mlir::registerPass(CreateUnrollBatchMatmulPass);
}

}  // namespace weir
