// tf-tpu-cleanup-cluster-attributes: takes from the ops that a cluster runs the attributes that say
// where they run, as the cluster now says that for them.
//
//   "tf.Neg"(%x) {_replication_info = "c", _class = ["loc:@v"], device = "/CPU:0"}  => "tf.Neg"(%x)

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/bridge/tpu/reachable.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/transforms/pass.h"

namespace weir::tpu {
namespace {

void CleanUp(mlir::Operation* op) {
  if (llvm::isa<tf_device::ClusterOp>(op)) return;
  ForgetPlacement(op);
  op->removeAttr("_class");
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateCleanUpClusterAttributesPass() {
  return MakeModulePass(
      {"tf-tpu-cleanup-cluster-attributes", "Drop the placement of the ops that clusters run"},
      [](mlir::ModuleOp module) {
        VisitClusterCode(module, [](mlir::Region& body) { body.walk(CleanUp); });
        return mlir::success();
      });
}

}  // namespace weir::tpu
