// tf-device-constant-sinking: gives each cluster its own copy of the constants that it uses, so
// that they are compiled in rather than passed.
//
//   %c = "tf.Const"()                            "tf_device.cluster"() ({
//   "tf_device.cluster"() ({ "tf.Neg"(%c) })  =>   %c = "tf.Const"()  "tf.Neg"(%c) })

#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/transforms/pass.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir::tpu {
namespace {

void Sink(tf_device::ClusterOp cluster) {
  llvm::DenseMap<mlir::Operation*, mlir::Value> copies;
  mlir::visitUsedValuesDefinedAbove(cluster->getRegions(), [&](mlir::OpOperand* use) {
    auto constant = use->get().getDefiningOp<tf::ConstOp>();
    if (!constant) return;
    mlir::Value& copy = copies[constant];
    if (!copy)
      copy = mlir::OpBuilder::atBlockBegin(cluster.getBody()).clone(*constant)->getResult(0);
    use->set(copy);
  });
  for (mlir::Operation* constant : llvm::make_first_range(copies)) {
    if (constant->use_empty()) constant->erase();
  }
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateSinkConstantsPass() {
  return MakeFunctionPass({"tf-device-constant-sinking", "Copy constants into their clusters"},
                          [](mlir::func::FuncOp function) {
                            function.walk(Sink);
                            return mlir::success();
                          });
}

}  // namespace weir::tpu
