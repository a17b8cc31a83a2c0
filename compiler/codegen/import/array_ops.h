// Translates the StableHLO ops that have no control flow.

#ifndef WEIR_COMPILER_CODEGEN_IMPORT_ARRAY_OPS_H_
#define WEIR_COMPILER_CODEGEN_IMPORT_ARRAY_OPS_H_

#include <span>
#include <vector>

#include "compiler/codegen/build/builder.h"
#include "mlir/IR/Operation.h"

namespace weir::codegen {

// The name of the graph node that `op` comes from, if it has one.
std::string NodeOf(mlir::Operation* op);

// Throws unless the value's shape is static or symbolic.
Extents ShapeOf(mlir::Value value);

std::vector<View> ImportArrayOp(Builder& builder, mlir::Operation* op,
                                std::span<const View> operands);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_IMPORT_ARRAY_OPS_H_
