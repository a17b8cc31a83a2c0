// tf-batch-matmul-to-tf-einsum: writes a batched product of operands of equal rank as an Einsum.
//
//   BatchMatMulV2(a, b) {adj_x = true}    =>    Einsum(a, b) {equation = "...km,...kn->...mn"}

#ifndef WEIR_COMPILER_TRANSFORMS_BATCH_MATMUL_TO_EINSUM_H_
#define WEIR_COMPILER_TRANSFORMS_BATCH_MATMUL_TO_EINSUM_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateBatchMatmulToEinsumPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_BATCH_MATMUL_TO_EINSUM_H_
