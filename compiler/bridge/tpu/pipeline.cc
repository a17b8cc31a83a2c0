#include "compiler/bridge/tpu/pipeline.h"

#include <initializer_list>
#include <utility>

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/transforms/break_up_islands.h"
#include "compiler/transforms/control_flow_to_functions.h"
#include "compiler/transforms/control_flow_to_regions.h"
#include "compiler/transforms/duplicate_shared_functions.h"
#include "compiler/transforms/executor_to_functional.h"
#include "compiler/transforms/functional_to_executor.h"
#include "compiler/transforms/infer_shapes.h"
#include "compiler/transforms/launch_to_device_attribute.h"
#include "compiler/transforms/lift_resource_ops.h"
#include "compiler/transforms/prune_graph.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"

namespace weir::tpu {
namespace {

using PassFactory = std::unique_ptr<mlir::Pass> (*)();

// No fetch depends on these, but the bridge reads them.
std::unique_ptr<mlir::Pass> Prune() {
  return CreatePruneGraphKeepingPass(
      {"tf.TPUReplicateMetadata", "tf.TPUCompilationResult", "tf.TPUReplicatedOutput"});
}

std::unique_ptr<mlir::Pass> Canonicalize() { return mlir::createCanonicalizerPass(); }
std::unique_ptr<mlir::Pass> Inline() { return mlir::createInlinerPass(); }

void Append(Pipeline& pipeline, std::initializer_list<PassFactory> factories) {
  for (const PassFactory create : factories) pipeline.push_back(create());
}

void AddTo(mlir::OpPassManager& manager, Pipeline pipeline) {
  for (std::unique_ptr<mlir::Pass>& pass : pipeline) {
    const bool is_for_functions = pass->getOpName() == "func.func";
    (is_for_functions ? manager.nest("func.func") : manager).addPass(std::move(pass));
  }
}

}  // namespace

bool HasReplication(mlir::ModuleOp module) {
  const auto check = [](mlir::Operation* op) {
    return op->hasAttr(kTpuReplicate) || op->hasAttr(kReplicationInfo)
               ? mlir::WalkResult::interrupt()
               : mlir::WalkResult::advance();
  };
  return module.walk(check).wasInterrupted();
}

Pipeline ClusteringPipeline(HostOps host_ops) {
  Pipeline pipeline;
  Append(pipeline, {
                       // It reads the attributes that the next pass replaces.
                       CreateValidateInputsPass,
                       CreateCanonicalizeAttributesPass,
                       Prune,
                       CreateExecutorToFunctionalPass,
                       CreateDuplicateSharedFunctionsPass,
                       CreateInferShapesAndCommutePass,
                       CreateConvertPartitionedOpsPass,
                       CreateReorderPartitionedInputsPass,
                       CreateFormClustersPass,
                       CreateCleanUpClusterAttributesPass,
                       Canonicalize,
                       CreateDecomposeResourceOpsInClustersPass,
                       CreateControlFlowToRegionsPass,
                       Inline,
                       CreateInferShapesAndCommutePass,
                       Canonicalize,
                       // Inlining has brought more ops into the clusters.
                       CreateCleanUpClusterAttributesPass,
                       CreateLiftResourceOpsPass,
                       Canonicalize,
                       mlir::createCSEPass,
                   });
  if (host_ops == HostOps::kExtract) {
    Append(pipeline,
           {CreateMarkHostOpsPass, CreateExtractHeadAndTailPass, CreateExtractHostOpsPass});
  }
  Append(pipeline, {
                       CreateSinkConstantsPass,
                       CreateOutlineClustersPass,
                       CreateReadWrittenVariablesPass,
                       // It finds shardings at the partitioned variables that the next pass undoes.
                       CreateIdentifyShardingsPass,
                       CreatePartitionVariablesPass,
                       CreateAnnotateReplicationPass,
                   });
  return pipeline;
}

Pipeline RuntimePipeline() {
  Pipeline pipeline;
  Append(pipeline, {
                       CreateCompileAndExecutePass,
                       mlir::createSymbolDCEPass,
                       CreateHoistReplicateInvariantsPass,
                       CreateMergeVariablesWithExecutePass,
                       CreateReformatVariablesPass,
                       CreateControlFlowToFunctionsPass,
                       CreateFunctionalToExecutorPass,
                       // Each of the three expands only an op that has an island to itself.
                       CreateBreakUpIslandsPass,
                       CreateReplicateToIslandsPass,
                       CreateBreakUpIslandsPass,
                       CreateParallelExecuteToIslandsPass,
                       CreateBreakUpIslandsPass,
                       CreateLaunchToDeviceAttributePass,
                   });
  return pipeline;
}

void RegisterPasses() {
  for (const PassFactory create : {
           CreateValidateInputsPass,
           CreateCanonicalizeAttributesPass,
           CreateConvertPartitionedOpsPass,
           CreateReorderPartitionedInputsPass,
           CreateFormClustersPass,
           CreateCleanUpClusterAttributesPass,
           CreateDecomposeResourceOpsInClustersPass,
           CreateMarkHostOpsPass,
           CreateExtractHeadAndTailPass,
           CreateExtractHostOpsPass,
           CreateSinkConstantsPass,
           CreateOutlineClustersPass,
           CreateReadWrittenVariablesPass,
           CreateIdentifyShardingsPass,
           CreatePartitionVariablesPass,
           CreateAnnotateReplicationPass,
           CreateCompileAndExecutePass,
           CreateHoistReplicateInvariantsPass,
           CreateMergeVariablesWithExecutePass,
           CreateReformatVariablesPass,
           CreateReplicateToIslandsPass,
           CreateParallelExecuteToIslandsPass,
       }) {
    mlir::registerPass(create);
  }
  mlir::PassPipelineRegistration<>(
      "tf-tpu-bridge", "Turns a graph written for TPUs into one that compiles and executes on them",
      [](mlir::OpPassManager& manager) {
        AddTo(manager, ClusteringPipeline(HostOps::kExtract));
        AddTo(manager, RuntimePipeline());
      });
}

}  // namespace weir::tpu
