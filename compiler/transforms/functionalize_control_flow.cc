#include "compiler/transforms/functionalize_control_flow.h"

#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/dataflow/conditions.h"
#include "compiler/transforms/dataflow/loops.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"

namespace weir {
namespace {

using mlir::LogicalResult;
using mlir::Operation;
using tf_executor::GraphOp;

bool HasControlFlow(GraphOp graph) {
  return !llvm::all_of(graph.getBody()->without_terminator(), llvm::IsaPred<tf_executor::IslandOp>);
}

LogicalResult Functionalize(GraphOp graph) {
  if (mlir::failed(FunctionalizeLoops(graph))) return mlir::failure();

  // Each loop has brought two graphs of its own.
  llvm::SmallVector<GraphOp> graphs;
  graph.walk([&](GraphOp nested) { graphs.push_back(nested); });
  return mlir::success(llvm::all_of(
      graphs, [](GraphOp nested) { return mlir::succeeded(FunctionalizeConditions(nested)); }));
}

void OutlineControlFlow(mlir::func::FuncOp function, FunctionFactory& functions) {
  function.walk([&](Operation* op) {
    if (!IsRegionControlFlow(op)) return;
    RefreshStatelessness(op);
    ToFunctional(op, functions);
  });
}

LogicalResult Run(mlir::ModuleOp module) {
  FunctionFactory functions(module);
  for (mlir::func::FuncOp function : llvm::to_vector(module.getOps<mlir::func::FuncOp>())) {
    llvm::SmallVector<GraphOp> graphs;
    function.walk([&](GraphOp graph) {
      if (HasControlFlow(graph)) graphs.push_back(graph);
    });
    for (const GraphOp graph : graphs) {
      if (mlir::failed(Functionalize(graph))) return mlir::failure();
    }
    if (!graphs.empty()) OutlineControlFlow(function, functions);
  }
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateFunctionalizeControlFlowPass() {
  return MakeModulePass({"tf-executor-functionalize-control-flow",
                         "Turn Switch, Merge, Enter and Exit into If, Case and While"},
                        Run);
}

}  // namespace weir
