// Finds the conditions that Switch and Merge nodes spell out.

#ifndef WEIR_COMPILER_TRANSFORMS_DATAFLOW_CONDITIONS_H_
#define WEIR_COMPILER_TRANSFORMS_DATAFLOW_CONDITIONS_H_

#include "compiler/dialect/tf_executor/ops.h"

namespace weir {

// Replaces a graph that has no loops, and whose nodes may be in any order, with plain ops in an
// order that respects all its edges. A node that can be dead goes into a `tf.IfRegion` or a
// `tf.CaseRegion`, whose selector may not yet have the type that the region form asks for.
mlir::LogicalResult FunctionalizeConditions(tf_executor::GraphOp graph);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DATAFLOW_CONDITIONS_H_
