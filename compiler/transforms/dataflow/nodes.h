// Questions about the nodes of a graph that both loops and conditions raise.

#ifndef WEIR_COMPILER_TRANSFORMS_DATAFLOW_NODES_H_
#define WEIR_COMPILER_TRANSFORMS_DATAFLOW_NODES_H_

#include "mlir/IR/Operation.h"

namespace weir {

// Loops, and conditions, nested deeper than this are refused: MLIR recurses through regions.
inline constexpr int kMaxNesting = 500;

// The input of the Identity node that makes `value`, or null if another kind of node does. An
// Identity that reads a variable through a reference is of another kind.
mlir::Value IdentityInput(mlir::Value value);

// Starts an error that names the node, and for an island the op that it wraps.
mlir::InFlightDiagnostic EmitGraphError(mlir::Operation* node);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_DATAFLOW_NODES_H_
