// tf-tpu-partitioned-op-conversion: replaces the partitioned ops that cut one dimension with those
// that can cut any. For a matrix on two cores:
//
//   "tf.TPUPartitionedInput"(%a, %b) {partition_dim = 1}
//     =>  "tf.TPUPartitionedInputV2"(%a, %b) {partition_dims = [1, 2]}

#include <optional>

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir::tpu {
namespace {

using mlir::Operation;
using mlir::WalkResult;

// The `partition_dim` of a value that every core holds whole.
constexpr int64_t kNoDimension = -1;

mlir::LogicalResult Convert(Operation* op, std::optional<int64_t> cores) {
  const int64_t axis = Number(op, "partition_dim", 0);
  if (axis != kNoDimension && !cores) {
    return op->emitError("cannot convert op without exactly one 'tf.TPUReplicateMetadata'");
  }
  auto type = llvm::cast<mlir::TensorType>(op->getOperand(0).getType());
  if (tf_type::IsResource(type) && tf_type::SubtypeOf(type)) type = tf_type::SubtypeOf(type);
  if (!type.hasRank()) {
    return op->emitError("cannot convert op with unranked or non-tensor input type ")
           << type << ".";
  }
  if (axis >= type.getRank() || axis < kNoDimension) {
    return op->emitError("cannot partition ")
           << type << " (rank = " << type.getRank() << ") along dimension " << axis << ".";
  }

  llvm::SmallVector<int64_t> parts;
  if (axis != kNoDimension) {
    parts.assign(type.getRank(), 1);
    parts[axis] = *cores;
  }
  TfBuilder builder(op);
  mlir::NamedAttrList attributes;
  attributes.set(kPartitionDims, builder.getI64ArrayAttr(parts));
  if (tf::OpType(op) == "TPUPartitionedInput")
    attributes.set(kIsPacked, builder.getBoolAttr(false));
  if (const mlir::Attribute sharding = op->getAttr(kXlaSharding)) {
    attributes.set(kXlaSharding, sharding);
  }
  op->replaceAllUsesWith(builder.Node((tf::OpType(op) + "V2").str(), op->getResultTypes(),
                                      op->getOperands(), attributes));
  op->erase();
  return mlir::success();
}

mlir::LogicalResult Run(mlir::func::FuncOp function) {
  llvm::SmallVector<Operation*> metadata;
  function.walk([&](Operation* op) {
    if (tf::OpType(op) == "TPUReplicateMetadata") metadata.push_back(op);
  });
  std::optional<int64_t> cores;
  if (metadata.size() == 1) cores = Number(metadata[0], kNumCoresPerReplica, 1);

  const WalkResult result = function.walk([&](Operation* op) -> WalkResult {
    const llvm::StringRef type = tf::OpType(op);
    if (type == "TPUPartitionedInput" || type == "TPUPartitionedOutput") return Convert(op, cores);
    return WalkResult::advance();
  });
  return mlir::failure(result.wasInterrupted());
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateConvertPartitionedOpsPass() {
  return MakeFunctionPass(
      {"tf-tpu-partitioned-op-conversion", "Replace the partitioned ops with their V2 forms"}, Run);
}

}  // namespace weir::tpu
