// tf-replicate-to-island: gives each replica of a `replicate` an island, with its own operands and
// with real devices for the aliases.
//
//   island { tf_device.replicate([%a, %b] as %x) { launch("CORE_0") "tf.F"(%x) } }
//     =>  island { launch("TPU:0") "tf.F"(%a) }  island { launch("TPU:1") "tf.F"(%b) }

#include <string>

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/branch_islands.h"
#include "compiler/bridge/tpu/device_name.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/rewriting/tf_builder.h"
#include "mlir/IR/IRMapping.h"

namespace weir::tpu {
namespace {

using mlir::Operation;
using mlir::WalkResult;
using tf_device::ReplicateOp;
using tf_executor::IslandOp;

// Null if the `replicate` has no such alias.
mlir::StringAttr Resolve(ReplicateOp replicate, llvm::StringRef alias, int64_t replica) {
  const mlir::DictionaryAttr aliases = replicate.getDevicesAttr();
  const auto devices = aliases ? aliases.getAs<mlir::ArrayAttr>(alias) : nullptr;
  return devices ? llvm::cast<mlir::StringAttr>(devices[replica]) : nullptr;
}

WalkResult FillInOrdinal(Operation* placeholder, ReplicateOp replicate, int64_t replica) {
  if (!replicate.getDevicesAttr()) {
    return placeholder->emitOpError("devices attribute is not present in 'tf.device.replicate' op");
  }
  const std::string alias = CoreAlias(Number(placeholder, "logical_core", 0));
  const mlir::StringAttr device = Resolve(replicate, alias, replica);
  const std::optional<DeviceName> name = device ? DeviceName::Parse(device) : std::nullopt;
  if (!name || !name->index) {
    return placeholder->emitOpError("requires device ordinal from device ")
           << alias << " to be present in 'tf.device.replicate' op";
  }
  placeholder->getResult(0).replaceAllUsesWith(
      TfBuilder(placeholder).Constant(Tensor::Scalar(*name->index)));
  placeholder->erase();
  return WalkResult::advance();
}

WalkResult Specialize(Operation* op, ReplicateOp replicate, int64_t replica) {
  const llvm::StringRef type = tf::OpType(op);
  if (type == "_TPUDeviceOrdinalPlaceholder") return FillInOrdinal(op, replicate, replica);
  if (type.starts_with("EnqueueTPUEmbedding") && type.ends_with("TensorBatch")) {
    op->setAttr("_xla_replica_id", mlir::Builder(op).getI64IntegerAttr(replica));
  } else if (auto launch = llvm::dyn_cast<tf_device::LaunchOp>(op)) {
    if (const mlir::StringAttr device = Resolve(replicate, launch.getDevice(), replica)) {
      launch.setDeviceAttr(device);
    }
  }
  return WalkResult::advance();
}

mlir::LogicalResult Expand(IslandOp island, const std::string& group, ExportForm form) {
  auto replicate = llvm::cast<ReplicateOp>(island.getWrappedOp());
  const int64_t count = replicate.getN();
  llvm::SmallVector<IslandOp> replicas;
  for (const int64_t replica : llvm::seq(count)) {
    mlir::IRMapping copies;
    for (const mlir::BlockArgument argument : replicate.getBody()->getArguments()) {
      copies.map(argument, OperandOnReplica(argument, replica));
    }
    mlir::Region body;
    replicate.getBodyRegion().cloneInto(&body, copies);
    IslandOp own = replicas.emplace_back(MakeBranchIsland(island, body));
    if (own.walk([&](Operation* op) { return Specialize(op, replicate, replica); })
            .wasInterrupted()) {
      return mlir::failure();
    }
    for (const auto [index, output] : llvm::enumerate(own.getOutputs())) {
      island.getOutputs()[(index * count) + replica].replaceAllUsesWith(output);
    }
  }
  ReplaceWithBranches(island, replicas, group, form);
  return mlir::success();
}

mlir::LogicalResult Run(mlir::func::FuncOp function, ExportForm form) {
  for (const auto [number, island] :
       llvm::enumerate(IslandsWrapping(function, ReplicateOp::getOperationName()))) {
    if (mlir::failed(Expand(island, "r" + std::to_string(number), form))) return mlir::failure();
  }
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateReplicateToIslandsPass() {
  return MakeExportPass({"tf-replicate-to-island", "Give each replica an island of its own"}, Run);
}

}  // namespace weir::tpu
