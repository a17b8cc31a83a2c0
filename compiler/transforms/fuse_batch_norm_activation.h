// tf-gpu-op-fusion: fuses a batch normalisation with the Relu, and any addition, that follows it.
//
//   Relu(FusedBatchNormV3(x, ...) + side)    =>    _FusedBatchNormEx(x, ..., side)

#ifndef WEIR_COMPILER_TRANSFORMS_FUSE_BATCH_NORM_ACTIVATION_H_
#define WEIR_COMPILER_TRANSFORMS_FUSE_BATCH_NORM_ACTIVATION_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateFuseBatchNormActivationPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_FUSE_BATCH_NORM_ACTIVATION_H_
