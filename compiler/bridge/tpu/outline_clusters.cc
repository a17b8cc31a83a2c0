// tf-device-cluster-outlining: moves the body of each cluster into a function.
//
//   %y = "tf_device.cluster"() ({ ... %x ... })
//     =>  %y = "tf_device.cluster_func"(%x) {func = @_func}

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/function_factory.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir::tpu {
namespace {

constexpr llvm::StringLiteral kFunctionName = "_cluster_outlined_function_name";

void Outline(tf_device::ClusterOp cluster, FunctionFactory& functions) {
  mlir::Block* body = cluster.getBody();
  llvm::MapVector<mlir::Value, mlir::Value> arguments;
  mlir::visitUsedValuesDefinedAbove(cluster->getRegions(), [&](mlir::OpOperand* use) {
    mlir::Value& argument = arguments[use->get()];
    if (!argument) argument = body->addArgument(use->get().getType(), use->get().getLoc());
    use->set(argument);
  });

  mlir::Operation* exit = body->getTerminator();
  mlir::OpBuilder builder(exit);
  auto function = mlir::func::FuncOp::create(
      cluster.getLoc(), "",
      builder.getFunctionType(body->getArgumentTypes(), exit->getOperandTypes()));
  mlir::func::ReturnOp::create(builder, exit->getLoc(), exit->getOperands());
  exit->erase();
  function.getBody().takeBody(cluster.getBodyRegion());
  const llvm::StringRef name = Text(cluster, kFunctionName);
  functions.Add(function, name.empty() ? "_func" : name);

  builder.setInsertionPoint(cluster);
  auto call = tf_device::ClusterFuncOp::create(builder, cluster.getLoc(), cluster.getResultTypes(),
                                               function.getName(),
                                               llvm::to_vector(llvm::make_first_range(arguments)));
  call->setDiscardableAttrs(cluster->getAttrDictionary());
  call->removeAttr(kFunctionName);
  cluster->replaceAllUsesWith(call);
  cluster.erase();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateOutlineClustersPass() {
  return MakeModulePass(
      {"tf-device-cluster-outlining", "Move the body of each cluster into a function"},
      [](mlir::ModuleOp module) {
        FunctionFactory functions(module);
        module.walk([&](tf_device::ClusterOp cluster) { Outline(cluster, functions); });
        return mlir::success();
      });
}

}  // namespace weir::tpu
