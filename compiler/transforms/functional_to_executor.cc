#include "compiler/transforms/functional_to_executor.h"

#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/pass.h"

namespace weir {
namespace {

mlir::LogicalResult WrapInGraph(mlir::func::FuncOp function) {
  mlir::Block& body = function.front();
  if (!function.getBody().hasOneBlock() || (llvm::isa<tf_executor::GraphOp>(body.front()) &&
                                            llvm::hasSingleElement(body.without_terminator()))) {
    return mlir::success();
  }

  const mlir::Location location = function.getLoc();
  mlir::Operation* exit = body.getTerminator();
  mlir::OpBuilder builder(exit);
  auto graph = builder.create<tf_executor::GraphOp>(location, exit->getOperandTypes());
  builder.createBlock(&graph.getBodyRegion());
  auto island = builder.create<tf_executor::IslandOp>(location, exit->getOperandTypes(),
                                                      builder.getType<tf_executor::ControlType>(),
                                                      mlir::ValueRange());

  // With no result to fetch, only its control edge keeps the island from being pruned.
  builder.create<tf_executor::FetchOp>(
      location, island.getOutputs().empty() ? island->getResults() : island.getOutputs());

  mlir::Block* ops = builder.createBlock(&island.getBodyRegion());
  ops->getOperations().splice(ops->end(), body.getOperations(), body.begin(), graph->getIterator());
  builder.create<tf_executor::YieldOp>(location, exit->getOperands());
  exit->setOperands(graph.getResults());
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateFunctionalToExecutorPass() {
  return MakeFunctionPass(
      {"tf-functional-to-executor-conversion", "Put a function's ops into a graph of one island"},
      WrapInGraph);
}

}  // namespace weir
