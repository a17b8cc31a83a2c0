#include "compiler/transforms/lift_resource_ops.h"

#include <utility>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/containers/exposure.h"
#include "compiler/transforms/containers/variable_lifting.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/replace_value.h"

namespace weir {
namespace {

using mlir::Operation;

// Leaves one handle for each variable that the cluster names, and puts it outside.
void HoistHandles(Operation* cluster) {
  llvm::DenseMap<std::pair<mlir::Attribute, mlir::Attribute>, Operation*> handles;
  llvm::SmallVector<Operation*> inside;
  cluster->walk([&](Operation* op) {
    if (tf::OpType(op) == "VarHandleOp") inside.push_back(op);
  });
  for (Operation* op : inside) {
    auto name = op->getAttrOfType<mlir::StringAttr>("shared_name");
    const auto [first, is_new] = handles.try_emplace({op->getAttr("container"), name}, op);
    if (is_new || !name || name.empty()) {
      op->moveBefore(cluster);
    } else {
      ReplaceOp(op, first->second->getResults());
    }
  }
}

mlir::LogicalResult Lift(Operation* cluster) {
  HoistHandles(cluster);
  LiftVariables(cluster, [](mlir::Value) { return true; });
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateLiftResourceOpsPass() {
  return MakeModulePass(
      {"tf-resource-op-lifting", "Move the reads and writes of variables out of clusters"},
      [](mlir::ModuleOp module) {
        return Exposer(module, tf_type::IsResource)
            .Run([](Operation* op) { return llvm::isa<tf_device::ClusterOp>(op); }, Lift);
      });
}

}  // namespace weir
