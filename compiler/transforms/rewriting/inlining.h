// Copies a function's body to where it is called.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_INLINING_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_INLINING_H_

#include "llvm/ADT/SmallVector.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"

namespace weir {

// The function that `op` calls, if it is a call and that function is a single block. Else null.
mlir::func::FuncOp InlinableCallee(mlir::Operation* op, const mlir::SymbolTable& symbols);

// Replaces `call` with the ops of `callee`. Returns the copies, leaving out those nested in others.
llvm::SmallVector<mlir::Operation*> Inline(mlir::Operation* call, mlir::func::FuncOp callee);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_INLINING_H_
