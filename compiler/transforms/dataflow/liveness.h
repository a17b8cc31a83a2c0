// Works out under which guard each node of a graph without loops runs.

#ifndef WEIR_COMPILER_TRANSFORMS_DATAFLOW_LIVENESS_H_
#define WEIR_COMPILER_TRANSFORMS_DATAFLOW_LIVENESS_H_

#include <vector>

#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/dataflow/guard.h"

namespace weir {

struct GuardedNode {
  mlir::Operation* op = nullptr;

  // The positions of the nodes that it waits for, leaving out those that never run.
  llvm::SmallVector<int, 2> dependencies;

  // When TensorFlow runs it.
  const Guard* alive = nullptr;

  // When we run it: sooner, if it only forwards a value or makes a constant. Graph optimisers
  // share such nodes between conditions, which would otherwise be tied together.
  const Guard* placed = nullptr;

  // For a Switch, what it tests. For a Merge, what chooses between its inputs, if anything does.
  Selector selector;

  // For a Merge, the input that each branch of `selector` makes alive, or else its only live one.
  llvm::SmallVector<unsigned, 2> choices;
};

// The nodes in topological order. Where a fetched tensor can be dead, nodes are added that fail the
// run in that event.
mlir::FailureOr<std::vector<GuardedNode>> GuardNodes(tf_executor::GraphOp graph, Guards& guards);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DATAFLOW_LIVENESS_H_
