// tf-executor-functionalize-control-flow: turns TensorFlow 1's control flow into If, Case and
// While.
//
//   %f, %t, %c0 = tf_executor.Switch %x, %p
//   %y, %c1 = tf_executor.island wraps "tf.Neg"(%t)    =>    %r = "tf.If"(%p, %x) {...}
//   %r, %i, %c2 = tf_executor.Merge %f, %y
//
// A graph that has such nodes gives way to plain ops, in an order that respects all its edges. A
// graph of nothing but islands is left alone. Every node runs, so prune first.

#ifndef WEIR_COMPILER_TRANSFORMS_FUNCTIONALIZE_CONTROL_FLOW_H_
#define WEIR_COMPILER_TRANSFORMS_FUNCTIONALIZE_CONTROL_FLOW_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateFunctionalizeControlFlowPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_FUNCTIONALIZE_CONTROL_FLOW_H_
