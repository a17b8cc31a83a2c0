// Translates StableHLO's elementwise ops, and regions made of them, into bodies.

#ifndef WEIR_COMPILER_CODEGEN_IMPORT_SCALAR_OPS_H_
#define WEIR_COMPILER_CODEGEN_IMPORT_SCALAR_OPS_H_

#include "compiler/codegen/graph/body.h"
#include "mlir/IR/Operation.h"

namespace weir::codegen {

// The dtype of a tensor value. Throws for one that kernels cannot hold.
DType DTypeOf(mlir::Value value);

bool IsScalarOp(mlir::Operation* op);

// The body that computes one element of `op` from one of each operand.
Body BodyOf(mlir::Operation* op);

// The body whose parameters are the region's arguments.
Body BodyOf(mlir::Region& region);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_IMPORT_SCALAR_OPS_H_
