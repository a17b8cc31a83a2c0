#include "compiler/driver/pipelines.h"

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <utility>

#include "compiler/bridge/auto_clustering.h"
#include "compiler/bridge/compile_and_run_clusters.h"
#include "compiler/bridge/lower_to_host.h"
#include "compiler/transforms/canonicalize.h"
#include "compiler/transforms/control_flow_to_functions.h"
#include "compiler/transforms/decompose_resource_ops.h"
#include "compiler/transforms/executor_to_functional.h"
#include "compiler/transforms/fold_constants.h"
#include "compiler/transforms/functionalize_control_flow.h"
#include "compiler/transforms/infer_shapes.h"
#include "compiler/transforms/inline_calls.h"
#include "compiler/transforms/prune_graph.h"
#include "compiler/transforms/tensor_arrays_to_lists.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

namespace weir::driver {
namespace {

using PassFactory = std::unique_ptr<mlir::Pass> (*)();

// Leaves out the factories that are null.
Pipeline MakePipeline(std::initializer_list<PassFactory> factories) {
  Pipeline pipeline;
  for (const PassFactory create : factories) {
    if (create != nullptr) pipeline.push_back(create());
  }
  return pipeline;
}

}  // namespace

Pipeline FlatteningPipeline() {
  return MakePipeline({
      // Once a graph has become a function, all its nodes run.
      CreatePruneGraphPass,
      CreateFunctionalizeControlFlowPass,
      CreateExecutorToFunctionalPass,
      CreateControlFlowToFunctionsPass,
      CreateInlineCallsPass,
  });
}

Pipeline StandardPipeline(bool fold) {
  Pipeline pipeline = FlatteningPipeline();
  Pipeline simplifications = MakePipeline({
      [] { return CreateDecomposeResourceOpsPass(/*keep_updates_in_place=*/true); },
      CreateTensorArraysToListsPass,
      CreateInferShapesPass,
      fold ? CreateFoldConstantsPass : nullptr,
      CreateCanonicalizePass,
      // A branch on a constant has just become a call.
      CreateInlineCallsPass,
  });
  std::ranges::move(simplifications, std::back_inserter(pipeline));
  return pipeline;
}

Pipeline ClusteringPipeline() { return MakePipeline({CreateAutoClusteringPass}); }

Pipeline HostPipeline() {
  return MakePipeline({
      // This may leave more tf ops to the host, on the fallback paths.
      CreateCompileAndRunClustersPass,
      CreateLowerToHostPass,
  });
}

void AddPipeline(Pipeline pipeline, mlir::OpPassManager& manager) {
  const mlir::OpPassManager::Nesting nesting = manager.getNesting();
  manager.setNesting(mlir::OpPassManager::Nesting::Implicit);
  for (std::unique_ptr<mlir::Pass>& pass : pipeline) manager.addPass(std::move(pass));
  manager.setNesting(nesting);
}

void RegisterPipelines() {
  mlir::registerPass(CreateAutoClusteringPass);
  mlir::registerPass(CreateCompileAndRunClustersPass);
  mlir::registerPass(CreateLowerToHostPass);

  mlir::PassPipelineRegistration<>(
      "tf-standard-pipeline", "Turns graphs into plain functions, with shapes and folded constants",
      [](mlir::OpPassManager& manager) { AddPipeline(StandardPipeline(/*fold=*/true), manager); });
  mlir::PassPipelineRegistration<>("tf-to-host-pipeline",
                                   "Turns graphs into clusters and functions of the host dialect",
                                   [](mlir::OpPassManager& manager) {
                                     AddPipeline(StandardPipeline(/*fold=*/true), manager);
                                     AddPipeline(ClusteringPipeline(), manager);
                                     AddPipeline(HostPipeline(), manager);
                                   });
}

}  // namespace weir::driver
