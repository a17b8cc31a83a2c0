// Finds the loops that Enter, Merge, Switch, NextIteration and Exit nodes spell out.

#ifndef WEIR_COMPILER_TRANSFORMS_DATAFLOW_LOOPS_H_
#define WEIR_COMPILER_TRANSFORMS_DATAFLOW_LOOPS_H_

#include "compiler/dialect/tf_executor/ops.h"

namespace weir {

// Replaces each loop with an island that holds a `tf.WhileRegion`, whose regions hold a graph each.
// Enter, Exit and LoopCond nodes stay, and now merely forward a value; any Switch or Merge that
// stays belongs to a condition. The IR is fit only for `FunctionalizeConditions`, which must
// follow on every one of these graphs.
mlir::LogicalResult FunctionalizeLoops(tf_executor::GraphOp graph);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DATAFLOW_LOOPS_H_
