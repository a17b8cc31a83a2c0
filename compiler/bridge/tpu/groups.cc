#include "compiler/bridge/tpu/groups.h"

#include "llvm/ADT/DenseSet.h"

namespace weir::tpu {
namespace {

using llvm::ArrayRef;
using mlir::OpBuilder;
using mlir::Operation;
using mlir::Value;
using mlir::ValueRange;

Values Returned(Operation* group) {
  Values values;
  for (mlir::Region& region : group->getRegions()) {
    llvm::append_range(values, region.front().back().getOperands());
  }
  return values;
}

}  // namespace

void Fill(mlir::Region& region, ArrayRef<Operation*> ops, ValueRange results) {
  OpBuilder builder = OpBuilder::atBlockEnd(&region.emplaceBlock());
  auto exit = tf_device::ReturnOp::create(builder, region.getLoc(), results);
  for (Operation* op : ops) op->moveBefore(exit);
}

tf_device::LaunchOp Launch(OpBuilder& builder, mlir::Location location, llvm::StringRef device,
                           ArrayRef<Operation*> ops, ValueRange results) {
  auto launch = tf_device::LaunchOp::create(builder, location, results.getTypes(), device);
  Fill(launch.getBodyRegion(), ops, results);
  return launch;
}

tf_device::LaunchOp Launch(Operation* op, llvm::StringRef device) {
  OpBuilder builder(op);
  tf_device::LaunchOp launch = Launch(builder, op->getLoc(), device, op, op->getResults());
  RouteThroughResults(launch);
  return launch;
}

tf_device::ParallelExecuteOp ExecuteInParallel(OpBuilder& builder, mlir::Location location,
                                               ArrayRef<Operation*> ops) {
  llvm::SmallVector<mlir::Type> types;
  for (Operation* op : ops) llvm::append_range(types, op->getResultTypes());
  auto parallel = tf_device::ParallelExecuteOp::create(builder, location, types, ops.size());
  for (auto [region, op] : llvm::zip(parallel.getBranches(), ops)) {
    Fill(region, op, op->getResults());
  }
  RouteThroughResults(parallel);
  return parallel;
}

Operation* WrappedOp(mlir::Region& region) {
  mlir::Block& block = region.front();
  const bool wraps = llvm::hasSingleElement(block.without_terminator()) &&
                     llvm::equal(block.front().getResults(), block.back().getOperands());
  return wraps ? &block.front() : nullptr;
}

Values EscapingResults(ArrayRef<Operation*> ops) {
  llvm::DenseSet<Operation*> inside;
  for (Operation* op : ops) op->walk([&](Operation* nested) { inside.insert(nested); });

  Values escaping;
  for (Operation* op : ops) {
    llvm::copy_if(op->getResults(), std::back_inserter(escaping), [&](Value result) {
      return llvm::any_of(result.getUsers(),
                          [&](Operation* user) { return !inside.contains(user); });
    });
  }
  return escaping;
}

void RouteThroughResults(Operation* group) {
  for (auto [value, result] : llvm::zip(Returned(group), group->getResults())) {
    if (!group->isAncestor(value.getParentBlock()->getParentOp())) continue;
    value.replaceUsesWithIf(
        result, [&](mlir::OpOperand& use) { return !group->isAncestor(use.getOwner()); });
  }
}

void BypassResults(Operation* group) { group->replaceAllUsesWith(Returned(group)); }

Operation* RefreshResults(Operation* group) {
  const Values returned = Returned(group);
  mlir::OperationState state(group->getLoc(), group->getName(), {}, ValueRange(returned).getTypes(),
                             group->getAttrs());
  for (mlir::Region& region : group->getRegions()) state.addRegion()->takeBody(region);
  Operation* fresh = OpBuilder(group).create(state);
  group->erase();
  RouteThroughResults(fresh);
  return fresh;
}

ValueRange ResultsOfRegion(mlir::Region& region) {
  Operation* parallel = region.getParentOp();
  size_t first = 0;
  for (mlir::Region& earlier : parallel->getRegions().take_front(region.getRegionNumber())) {
    first += earlier.front().back().getNumOperands();
  }
  return parallel->getResults().slice(first, region.front().back().getNumOperands());
}

tf_device::ReplicateOp Replicate(OpBuilder& builder, mlir::Location location, int64_t replicas,
                                 ValueRange replicated, ValueRange packed, mlir::TypeRange types) {
  llvm::SmallVector<mlir::Type> result_types;
  for (const mlir::Type type : types) result_types.append(replicas, type);
  auto replicate = tf_device::ReplicateOp::create(builder, location, result_types, replicated,
                                                  packed, replicas, /*devices=*/nullptr);
  mlir::Block& body = replicate.getBodyRegion().emplaceBlock();
  for (size_t i = 0; i < replicated.size(); i += replicas) {
    body.addArgument(replicated[i].getType(), location);
  }
  for (const Value input : packed) body.addArgument(input.getType(), location);
  return replicate;
}

Value OperandOnReplica(mlir::BlockArgument argument, int64_t replica) {
  auto replicate = llvm::cast<tf_device::ReplicateOp>(argument.getOwner()->getParentOp());
  const size_t index = argument.getArgNumber();
  const size_t replicated = replicate.getReplicatedInputs().size() / replicate.getN();
  return index < replicated ? replicate.getOperand((index * replicate.getN()) + replica)
                            : replicate.getPackedInputs()[index - replicated];
}

mlir::BlockArgument AsArgumentOf(tf_device::ReplicateOp replicate, Value value) {
  const auto argument = llvm::dyn_cast<mlir::BlockArgument>(value);
  return argument && argument.getOwner() == replicate.getBody() ? argument : nullptr;
}

}  // namespace weir::tpu
