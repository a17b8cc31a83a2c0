// What the passes share that take a function back to a graph with one op in each island.

#ifndef WEIR_COMPILER_TRANSFORMS_REWRITING_ISLANDS_H_
#define WEIR_COMPILER_TRANSFORMS_REWRITING_ISLANDS_H_

#include <cstdint>
#include <memory>

#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/pass.h"

namespace weir {

// How such a graph says which ops may run side by side.
enum class ExportForm : uint8_t {
  kControlEdges,  // By the edges that it lacks. tf-executor-break-up-islands follows each pass.
  kLabels,        // By kParallelExecutionIds. Each pass leaves one op in each island itself.
};

// The replicas and parallel regions that an op is in, from the outermost: "r0:1,p2:0".
inline constexpr llvm::StringLiteral kParallelExecutionIds = "_parallel_execution_ids";

// A function pass whose option `legacy-graph-export=false` asks for kLabels.
std::unique_ptr<mlir::Pass> MakeExportPass(PassDescription description,
                                           mlir::LogicalResult (*run)(mlir::func::FuncOp,
                                                                      ExportForm));

// Moves `op` out of `island`, into a new island in front of it, whose outputs its users get.
tf_executor::IslandOp Detach(mlir::Operation* op, tf_executor::IslandOp island,
                             mlir::ValueRange controls);

// Gives an island without ops the NoOp, Identity or IdentityN that does the same.
void FillEmptyIsland(tf_executor::IslandOp island);

// Gives each op an island, and adds no control edges between those.
void SplitIsland(tf_executor::IslandOp island);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_REWRITING_ISLANDS_H_
