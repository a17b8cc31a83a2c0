#include "compiler/bridge/tpu/reachable.h"

#include "compiler/dialect/tf_device/ops.h"
#include "compiler/transforms/rewriting/call_graph.h"
#include "llvm/ADT/SetVector.h"

namespace weir::tpu {

void VisitClusterCode(mlir::ModuleOp module, llvm::function_ref<void(mlir::Region&)> visit) {
  const mlir::SymbolTable symbols(module);
  llvm::SetVector<mlir::Region*> bodies;
  module.walk([&](tf_device::ClusterOp cluster) { bodies.insert(&cluster.getBodyRegion()); });

  // The list grows as it is read.
  for (size_t next = 0; next < bodies.size(); ++next) {
    mlir::Region& body = *bodies[next];
    visit(body);
    body.walk([&](mlir::Operation* op) {
      for (mlir::func::FuncOp callee : CalleesOf(op, symbols)) bodies.insert(&callee.getBody());
    });
  }
}

}  // namespace weir::tpu
