// What is known of every tensor of a module before it runs.

#ifndef WEIR_COMPILER_TRANSFORMS_ANALYSIS_MODULE_FACTS_H_
#define WEIR_COMPILER_TRANSFORMS_ANALYSIS_MODULE_FACTS_H_

#include "compiler/ops/tensor_facts.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/BuiltinOps.h"

namespace weir {

struct ModuleFacts {
  llvm::DenseMap<mlir::Value, ops::TensorFacts> values;

  // The functions that are named by an op whose use of them is not understood.
  llvm::DenseSet<mlir::Operation*> escaping_functions;
};

// Follows shapes, the contents of small integer tensors, and what lists and resources hold, to a
// fixed point through calls, branches and loops in either form. Types are believed, and the IR is
// not changed. A private function's arguments have the facts that all its callers share.
//
// A loop's variables start with the facts of its operands, and lose those that the body breaks.
ModuleFacts AnalyzeModule(mlir::ModuleOp module);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_ANALYSIS_MODULE_FACTS_H_
