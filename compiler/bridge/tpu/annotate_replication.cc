// tf-annotate-parameter-replication: marks the arguments of a replicated cluster that are equal on
// all replicas, which are mirrored variables and values from outside the `replicate`.
//
//   func.func @f(%x: tensor<f32>)
//     =>  func.func @f(%x: tensor<f32> {mhlo.is_same_data_across_replicas = true})

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/cluster_calls.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/pass.h"

namespace weir::tpu {
namespace {

mlir::Value SourceOf(mlir::Value value) {
  while (llvm::is_contained({"Identity", "ReadVariableOp"}, tf::OpType(value.getDefiningOp()))) {
    value = value.getDefiningOp()->getOperand(0);
  }
  return value;
}

mlir::LogicalResult Annotate(tf_device::ClusterFuncOp call, mlir::func::FuncOp function) {
  auto replicate = call->getParentOfType<tf_device::ReplicateOp>();
  if (!replicate) return mlir::success();

  const llvm::DenseSet<int64_t> mirrored(llvm::from_range, Numbers(replicate, kMirroredVariables));
  for (const auto [index, operand] : llvm::enumerate(call.getOperands())) {
    mlir::Value source = SourceOf(operand);
    const mlir::BlockArgument argument = AsArgumentOf(replicate, source);
    if (argument ? mirrored.contains(argument.getArgNumber())
                 : source.getParentRegion()->isProperAncestor(&replicate.getBodyRegion())) {
      function.setArgAttr(index, kSameAcrossReplicas, mlir::BoolAttr::get(call.getContext(), true));
    }
  }
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateAnnotateReplicationPass() {
  return MakeModulePass(
      {"tf-annotate-parameter-replication", "Mark the arguments that are equal on all replicas"},
      [](mlir::ModuleOp module) { return ForEachClusterCall(module, Annotate); });
}

}  // namespace weir::tpu
