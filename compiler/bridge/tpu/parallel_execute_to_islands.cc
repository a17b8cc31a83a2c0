// tf-parallel-execute-to-islands: gives each region of a `parallel_execute` an island, so that the
// graph's executor runs them side by side.
//
//   island { "tf_device.parallel_execute"() ({ "tf.A" }, { "tf.B" }) }
//     =>  island { "tf.A" }  island { "tf.B" }

#include <string>

#include "compiler/bridge/tpu/branch_islands.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf_device/ops.h"

namespace weir::tpu {
namespace {

using tf_executor::IslandOp;

void Expand(IslandOp island, const std::string& group, ExportForm form) {
  llvm::SmallVector<IslandOp> branches;
  llvm::SmallVector<mlir::Value> outputs;
  for (mlir::Region& region : island.getWrappedOp()->getRegions()) {
    llvm::append_range(outputs,
                       branches.emplace_back(MakeBranchIsland(island, region)).getOutputs());
  }
  island.getOutputs().replaceAllUsesWith(outputs);
  ReplaceWithBranches(island, branches, group, form);
}

mlir::LogicalResult Run(mlir::func::FuncOp function, ExportForm form) {
  for (const auto [number, island] : llvm::enumerate(
           IslandsWrapping(function, tf_device::ParallelExecuteOp::getOperationName()))) {
    Expand(island, "p" + std::to_string(number), form);
  }
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateParallelExecuteToIslandsPass() {
  return MakeExportPass(
      {"tf-parallel-execute-to-islands", "Give each parallel region an island of its own"}, Run);
}

}  // namespace weir::tpu
