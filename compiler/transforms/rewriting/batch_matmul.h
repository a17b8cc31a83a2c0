// Reads the versions of BatchMatMul as one op.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_BATCH_MATMUL_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_BATCH_MATMUL_H_

#include <optional>

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

namespace weir {

struct BatchMatMul {
  // Absent unless `op` is a batched product of ranked operands, in the dtype of its result, that
  // conjugates nothing.
  static std::optional<BatchMatMul> Match(mlir::Operation* op);

  mlir::TypedValue<mlir::RankedTensorType> x;
  mlir::TypedValue<mlir::RankedTensorType> y;
  bool transposes_x = false;
  bool transposes_y = false;
};

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_BATCH_MATMUL_H_
