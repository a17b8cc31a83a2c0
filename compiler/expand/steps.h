// The steps of expansion, one to a file. Each rewrites a function in place, or throws Failure.

#ifndef WEIR_COMPILER_EXPAND_STEPS_H_
#define WEIR_COMPILER_EXPAND_STEPS_H_

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::expand {

void InlineCalls(mlir::func::FuncOp function);
void FlattenTuples(mlir::func::FuncOp function);
void LowerQuantizedTypes(mlir::func::FuncOp function);
void RefineShapes(mlir::func::FuncOp function);
void ReplaceCustomCalls(mlir::func::FuncOp function);
void DecomposeOps(mlir::func::FuncOp function);
void SplitComplexNumbers(mlir::func::FuncOp function);

// Whether a step has anything to do for `op`, for the steps where its types do not tell.
bool NeedsInlining(mlir::Operation* op);
bool NeedsRefining(mlir::Operation* op);
bool IsForeignCall(mlir::Operation* op);
bool NeedsDecomposing(mlir::Operation* op);

}  // namespace weir::expand

#endif  // WEIR_COMPILER_EXPAND_STEPS_H_
