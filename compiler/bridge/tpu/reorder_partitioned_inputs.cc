// tf-tpu-reorder-replicate-partitioned-inputs: gathers the replicas of each part before it joins
// the parts, so that the joining can move into the replicated computation.
//
//   Replicated(Partitioned(%a0, %a1), Partitioned(%b0, %b1))
//     =>  Partitioned(Replicated(%a0, %b0), Replicated(%a1, %b1))

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir::tpu {
namespace {

using llvm::SmallVector;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::Value;

constexpr llvm::StringLiteral kPartitioned = "TPUPartitionedInputV2";

bool IsPartitioned(Value value) { return tf::DefinedBy(value, kPartitioned) != nullptr; }

// Checks that all replicas are cut as the first is, into `operands` operands.
LogicalResult CheckAlike(Operation* replicated, int64_t operands) {
  Operation* first = replicated->getOperand(0).getDefiningOp();
  for (const Value input : replicated->getOperands()) {
    Operation* op = input.getDefiningOp();
    if (op->getAttr(kPartitionDims) != first->getAttr(kPartitionDims)) {
      return op->emitOpError("expects partition_dims = ")
             << first->getAttr(kPartitionDims) << " but found " << op->getAttr(kPartitionDims);
    }
    if (Flag(op, kIsPacked) != Flag(first, kIsPacked)) {
      return op->emitOpError("packing should match across ops");
    }
    if (op->getNumOperands() != operands) {
      return op->emitOpError("expects ")
             << operands << " operands but found " << op->getNumOperands();
    }
    if (op->getAttr(kXlaSharding) != first->getAttr(kXlaSharding)) {
      return replicated->emitOpError(
          "expects all inputs from 'tf.TPUPartitionedInputV2' ops to have identical XLA sharding");
    }
  }
  return mlir::success();
}

// A copy of `op` with other operands and the result type of `replicated`, in front of that.
Value Remake(Operation* op, mlir::ValueRange operands, bool is_packed, Operation* replicated) {
  TfBuilder builder(replicated);
  mlir::NamedAttrList attributes(op->getAttrDictionary());
  attributes.erase("N");
  attributes.set(kIsPacked, builder.getBoolAttr(is_packed));
  return builder.Op(tf::OpType(op), replicated->getResult(0).getType(), operands, attributes);
}

LogicalResult Reorder(Operation* replicated, Operation* metadata) {
  if (!llvm::all_of(replicated->getOperands(), IsPartitioned)) {
    return replicated->emitOpError("expects all inputs from 'tf.TPUPartitionedInputV2' ops");
  }
  Operation* first = replicated->getOperand(0).getDefiningOp();
  const bool is_packed = Flag(first, kIsPacked);
  if (is_packed && metadata == nullptr) {
    return first->emitOpError("num cores per replica unavailable, metadata missing?");
  }
  const int64_t cores =
      metadata != nullptr ? Number(metadata, kNumCoresPerReplica, 1) : first->getNumOperands();
  if (cores < 1 || cores > kMaxDevices) {
    if (metadata != nullptr) return CoresPerReplica(metadata);
    return first->emitOpError("has more parts than ") << kMaxDevices;
  }
  if (mlir::failed(CheckAlike(replicated, is_packed ? 1 : cores))) return mlir::failure();

  SmallVector<Value> parts;
  for (const int64_t core : llvm::seq(cores)) {
    SmallVector<Value> copies;
    for (const Value input : replicated->getOperands()) {
      copies.push_back(input.getDefiningOp()->getOperand(is_packed ? 0 : core));
    }
    const bool is_shared = is_packed && llvm::all_equal(copies);
    if (is_shared) copies.truncate(1);
    parts.push_back(Remake(replicated, copies, is_shared, replicated));
  }
  replicated->getResult(0).replaceAllUsesWith(
      Remake(first, parts, /*is_packed=*/false, replicated));
  replicated->erase();
  return mlir::success();
}

mlir::WalkResult ReorderIn(mlir::Block* block) {
  const auto found = llvm::find_if(
      *block, [](Operation& op) { return tf::OpType(&op) == "TPUReplicateMetadata"; });
  Operation* metadata = found == block->end() ? nullptr : &*found;
  for (Operation& op : llvm::make_early_inc_range(*block)) {
    if (tf::OpType(&op) == "TPUReplicatedInput" && llvm::any_of(op.getOperands(), IsPartitioned) &&
        mlir::failed(Reorder(&op, metadata))) {
      return mlir::WalkResult::interrupt();
    }
  }
  return mlir::WalkResult::advance();
}

LogicalResult Run(mlir::func::FuncOp function) {
  if (function.walk(ReorderIn).wasInterrupted()) return mlir::failure();
  function.walk([](Operation* op) {
    if (tf::OpType(op) == kPartitioned && op->use_empty()) op->erase();
  });
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateReorderPartitionedInputsPass() {
  return MakeFunctionPass({"tf-tpu-reorder-replicate-partitioned-inputs",
                           "Put replicated inputs in front of partitioned ones"},
                          Run);
}

}  // namespace weir::tpu
