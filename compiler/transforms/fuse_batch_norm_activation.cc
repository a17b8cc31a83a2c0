#include "compiler/transforms/fuse_batch_norm_activation.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::Value;

// The batch normalisation whose `y` is `value`, if it can move down to `user` and merge with it.
Operation* FusableBatchNorm(Value value, Operation* user) {
  Operation* norm = tf::DefinedBy(value, "FusedBatchNormV3");
  if (norm == nullptr || value != norm->getResult(0) || !value.hasOneUse() ||
      norm->getBlock() != user->getBlock()) {
    return nullptr;
  }
  for (const Value statistic : norm->getResults().drop_front()) {
    for (Operation* other : statistic.getUsers()) {
      Operation* peer = user->getBlock()->findAncestorOpInBlock(*other);
      if (peer != nullptr && !user->isBeforeInBlock(peer)) return nullptr;
    }
  }
  return norm;
}

// Replaces `norm` and its `user` with the op returned.
Operation* Fuse(Operation* norm, Operation* user, Value side_input) {
  llvm::SmallVector<Value> operands = norm->getOperands();
  if (side_input) operands.push_back(side_input);
  Operation* fused =
      TfBuilder(user).Node("_FusedBatchNormEx", norm->getResultTypes(), operands, norm->getAttrs());
  ReplaceOp(user, fused->getResult(0));
  ReplaceOp(norm, fused->getResults());
  return fused;
}

void Activate(Operation* fused) {
  fused->setAttr("activation_mode", mlir::StringAttr::get(fused->getContext(), "Relu"));
}

void FuseInto(Operation* relu) {
  const Value input = relu->getOperand(0);
  if (Operation* norm = FusableBatchNorm(input, relu)) {
    Activate(Fuse(norm, relu, nullptr));
    return;
  }

  // The fused op does not broadcast its side input.
  Operation* add = tf::DefinedBy(input, "AddV2");
  if (add == nullptr || add->getNumOperands() != 2 || !llvm::all_equal(add->getOperandTypes())) {
    return;
  }
  for (const unsigned side : {1U, 0U}) {
    Operation* norm = FusableBatchNorm(add->getOperand(1 - side), add);
    if (norm == nullptr) continue;
    const bool takes_relu = input.hasOneUse();
    Operation* fused = Fuse(norm, add, add->getOperand(side));
    if (takes_relu) {
      Activate(fused);
      ReplaceOp(relu, fused->getResult(0));
    }
    return;
  }
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateFuseBatchNormActivationPass() {
  return MakeFunctionPass(
      {"tf-gpu-op-fusion", "Fuse a batch normalisation with the addition and Relu after it"},
      [](mlir::func::FuncOp function) {
        function.walk([](Operation* op) {
          if (tf::OpType(op) == "Relu" && op->getNumOperands() == 1) FuseInto(op);
        });
        return mlir::success();
      });
}

}  // namespace weir
