// Makes a call, or functional control flow, pass the values of variables instead of their handles.

#ifndef WEIR_COMPILER_TRANSFORMS_CONTAINERS_CALLEE_LIFTING_H_
#define WEIR_COMPILER_TRANSFORMS_CONTAINERS_CALLEE_LIFTING_H_

#include "llvm/ADT/SmallVector.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"

namespace weir {

// The functions that such an op runs: its branches in order, or a loop's condition and then its
// body. None unless each is one block.
llvm::SmallVector<mlir::func::FuncOp> BodiesOf(mlir::Operation* op,
                                               const mlir::SymbolTable& symbols);

// Replaces `op` with one that runs `callees`, which are its bodies or copies of them, and which
// nothing else may use. Their assignments must have been forwarded to their reads.
//
// A variable that the callees only read and assign is read in front of the op, and assigned behind
// it. One that they do not use is no longer passed. Reports a handle among the results that is not
// always the same operand.
mlir::LogicalResult LiftOutOfCallees(mlir::Operation* op,
                                     llvm::ArrayRef<mlir::func::FuncOp> callees);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_CONTAINERS_CALLEE_LIFTING_H_
