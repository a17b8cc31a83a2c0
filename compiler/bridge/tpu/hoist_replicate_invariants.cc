// tf-replicate-invariant-op-hoisting: moves the ops that would do the same on every replica in
// front of their `replicate`, so that a program is compiled once. Replicas are taken to agree on
// shapes.
//
//   tf_device.replicate([%a, %b] as %x) { %s = "tf.Shape"(%x) ... }
//     =>  %s = "tf.Shape"(%a)  tf_device.replicate([%a, %b] as %x) { ... }

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/groups.h"
#include "compiler/bridge/tpu/passes.h"
#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/launch.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir::tpu {
namespace {

using mlir::Operation;
using mlir::Value;
using tf_device::ReplicateOp;

void AskFirstReplica(Operation* shape, ReplicateOp replicate) {
  const Value input = shape->getOperand(0);
  if (const mlir::BlockArgument argument = AsArgumentOf(replicate, input)) {
    shape->setOperand(0, OperandOnReplica(argument, 0));
    return;
  }
  Operation* read = tf::DefinedBy(input, "ReadVariableOp");
  const mlir::BlockArgument handle =
      read != nullptr ? AsArgumentOf(replicate, read->getOperand(0)) : nullptr;
  if (!handle) return;
  shape->replaceAllUsesWith(
      TfBuilder(shape).Node("VariableShape", shape->getResultTypes(), OperandOnReplica(handle, 0)));
  shape->erase();
}

bool IsInvariant(Operation* op, ReplicateOp replicate) {
  const mlir::DictionaryAttr aliases = replicate.getDevicesAttr();
  const auto is_own = [&](Value value) { return value.getParentBlock() == replicate.getBody(); };
  const auto check = [&](Operation* inner) {
    const bool varies = llvm::any_of(inner->getOperands(), is_own) ||
                        tf::OpType(inner) == "_TPUDeviceOrdinalPlaceholder" ||
                        (aliases && aliases.contains(Text(inner, kDeviceAttribute)));
    return varies ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  return !op->walk(check).wasInterrupted();
}

void Hoist(ReplicateOp replicate) {
  replicate.walk([&](Operation* op) {
    if (tf::OpType(op) == "Shape") AskFirstReplica(op, replicate);
  });
  for (Operation& op : llvm::make_early_inc_range(replicate.getBody()->without_terminator())) {
    if (IsInvariant(&op, replicate)) op.moveBefore(replicate);
  }
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateHoistReplicateInvariantsPass() {
  return MakeFunctionPass(
      {"tf-replicate-invariant-op-hoisting", "Move what all replicas share out of a replicate"},
      [](mlir::func::FuncOp function) {
        function.walk(Hoist);
        return mlir::success();
      });
}

}  // namespace weir::tpu
