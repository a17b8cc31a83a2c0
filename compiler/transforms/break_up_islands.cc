#include "compiler/transforms/break_up_islands.h"

#include <utility>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/effect_order.h"
#include "llvm/ADT/DenseMap.h"

namespace weir {
namespace {

using llvm::SmallVector;
using mlir::OpBuilder;
using mlir::Operation;
using mlir::Value;
using tf_executor::GraphOp;
using tf_executor::IslandOp;

// A value that merely passes through the island must still wait for its control inputs.
void GuardForwardedValues(IslandOp island) {
  if (island.getControlInputs().empty()) return;
  OpBuilder builder(island.getYield());
  for (mlir::OpOperand& use : island.getYield()->getOpOperands()) {
    Value value = use.get();
    if (value.getParentBlock() == island.getBody()) continue;
    use.set(
        tf::CreateOp(builder, island.getLoc(), "Identity", value.getType(), value)->getResult(0));
  }
}

// Returns the new islands that none of the others waits for.
SmallVector<IslandOp> WrapEachOp(IslandOp island) {
  // Effects are traced first, while the ops still use one another directly.
  EffectOrder effects;
  std::vector<std::pair<Operation*, SmallVector<Operation*>>> ops;
  for (Operation& op : island.getBody()->without_terminator()) {
    ops.emplace_back(&op, effects.Add(&op));
  }

  OpBuilder builder(island);
  SmallVector<IslandOp> pieces;
  llvm::DenseMap<Operation*, bool> is_awaited;
  for (const auto& [op, predecessors] : ops) {
    SmallVector<Value> controls;
    for (Operation* predecessor : predecessors) {
      controls.push_back(llvm::cast<IslandOp>(predecessor->getParentOp()).getControl());
    }
    IslandOp piece = IslandOp::wrap(builder, op, controls);
    op->replaceUsesWithIf(piece.getOutputs(),
                          [&](mlir::OpOperand& use) { return use.getOwner() != piece.getYield(); });

    bool is_first = true;
    for (const Value input : tf_executor::InputsOf(piece)) {
      const auto producer = is_awaited.find(input.getDefiningOp());
      if (producer == is_awaited.end()) continue;
      producer->second = true;
      is_first = false;
    }
    if (is_first) piece.getControlInputsMutable().append(island.getControlInputs());
    is_awaited[piece] = false;
    pieces.push_back(piece);
  }
  llvm::erase_if(pieces, [&](IslandOp piece) { return is_awaited[piece]; });
  return pieces;
}

void BreakUp(IslandOp island) {
  GuardForwardedValues(island);
  SmallVector<Value> done;
  for (IslandOp last : WrapEachOp(island)) done.push_back(last.getControl());
  if (done.empty()) done = island.getControlInputs();

  if (!island.getControl().use_empty()) {
    if (done.size() != 1) {
      OpBuilder builder(island);
      Operation* join = tf::CreateOp(builder, island.getLoc(), "NoOp", {}, {});
      done = {IslandOp::wrap(builder, join, done).getControl()};
    }
    island.getControl().replaceAllUsesWith(done.front());
  }
  island.spill(island->getBlock(), island->getIterator());
  island.erase();
}

void BreakUpAll(GraphOp graph) {
  for (IslandOp island : llvm::make_early_inc_range(graph.getOps<IslandOp>())) {
    if (island.getWrappedOp() == nullptr) BreakUp(island);
  }

  SmallVector<Value> unused;
  for (IslandOp island : graph.getOps<IslandOp>()) {
    if (island->use_empty()) unused.push_back(island.getControl());
  }
  graph.getFetch().getFetchesMutable().append(unused);
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateBreakUpIslandsPass() {
  return MakeFunctionPass({"tf-executor-break-up-islands", "Give each op an island of its own"},
                          [](mlir::func::FuncOp function) {
                            function.walk(BreakUpAll);
                            return mlir::success();
                          });
}

}  // namespace weir
