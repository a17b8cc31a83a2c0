// The order of the passes between an imported model and its host program.

#ifndef WEIR_COMPILER_DRIVER_PIPELINES_H_
#define WEIR_COMPILER_DRIVER_PIPELINES_H_

#include <memory>
#include <vector>

#include "mlir/Pass/Pass.h"

namespace weir::driver {

using Pipeline = std::vector<std::unique_ptr<mlir::Pass>>;

// From graphs to plain functions of the same tf ops, with functional control flow and no calls.
Pipeline FlatteningPipeline();

// tf-standard-pipeline: from graphs to plain functions of tf ops, with functional control flow and
// the shapes that can be known. Without `fold`, no op is evaluated merely because it could be.
Pipeline StandardPipeline(bool fold);

// From there to clusters, with each other op marked with the reason that it is in none.
Pipeline ClusteringPipeline();

// From there to the host dialect. tf-to-host-pipeline is all three.
Pipeline HostPipeline();

// Appends `pipeline` to the passes of a module.
void AddPipeline(Pipeline pipeline, mlir::OpPassManager& manager);

// Gives weir-opt the pipelines, and the passes of compiler/bridge that they use.
void RegisterPipelines();

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_PIPELINES_H_
