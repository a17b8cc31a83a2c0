#include "compiler/bridge/compile_and_run_clusters.h"

#include <memory>
#include <vector>

#include "compiler/bridge/clustering/cluster_former.h"
#include "compiler/dialect/host/ops.h"
#include "compiler/dialect/tf_device/ops.h"

namespace weir {
namespace {

void CompileAndRun(tf_device::ClusterFuncOp call, clustering::ClusterFormer& former) {
  mlir::FlatSymbolRefAttr fallback;
  if (call->hasAttr(clustering::kNeedsFallbackAttr)) {
    fallback = former.AddFallback(call.getFuncAttr());
  }

  mlir::OpBuilder builder(call);
  auto compile = builder.create<host::CompileOp>(
      call.getLoc(), builder.getType<host::ProgramType>(), call.getFuncAttr(), call.getArgs());
  auto run = builder.create<host::RunOp>(call.getLoc(), call.getResultTypes(), compile.getProgram(),
                                         call.getArgs(), fallback);
  call->replaceAllUsesWith(run);
  call.erase();
}

class CompileAndRunClustersPass
    : public mlir::PassWrapper<CompileAndRunClustersPass, mlir::OperationPass<mlir::ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CompileAndRunClustersPass)

  llvm::StringRef getArgument() const override { return "tf-compile-and-run-clusters"; }
  llvm::StringRef getDescription() const override {
    return "Turns each cluster into compile and run ops, with a fallback path";
  }
  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    registry.insert<host::HostDialect, tf_device::TfDeviceDialect>();
  }

  void runOnOperation() override {
    std::vector<mlir::Operation*> calls;
    getOperation().walk([&](tf_device::ClusterFuncOp call) { calls.push_back(call); });

    // Each round's fallback paths have clusters of their own, one level of nesting further in.
    clustering::ClusterFormer former(getOperation(), clustering::kDefaultMaxClusterSize);
    for (; !calls.empty(); calls = former.Run()) {
      for (mlir::Operation* call : calls) {
        CompileAndRun(llvm::cast<tf_device::ClusterFuncOp>(call), former);
      }
    }
  }
};

}  // namespace

std::unique_ptr<mlir::Pass> CreateCompileAndRunClustersPass() {
  return std::make_unique<CompileAndRunClustersPass>();
}

}  // namespace weir
