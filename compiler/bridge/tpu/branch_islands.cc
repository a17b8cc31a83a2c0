#include "compiler/bridge/tpu/branch_islands.h"

#include <string>

#include "compiler/bridge/tpu/attributes.h"

namespace weir::tpu {

using llvm::SmallVector;
using mlir::OpBuilder;
using mlir::Operation;
using mlir::Value;
using tf_executor::IslandOp;

namespace {

IslandOp MakeIsland(IslandOp original, mlir::TypeRange types, mlir::ValueRange controls) {
  OpBuilder builder(original);
  return IslandOp::create(builder, original.getLoc(), types, original.getControl().getType(),
                          controls);
}

void LabelAndSplit(IslandOp branch, const std::string& label) {
  for (Operation& op : branch.getBody()->without_terminator()) {
    op.setAttr(kParallelExecutionIds, mlir::StringAttr::get(op.getContext(), label));
  }
  SplitIsland(branch);
}

}  // namespace

SmallVector<IslandOp> IslandsWrapping(mlir::func::FuncOp function, llvm::StringRef op_name) {
  SmallVector<IslandOp> islands;
  function.walk([&](IslandOp island) {
    Operation* op = island.getWrappedOp();
    if (op != nullptr && op->getName().getStringRef() == op_name) islands.push_back(island);
  });
  return islands;
}

IslandOp MakeBranchIsland(IslandOp original, mlir::Region& body) {
  Operation* exit = &body.front().back();
  IslandOp island = MakeIsland(original, exit->getOperandTypes(), original.getControlInputs());
  island.getBodyRegion().takeBody(body);
  OpBuilder builder(exit);
  tf_executor::YieldOp::create(builder, exit->getLoc(), exit->getOperands());
  exit->erase();
  return island;
}

void ReplaceWithBranches(IslandOp original, llvm::ArrayRef<IslandOp> branches,
                         llvm::StringRef group, ExportForm form) {
  if (!original.getControl().use_empty()) {
    const auto controls =
        llvm::map_to_vector(branches, [](IslandOp branch) -> Value { return branch.getControl(); });
    IslandOp join = MakeIsland(original, {}, controls);
    OpBuilder builder(original);
    IslandOp::ensureTerminator(join.getBodyRegion(), builder, original.getLoc());
    original.getControl().replaceAllUsesWith(join.getControl());
  }

  const llvm::StringRef outer = Text(&original.getBody()->front(), kParallelExecutionIds);
  const std::string prefix = (outer + (outer.empty() ? "" : ",") + group + ":").str();
  tf_executor::FetchOp fetch = llvm::cast<tf_executor::GraphOp>(original->getParentOp()).getFetch();
  original.erase();
  for (const size_t index : llvm::seq(branches.size())) {
    IslandOp branch = branches[index];
    if (form == ExportForm::kLabels) {
      LabelAndSplit(branch, prefix + std::to_string(index));
    } else if (branch->use_empty()) {
      fetch.getFetchesMutable().append(branch.getControl());
    }
  }
}

}  // namespace weir::tpu
