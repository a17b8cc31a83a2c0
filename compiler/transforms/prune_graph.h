// tf-executor-graph-pruning: drops the nodes of a graph that no fetch depends on.
//
// A node is kept regardless if it holds an op with `_must_execute`, or one of those named in the
// option `ops-to-preserve`. A `@main` without `tf.entry_function` is a whole GraphDef of which
// nothing has been chosen yet, and is left alone.

#ifndef WEIR_COMPILER_TRANSFORMS_PRUNE_GRAPH_H_
#define WEIR_COMPILER_TRANSFORMS_PRUNE_GRAPH_H_

#include <memory>
#include <string>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreatePruneGraphPass();

// The same, with the option `ops-to-preserve`.
std::unique_ptr<mlir::Pass> CreatePruneGraphKeepingPass(llvm::ArrayRef<std::string> op_names);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_PRUNE_GRAPH_H_
