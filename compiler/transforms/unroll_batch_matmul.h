// tf-unroll-batch-matmul: writes a batched product of static shapes as one MatMul for each pair of
// matrices, for targets that have nothing better.

#ifndef WEIR_COMPILER_TRANSFORMS_UNROLL_BATCH_MATMUL_H_
#define WEIR_COMPILER_TRANSFORMS_UNROLL_BATCH_MATMUL_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateUnrollBatchMatmulPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_UNROLL_BATCH_MATMUL_H_
