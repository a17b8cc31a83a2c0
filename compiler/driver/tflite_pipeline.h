// The order of the passes between an imported model and its `tfl` ops.

#ifndef WEIR_COMPILER_DRIVER_TFLITE_PIPELINE_H_
#define WEIR_COMPILER_DRIVER_TFLITE_PIPELINE_H_

#include "compiler/driver/pipelines.h"

namespace weir::driver {

// tf-to-tfl-pipeline. Ops that have no TensorFlow Lite form stay. Without `has_composites`, it
// skips looking for functions that implement a fused op.
Pipeline TflitePipeline(bool has_composites);

Pipeline StablehloToTflitePipeline();

// Gives weir-opt the pipeline and its passes.
void RegisterTflitePipeline();

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_TFLITE_PIPELINE_H_
