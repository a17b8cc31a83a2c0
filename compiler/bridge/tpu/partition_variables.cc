// tf-tpu-resource-partition: reads and assigns each part of a partitioned variable by itself.
//
//   Read(PartitionedInput(%v0, %v1))        =>  PartitionedInput(Read(%v0), Read(%v1))
//   Assign(PartitionedInput(%v0, %v1), %x)  =>  %p:2 = PartitionedOutput(%x)
//                                               Assign(%v0, %p#0)  Assign(%v1, %p#1)

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/cluster_calls.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir::tpu {
namespace {

using mlir::LogicalResult;
using mlir::Operation;
using mlir::Value;
using tf_device::ClusterFuncOp;

mlir::Type HeldType(Value handle) { return tf_type::SubtypeOf(handle.getType()); }

// The op that joins the variable that `access` reads or assigns, if its parts say what they hold.
Operation* PartitionedVariable(Operation* access) {
  if (access == nullptr) return nullptr;
  Operation* joined = tf::DefinedBy(access->getOperand(0), "TPUPartitionedInputV2");
  return joined != nullptr && llvm::all_of(joined->getOperands(), HeldType) ? joined : nullptr;
}

mlir::NamedAttrList Select(Operation* op, llvm::ArrayRef<llvm::StringRef> names) {
  mlir::NamedAttrList attributes;
  for (const llvm::StringRef name : names) {
    if (const mlir::Attribute value = op->getAttr(name)) attributes.set(name, value);
  }
  return attributes;
}

LogicalResult PartitionAssignment(Operation* assignment, Operation* joined, ClusterFuncOp call) {
  const bool is_packed = Flag(joined, kIsPacked);
  Values handles = joined->getOperands();
  if (call->hasAttr(kNumCoresPerReplica)) {
    const mlir::FailureOr<int64_t> cores = CoresPerReplica(call);
    if (mlir::failed(cores)) return mlir::failure();
    if (const int64_t expected = is_packed ? 1 : *cores; std::ssize(handles) != expected) {
      return joined->emitOpError("expects ")
             << expected << " operands but found " << handles.size();
    }
    handles.resize(*cores, joined->getOperand(0));
  } else if (is_packed) {
    return joined->emitOpError("num cores per replica unavailable");
  }

  TfBuilder builder(assignment);
  Operation* cut =
      builder.Node("TPUPartitionedOutputV2", llvm::map_to_vector(handles, HeldType),
                   assignment->getOperand(1), Select(joined, {kPartitionDims, kXlaSharding}));
  for (const auto [handle, part] : llvm::zip(handles, cut->getResults())) {
    builder.Node("AssignVariableOp", {}, {handle, part},
                 builder.getNamedAttr("validate_shape", builder.getBoolAttr(false)));
  }
  assignment->erase();
  return mlir::success();
}

// A host op can use the first part in the place of the whole if all parts are the whole.
LogicalResult CheckHostCanRead(Operation* joined) {
  const Result<Sharding> sharding = ParseSharding(Text(joined, kXlaSharding));
  if (!sharding.ok() || sharding->replicated()) return mlir::success();
  return joined->emitOpError(
      "TPUPartitionedInputV2 variable used in outside compiled code is only supported with "
      "REPLICATED sharding");
}

LogicalResult PartitionRead(Operation* read, Operation* joined) {
  TfBuilder builder(read);
  llvm::DenseMap<Value, Value> reads;
  Values parts;
  for (const Value handle : joined->getOperands()) {
    Value& part = reads[handle];
    if (!part) part = builder.Op("ReadVariableOp", HeldType(handle), handle);
    parts.push_back(part);
  }
  Value value = read->getResult(0);
  const Value whole = builder.Op(tf::OpType(joined), value.getType(), parts,
                                 Select(joined, {kPartitionDims, kIsPacked, kXlaSharding}));
  value.replaceUsesWithIf(
      whole, [](mlir::OpOperand& use) { return llvm::isa<ClusterFuncOp>(use.getOwner()); });
  if (!value.use_empty() && mlir::failed(CheckHostCanRead(joined))) return mlir::failure();
  value.replaceAllUsesWith(parts.front());

  read->erase();
  if (joined->use_empty()) joined->erase();
  return mlir::success();
}

LogicalResult Partition(ClusterFuncOp call) {
  if (!Flag(call, kUseSpmd)) return mlir::success();

  Operation* parallel = call->getParentOfType<tf_device::ParallelExecuteOp>();
  for (const Value result : (parallel != nullptr ? parallel : call)->getResults()) {
    Operation* assignment = OnlyAssignment(result);
    Operation* joined = PartitionedVariable(assignment);
    if (joined != nullptr && mlir::failed(PartitionAssignment(assignment, joined, call))) {
      return mlir::failure();
    }
  }
  for (mlir::OpOperand& operand : call->getOpOperands()) {
    Operation* read = tf::DefinedBy(operand.get(), "ReadVariableOp");
    Operation* joined = PartitionedVariable(read);
    if (joined != nullptr && mlir::failed(PartitionRead(read, joined))) return mlir::failure();
  }
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreatePartitionVariablesPass() {
  return MakeFunctionPass(
      {"tf-tpu-resource-partition", "Read and assign the parts of partitioned variables"},
      [](mlir::func::FuncOp function) {
        llvm::SmallVector<ClusterFuncOp> calls;
        function.walk([&](ClusterFuncOp call) { calls.push_back(call); });
        return mlir::success(
            llvm::all_of(calls, [](ClusterFuncOp call) { return Partition(call).succeeded(); }));
      });
}

}  // namespace weir::tpu
