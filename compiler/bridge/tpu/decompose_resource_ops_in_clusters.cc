// tf-device-decompose-resource-ops-in-cluster: does what tf-device-decompose-resource-ops does, but
// only to the ops that clusters run. Those on the host keep their atomic kernels.

#include "compiler/bridge/tpu/passes.h"
#include "compiler/bridge/tpu/reachable.h"
#include "compiler/transforms/decompose_resource_ops.h"
#include "compiler/transforms/pass.h"

namespace weir::tpu {

std::unique_ptr<mlir::Pass> CreateDecomposeResourceOpsInClustersPass() {
  return MakeModulePass({"tf-device-decompose-resource-ops-in-cluster",
                         "Spell out the computations on variables that clusters run"},
                        [](mlir::ModuleOp module) {
                          VisitClusterCode(module,
                                           [](mlir::Region& body) { DecomposeResourceOps(body); });
                          return mlir::success();
                        });
}

}  // namespace weir::tpu
