// What the passes that lead to TensorFlow Lite share.

#ifndef WEIR_COMPILER_LITE_REWRITING_H_
#define WEIR_COMPILER_LITE_REWRITING_H_

#include <memory>
#include <vector>

#include "compiler/transforms/pass.h"  // IWYU pragma: export
#include "runtime/core/status.h"

namespace weir::lite {

// A string on an op that a pass had to leave as it was: why it has no TensorFlow Lite form.
inline constexpr llvm::StringLiteral kObstacleAttribute = "tfl.obstacle";

// `run` may also create `tfl` ops, and may throw a Failure, which becomes the pass's error.
std::unique_ptr<mlir::Pass> MakeLitePass(PassDescription description, void (*run)(mlir::ModuleOp));

// The ops within the functions of `module`, in the order in which they are written. Unlike a walk,
// a loop over them may throw.
std::vector<mlir::Operation*> OpsIn(mlir::ModuleOp module);

// Erases `op`, and gives its users `values`, of which those for unused results may be null. A new
// value takes over what the type of its result knows.
void ReplaceResults(mlir::Operation* op, llvm::ArrayRef<mlir::Value> values);

// The first reason that an op is given stands.
void MarkObstacle(mlir::Operation* op, const Status& reason);

void EraseUnusedOps(mlir::ModuleOp module);

// Gives each function the types of its arguments and of what it returns, and its calls those too.
void RetypeFunctions(mlir::ModuleOp module);

}  // namespace weir::lite

#endif  // WEIR_COMPILER_LITE_REWRITING_H_
