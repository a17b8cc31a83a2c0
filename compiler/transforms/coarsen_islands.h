// tf-executor-island-coarsening: merges the islands of a graph into as few as it can.
//
// Islands merge only if the same Switch, Merge, Enter or Exit outputs keep them alive, so a graph
// without those becomes one island. Control edges within an island survive as program order.

#ifndef WEIR_COMPILER_TRANSFORMS_COARSEN_ISLANDS_H_
#define WEIR_COMPILER_TRANSFORMS_COARSEN_ISLANDS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateCoarsenIslandsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_COARSEN_ISLANDS_H_
