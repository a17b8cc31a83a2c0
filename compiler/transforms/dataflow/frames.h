// Works out which loop each node of a graph runs in.

#ifndef WEIR_COMPILER_TRANSFORMS_DATAFLOW_FRAMES_H_
#define WEIR_COMPILER_TRANSFORMS_DATAFLOW_FRAMES_H_

#include <vector>

#include "compiler/dialect/tf_executor/ops.h"

namespace weir {

// What TensorFlow's executor calls one loop's share of a graph.
struct Frame {
  int parent = 0;
  int depth = 0;

  // The ways in and out. These nodes are among the `nodes` of the parent.
  llvm::SmallVector<tf_executor::EnterOp> enters;
  llvm::SmallVector<tf_executor::ExitOp> exits;

  // Without those of inner loops, and without NextIteration's sources.
  std::vector<mlir::Operation*> nodes;
};

// The first is for the nodes that are in no loop, and each comes before those inside it. Fails if
// an edge crosses between frames other than at an Enter or an Exit.
mlir::FailureOr<std::vector<Frame>> FindFrames(tf_executor::GraphOp graph);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DATAFLOW_FRAMES_H_
