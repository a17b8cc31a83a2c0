#include "compiler/bridge/auto_clustering.h"

#include <memory>

#include "compiler/bridge/clustering/cluster_former.h"
#include "compiler/dialect/tf_device/ops.h"

namespace weir {
namespace {

class AutoClusteringPass
    : public mlir::PassWrapper<AutoClusteringPass, mlir::OperationPass<mlir::ModuleOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AutoClusteringPass)

  AutoClusteringPass() = default;
  AutoClusteringPass(const AutoClusteringPass& other) : PassWrapper(other) {}

  llvm::StringRef getArgument() const override { return "tf-auto-clustering"; }
  llvm::StringRef getDescription() const override {
    return "Outlines the largest groups of tf ops that can be compiled as one";
  }
  void getDependentDialects(mlir::DialectRegistry& registry) const override {
    registry.insert<tf_device::TfDeviceDialect>();
  }

  void runOnOperation() override {
    clustering::ClusterFormer former(getOperation(), max_cluster_size_);
    for (mlir::func::FuncOp function : getOperation().getOps<mlir::func::FuncOp>()) {
      if (function.isPublic()) former.AddEntry(function);
    }
    former.Run();
  }

 private:
  Option<int> max_cluster_size_{*this, "max-cluster-size",
                                llvm::cl::desc("The most ops that a cluster may have"),
                                llvm::cl::init(clustering::kDefaultMaxClusterSize)};
};

}  // namespace

std::unique_ptr<mlir::Pass> CreateAutoClusteringPass() {
  return std::make_unique<AutoClusteringPass>();
}

}  // namespace weir
