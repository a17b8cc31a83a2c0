#include "compiler/driver/tflite_pipeline.h"

#include "compiler/lite/passes.h"
#include "compiler/transforms/canonicalize.h"
#include "compiler/transforms/control_flow_to_functions.h"
#include "compiler/transforms/control_flow_to_regions.h"
#include "compiler/transforms/decompose_resource_ops.h"
#include "compiler/transforms/duplicate_shared_functions.h"
#include "compiler/transforms/fold_constants.h"
#include "compiler/transforms/infer_shapes.h"
#include "compiler/transforms/inline_calls.h"
#include "compiler/transforms/tensor_arrays_to_lists.h"
#include "mlir/Pass/PassManager.h"

namespace weir::driver {
namespace {

using PassFactory = std::unique_ptr<mlir::Pass> (*)();

void Append(Pipeline& pipeline, std::initializer_list<PassFactory> factories) {
  for (const PassFactory create : factories) pipeline.push_back(create());
}

void AppendSimplifications(Pipeline& pipeline) {
  Append(pipeline, {CreateInferShapesPass, CreateFoldConstantsPass, CreateCanonicalizePass,
                    CreateInlineCallsPass});
}

}  // namespace

Pipeline TflitePipeline(bool has_composites) {
  Pipeline pipeline = FlatteningPipeline();
  if (has_composites) {
    // Before calls are inlined, which is the last step, and with the shapes of each one call.
    pipeline.pop_back();
    Append(pipeline, {CreateDuplicateSharedFunctionsPass, CreateInferShapesPass,
                      lite::CreateFuseCompositesPass, CreateInlineCallsPass});
  }
  Append(pipeline, {
                       [] { return CreateDecomposeResourceOpsPass(); },
                       CreateEveryTensorArrayToListPass,
                       // LiteRT shapes a subgraph for one caller.
                       CreateDuplicateSharedFunctionsPass,
                   });
  AppendSimplifications(pipeline);
  Append(pipeline, {
                       lite::CreateLowerTensorListsPass,
                       // In regions, branches and loops see the constants that they are given.
                       CreateControlFlowToRegionsPass,
                       CreateInlineCallsPass,
                       lite::CreateHoistLoopInvariantsPass,
                   });
  AppendSimplifications(pipeline);
  Append(pipeline, {
                       lite::CreatePrepareTfPass,
                       CreateControlFlowToFunctionsPass,
                       CreateInlineCallsPass,
                       lite::CreateLegalizeTfPass,
                       lite::CreateLegalizeControlFlowPass,
                       lite::CreateOptimizePass,
                   });
  return pipeline;
}

Pipeline StablehloToTflitePipeline() {
  Pipeline pipeline;
  Append(pipeline, {lite::CreateLegalizeStablehloPass, lite::CreateOptimizePass});
  return pipeline;
}

void RegisterTflitePipeline() {
  lite::RegisterPasses();
  mlir::PassPipelineRegistration<>("tf-to-tfl-pipeline",
                                   "Turns graphs into functions of TensorFlow Lite's builtins",
                                   [](mlir::OpPassManager& manager) {
                                     AddPipeline(TflitePipeline(/*has_composites=*/true), manager);
                                   });
}

}  // namespace weir::driver
