// tf-executor-to-functional-conversion: replaces a graph of islands with the ops inside them.
//
//   %r = tf_executor.graph {                                   %r = "tf.Neg"(%x)
//     %y, %c = tf_executor.island wraps "tf.Neg"(%x)     =>
//     tf_executor.fetch %y
//   }
//
// A graph lists its nodes in topological order, so every control edge survives as program order.
// Switch, Merge and their kin are refused: see functionalize_control_flow.h.

#ifndef WEIR_COMPILER_TRANSFORMS_EXECUTOR_TO_FUNCTIONAL_H_
#define WEIR_COMPILER_TRANSFORMS_EXECUTOR_TO_FUNCTIONAL_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateExecutorToFunctionalPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_EXECUTOR_TO_FUNCTIONAL_H_
