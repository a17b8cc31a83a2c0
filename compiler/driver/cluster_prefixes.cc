#include "compiler/driver/cluster_prefixes.h"

#include "compiler/dialect/stablehlo/site.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"

namespace weir::driver {
namespace {

using mlir::func::FuncOp;

bool IsConstant(mlir::Operation& op) { return op.hasTrait<mlir::OpTrait::ConstantLike>(); }

// Copies the module, and returns the copy of `function`.
FuncOp CopyWithModule(mlir::Operation* function, mlir::IRMapping& copies) {
  function->getParentOp()->clone(copies);
  return llvm::cast<FuncOp>(copies.lookup(function));
}

// The computed tensors that ops after `last` read.
llvm::SmallVector<mlir::Value> LiveAfter(mlir::Operation* last) {
  mlir::Block& block = *last->getBlock();
  const auto comes_later = [&](mlir::Operation* user) {
    return last->isBeforeInBlock(block.findAncestorOpInBlock(*user));
  };
  llvm::SmallVector<mlir::Value> live;
  for (mlir::Operation& op : llvm::make_range(block.begin(), std::next(last->getIterator()))) {
    if (IsConstant(op)) continue;
    for (const mlir::Value result : op.getResults()) {
      const bool is_tensor = llvm::isa<mlir::RankedTensorType>(result.getType());
      if (is_tensor && llvm::any_of(result.getUsers(), comes_later)) live.push_back(result);
    }
  }
  return live;
}

}  // namespace

ClusterPrefixes::ClusterPrefixes(const LoweredCluster& cluster) : cluster_(cluster) {
  for (mlir::Operation& op : cluster.function()->getRegion(0).front().without_terminator()) {
    if (IsConstant(op)) continue;
    if (!last_ops_.empty() && last_ops_.back()->getLoc() == op.getLoc()) last_ops_.pop_back();
    last_ops_.push_back(&op);
  }
}

std::string ClusterPrefixes::SiteOf(int step) const { return stablehlo::SiteOf(last_ops_[step]); }

std::unique_ptr<LoweredCluster> ClusterPrefixes::Through(int step) const {
  mlir::IRMapping copies;
  FuncOp function = CopyWithModule(cluster_.function(), copies);
  mlir::Operation* last = copies.lookup(last_ops_[step]);
  const llvm::SmallVector<mlir::Value> live = LiveAfter(last);

  mlir::Operation* terminator = function.front().getTerminator();
  terminator->setOperands(live);
  while (terminator->getPrevNode() != last) terminator->getPrevNode()->erase();
  function.removeResAttrsAttr();
  function.setFunctionType(mlir::FunctionType::get(
      function.getContext(), function.getArgumentTypes(), terminator->getOperandTypes()));
  return std::make_unique<LoweredCluster>(cluster_.name(), function, cluster_.pattern());
}

std::unique_ptr<LoweredCluster> ClusterPrefixes::Whole() const {
  mlir::IRMapping copies;
  return std::make_unique<LoweredCluster>(
      cluster_.name(), CopyWithModule(cluster_.function(), copies), cluster_.pattern());
}

}  // namespace weir::driver
