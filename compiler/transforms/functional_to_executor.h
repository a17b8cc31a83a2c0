// tf-functional-to-executor-conversion: puts a function's ops into a graph of one island.
//
// A function that is a graph already, or has more than one block, is left alone.

#ifndef WEIR_COMPILER_TRANSFORMS_FUNCTIONAL_TO_EXECUTOR_H_
#define WEIR_COMPILER_TRANSFORMS_FUNCTIONAL_TO_EXECUTOR_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateFunctionalToExecutorPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_FUNCTIONAL_TO_EXECUTOR_H_
