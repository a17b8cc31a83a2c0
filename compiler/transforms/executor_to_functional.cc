#include "compiler/transforms/executor_to_functional.h"

#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/pass.h"

namespace weir {
namespace {

using tf_executor::GraphOp;
using tf_executor::IslandOp;

mlir::WalkResult Flatten(GraphOp graph) {
  for (mlir::Operation& node : graph.getBody()->without_terminator()) {
    if (!llvm::isa<IslandOp>(node)) {
      return node.emitOpError(
          "is not supported for lifting out of tf_executor.graph, expected tf_executor.island; run "
          "tf-executor-functionalize-control-flow first");
    }
  }

  for (IslandOp island : graph.getOps<IslandOp>())
    island.spill(graph->getBlock(), graph->getIterator());
  graph.replaceAllUsesWith(graph.getFetch().getFetches().take_front(graph.getNumResults()));
  graph.erase();
  return mlir::WalkResult::advance();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateExecutorToFunctionalPass() {
  return MakeFunctionPass(
      {"tf-executor-to-functional-conversion", "Replace a graph of islands with their ops"},
      [](mlir::func::FuncOp function) {
        return mlir::failure(function.walk(Flatten).wasInterrupted());
      });
}

}  // namespace weir
