// Seeded random graphs of TensorFlow ops, lowered to stablehlo.

#ifndef WEIR_COMPILER_DIFFERENTIAL_RANDOM_GRAPH_H_
#define WEIR_COMPILER_DIFFERENTIAL_RANDOM_GRAPH_H_

#include <cstdint>
#include <vector>

#include "compiler/builder/emitter.h"
#include "compiler/builder/symbols.h"
#include "runtime/core/tensor.h"

namespace weir {

struct RandomGraph {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::func::FuncOp main;

  // The arguments of one call or, if the graph has open dimensions, of calls at several sizes.
  std::vector<std::vector<Tensor>> calls;
};

// A dozen or so ops on float32: broadcasts, transposes, reductions, slices, contractions and
// windows, with shared intermediates and several results. The same seed gives the same graph.
//
// The graph is well conditioned. Values stay near 1, and an op that is not continuous takes only
// values that any engine computes exactly.
RandomGraph MakeRandomGraph(mlir::MLIRContext* context, uint64_t seed);

}  // namespace weir

#endif  // WEIR_COMPILER_DIFFERENTIAL_RANDOM_GRAPH_H_
