// Questions about the nodes of a graph that several rewrites raise.

#ifndef WEIR_COMPILER_TRANSFORMS_DATAFLOW_NODES_H_
#define WEIR_COMPILER_TRANSFORMS_DATAFLOW_NODES_H_

#include <vector>

#include "compiler/dialect/tf_executor/ops.h"
#include "mlir/IR/Operation.h"

namespace weir {

// Loops, and conditions, nested deeper than this are refused: MLIR recurses through regions.
inline constexpr int kMaxNesting = 500;

// The input of the Identity node that makes `value`, or null if another kind of node does. An
// Identity that reads a variable through a reference is of another kind.
mlir::Value IdentityInput(mlir::Value value);

// The nodes, which may be in any order, in topological order. The fetch is left out, and so is any
// node that is on a cycle or waits for one.
std::vector<mlir::Operation*> SortedNodes(tf_executor::GraphOp graph);

// Starts an error that names the node, and for an island the op that it wraps.
mlir::InFlightDiagnostic EmitGraphError(mlir::Operation* node);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DATAFLOW_NODES_H_
