#include "compiler/transforms/form_device_clusters.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/launch.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace weir {
namespace {

using mlir::Operation;

void FormClusters(mlir::Block& block) {
  // In the order in which they will stand. An op without a device is a group of its own.
  std::vector<llvm::SmallVector<Operation*, 1>> groups;
  llvm::DenseMap<Operation*, size_t> group_of;
  llvm::DenseMap<mlir::StringAttr, size_t> last_on_device;
  size_t last_with_effects = 0;

  for (Operation& op : block) {
    const bool has_effects = !mlir::isMemoryEffectFree(&op);
    size_t earliest = has_effects ? last_with_effects : 0;
    for (const mlir::Value input : tf_executor::InputsOf(&op)) {
      earliest = std::max(earliest, group_of[input.getDefiningOp()]);
    }

    size_t group = groups.size();
    if (const mlir::StringAttr device = DeviceOf(&op)) {
      size_t& last = last_on_device.try_emplace(device, group).first->second;
      if (last < earliest) last = group;
      group = last;
    }
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(&op);
    group_of[&op] = group;
    if (has_effects) last_with_effects = group;
  }

  for (const auto& group : groups) {
    if (DeviceOf(group.front())) WrapInLaunch(group);
  }
}

mlir::LogicalResult Run(mlir::func::FuncOp function) {
  function.walk([](tf_executor::IslandOp island) { FormClusters(*island.getBody()); });
  for (mlir::Block& block : function) FormClusters(block);
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateFormDeviceClustersPass() {
  return MakeFunctionPass(
      {"tf-device-cluster-formation", "Gather the ops of each device into launches"}, Run);
}

}  // namespace weir
