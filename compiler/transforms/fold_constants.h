// tf-constant-fold: replaces each op whose inputs are all constants with what it computes.
//
//   "tf.Neg"(dense<[1, 2]>)   ->   dense<[-1, -2]>
//
// The op's own lowering or host kernel does the computing. An op stays if it is stateful, if it
// fails (so that the run reports it), if it would take long, or if its results would have more
// elements than its inputs and are not small: so a Range, ExpandDims and Tile never become a huge
// constant.

#ifndef WEIR_COMPILER_TRANSFORMS_FOLD_CONSTANTS_H_
#define WEIR_COMPILER_TRANSFORMS_FOLD_CONSTANTS_H_

#include <memory>

#include "mlir/IR/BuiltinAttributeInterfaces.h"
#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateFoldConstantsPass();

// The constant for each result of `op`, or none if it should stay. The stablehlo dialect must be
// loaded.
llvm::SmallVector<mlir::ElementsAttr> FoldedResults(mlir::Operation* op);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_FOLD_CONSTANTS_H_
