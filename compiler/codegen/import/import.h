// Turns a StableHLO function into a graph of unfused kernels.

#ifndef WEIR_COMPILER_CODEGEN_IMPORT_IMPORT_H_
#define WEIR_COMPILER_CODEGEN_IMPORT_IMPORT_H_

#include "compiler/codegen/graph/graph.h"
#include "compiler/codegen/target/target.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::codegen {

struct ImportOptions {
  bool fold_constants = true;
  bool inexact_windows = true;
  bool bfloat16_products = false;
};

// `function` must be in the subset that expand::ExpandForCodegen leaves. Throws
// a Failure that names the node and the op if it is not.
Graph Import(mlir::func::FuncOp function, const Target& target, const ImportOptions& options);

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_IMPORT_IMPORT_H_
