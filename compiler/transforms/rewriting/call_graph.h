// Which functions of a module refer to which, and how large that makes them.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_CALL_GRAPH_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_CALL_GRAPH_H_

#include <cstdint>

#include "llvm/ADT/DenseMap.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"

namespace weir {

// A module with more ops than this, once its functions are copied to where they are used, is
// refused. A few lines can otherwise ask for more copies than any memory holds.
inline constexpr int64_t kMaxExpandedOps = 20'000'000;

// The functions that the attributes of `op` name, once for each mention.
llvm::SmallVector<mlir::func::FuncOp> CalleesOf(mlir::Operation* op,
                                                const mlir::SymbolTable& symbols);

// For each function, how many ops it would have if every op that `expands` gave way to its callees,
// and so on down. Counting stops just past kMaxExpandedOps. A function for which that would never
// end is absent.
llvm::DenseMap<mlir::Operation*, int64_t> ExpandedSizes(
    mlir::ModuleOp module, const mlir::SymbolTable& symbols,
    llvm::function_ref<bool(mlir::Operation*)> expands);

// Calls `visit` once on each function that is public, or is named by an op outside any function,
// or by one in a function already visited. Then erases the others.
mlir::LogicalResult VisitLiveFunctions(
    mlir::ModuleOp module, mlir::SymbolTable& symbols,
    llvm::function_ref<mlir::LogicalResult(mlir::func::FuncOp)> visit);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_CALL_GRAPH_H_
