// TensorFlow 1 spells each variable of a loop like this:
//
//   Enter --> Merge --> Switch --false--> Exit
//               ^    \      ^  \--true--> the body --> NextIteration
//               |     `-> the condition --> LoopCond          |
//               `---------------------------------------------'
//
// A value that does not change comes in through a constant Enter, with none of the rest.

#include "compiler/transforms/dataflow/loops.h"

#include <vector>

#include "compiler/dialect/tf/ops.h"
#include "compiler/transforms/dataflow/frames.h"
#include "compiler/transforms/dataflow/nodes.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/IR/IRMapping.h"

namespace weir {
namespace {

using llvm::dyn_cast;
using llvm::SmallVector;
using mlir::failed;
using mlir::failure;
using mlir::LogicalResult;
using mlir::OpBuilder;
using mlir::Operation;
using mlir::success;
using mlir::Value;
using tf_executor::EnterOp;
using tf_executor::GraphOp;
using tf_executor::IsControl;
using tf_executor::LoopCondOp;
using tf_executor::MergeOp;
using tf_executor::NextIterationSourceOp;
using tf_executor::SwitchOp;
using NodeSet = llvm::SetVector<Operation*>;

struct Variable {
  EnterOp enter;
  MergeOp merge;
  NextIterationSourceOp source;
};

Value SkipIdentityNodes(Value value) {
  while (const Value input = IdentityInput(value)) value = input;
  return value;
}

LoopCondOp LoopCondOf(SwitchOp gate) {
  return SkipIdentityNodes(gate.getPredicate()).getDefiningOp<LoopCondOp>();
}

bool IsEffectFree(Operation* node) {
  auto island = dyn_cast<tf_executor::IslandOp>(node);
  return !island || llvm::all_of(island.getBody()->without_terminator(),
                                 [](Operation& op) { return mlir::isMemoryEffectFree(&op); });
}

// Turns one frame, whose inner loops are islands already, into an island.
class Loop {
 public:
  explicit Loop(const Frame& frame) : frame_(frame) {
    members_.insert(frame.nodes.begin(), frame.nodes.end());
    enters_.insert(frame.enters.begin(), frame.enters.end());
  }

  // Appends to `outside` the nodes that take the frame's place.
  LogicalResult Collapse(std::vector<Operation*>& outside) {
    if (failed(FindVariables())) return failure();
    if (variables_.empty()) {
      BypassLoopCond();
      llvm::append_range(outside, frame_.nodes);
      return success();
    }
    if (failed(FindSwitches())) return failure();

    tf_executor::IslandOp island = CreateIsland();
    auto loop = llvm::cast<tf::WhileRegionOp>(island.getWrappedOp());
    outside.push_back(island);
    if (failed(RedirectExits(island))) return failure();

    for (SwitchOp gate : switches_) gate.getTrueOutput().replaceAllUsesWith(gate.getData());
    const NodeSet condition = FindCondition();
    if (failed(FillBody(loop.getBody(), condition)) ||
        failed(Fill(loop.getCond(), condition, predicate_.getOutput(), {}))) {
      return failure();
    }
    return EraseScaffolding();
  }

 private:
  LogicalResult FindVariables() {
    for (Operation* node : frame_.nodes) {
      auto merge = dyn_cast<MergeOp>(node);
      if (!merge) continue;
      Variable variable = {nullptr, merge, nullptr};
      for (const Value input : merge.getInputs()) {
        if (auto enter = input.getDefiningOp<EnterOp>()) variable.enter = enter;
        if (auto source = input.getDefiningOp<NextIterationSourceOp>()) variable.source = source;
      }
      if (!variable.source) continue;
      if (!variable.enter || variable.enter.getIsConstant() || merge.getInputs().size() != 2 ||
          !members_.contains(variable.source.getSink())) {
        return EmitGraphError(merge) << "must join one Enter and one NextIteration of its loop";
      }
      positions_[merge.getOutput()] = variables_.size();
      variables_.push_back(variable);
      scaffolding_.insert(merge);
      scaffolding_.insert(variable.source);
      scaffolding_.insert(variable.source.getSink());
    }
    return success();
  }

  // An optimiser that proves that a loop never runs its body removes the body and the back edges,
  // but leaves the way out. That is then no condition, and must not pass for an outer loop's.
  void BypassLoopCond() const {
    for (Operation* node : frame_.nodes) {
      auto gate = dyn_cast<SwitchOp>(node);
      auto predicate = gate ? LoopCondOf(gate) : nullptr;
      if (!predicate) continue;
      gate.getPredicateMutable().set(predicate.getInput());
      if (!gate.getTrueOutput().use_empty()) continue;
      for (mlir::OpOperand& use : llvm::make_early_inc_range(gate.getFalseOutput().getUses())) {
        if (auto exit = dyn_cast<tf_executor::ExitOp>(use.getOwner())) {
          use.set(gate.getData());
          exit.getControlInputsMutable().append(gate.getControl());
        }
      }
    }
  }

  LogicalResult FindSwitches() {
    for (Operation* node : frame_.nodes) {
      auto gate = dyn_cast<SwitchOp>(node);
      if (!gate) continue;
      auto predicate = LoopCondOf(gate);
      if (!predicate) continue;
      if (predicate_ && predicate_ != predicate) {
        return EmitGraphError(predicate) << "is the second LoopCond of its loop";
      }
      predicate_ = predicate;
      switches_.push_back(gate);
      scaffolding_.insert(gate);
    }
    if (predicate_) return success();
    return EmitGraphError(variables_.front().merge) << "is in a loop that no LoopCond ends";
  }

  tf_executor::IslandOp CreateIsland() {
    SmallVector<Value> initial;
    SmallVector<mlir::Type> types;
    for (Variable& variable : variables_) {
      initial.push_back(variable.enter.getOutput());
      types.push_back(variable.merge.getOutput().getType());
    }
    SmallVector<Value> controls;
    for (EnterOp enter : frame_.enters) controls.push_back(enter.getControl());

    OpBuilder builder(predicate_);
    auto loop = builder.create<tf::WhileRegionOp>(predicate_.getLoc(), types, initial,
                                                  variables_.front().enter.getParallelIterations(),
                                                  /*is_stateless=*/false, /*shape_invariant=*/true);
    for (mlir::Region& region : loop->getRegions()) {
      mlir::Block& block = region.emplaceBlock();
      for (Variable& variable : variables_) {
        block.addArgument(variable.merge.getOutput().getType(), variable.merge.getLoc());
      }
    }
    return tf_executor::IslandOp::wrap(builder, loop, controls);
  }

  LogicalResult RedirectExits(tf_executor::IslandOp island) {
    for (tf_executor::ExitOp exit : frame_.exits) {
      Value value = exit.getData();
      for (; IdentityInput(value); value = IdentityInput(value)) {
        scaffolding_.insert(value.getDefiningOp());
      }
      auto gate = value.getDefiningOp<SwitchOp>();
      if (!gate || !scaffolding_.contains(gate) || value != gate.getFalseOutput()) {
        return EmitGraphError(exit) << "must take the false output of a Switch on the LoopCond";
      }

      value = SkipIdentityNodes(gate.getData());
      if (const auto found = positions_.find(value); found != positions_.end()) {
        value = island.getResult(found->second);
      } else if (!IsInvariant(value)) {
        return EmitGraphError(exit) << "must take a variable of its loop";
      }
      exit->setOperands({value, island.getControl()});
    }
    return success();
  }

  bool IsInvariant(Value value) const {
    auto enter = value.getDefiningOp<EnterOp>();
    return enters_.contains(enter) && enter.getIsConstant();
  }

  bool IsComputation(Operation* node) const {
    return members_.contains(node) && !scaffolding_.contains(node);
  }

  // The nodes that the LoopCond waits for, and itself.
  NodeSet FindCondition() const {
    NodeSet condition;
    condition.insert(predicate_);
    for (size_t next = 0; next < condition.size();) {
      for (const Value input : tf_executor::InputsOf(condition[next++])) {
        if (IsComputation(input.getDefiningOp())) condition.insert(input.getDefiningOp());
      }
    }
    return condition;
  }

  // The body is every other node, and a copy of each node of the condition whose value it needs.
  LogicalResult FillBody(mlir::Region& region, const NodeSet& condition) {
    SmallVector<Value> results;
    for (Variable& variable : variables_) results.push_back(variable.source.getSink().getInput());

    NodeSet body;
    SmallVector<Value> needed = results;
    for (Operation* node : frame_.nodes) {
      if (!IsComputation(node) || condition.contains(node)) continue;
      body.insert(node);
      llvm::append_range(needed, tf_executor::InputsOf(node));
    }

    mlir::IRMapping copies;
    while (!needed.empty()) {
      const Value value = needed.pop_back_val();
      Operation* node = value.getDefiningOp();
      if (IsControl(value) || !condition.contains(node) || copies.contains(value)) continue;
      if (!IsEffectFree(node)) {
        return EmitGraphError(node)
               << "has effects, and is used by a loop's condition and its body";
      }
      body.insert(OpBuilder(node).clone(*node, copies));

      // Control edges are needed too, since they may be what puts it on a branch.
      for (const Value input : tf_executor::InputsOf(node)) {
        Operation* producer = input.getDefiningOp();
        if (!IsControl(input) || IsEffectFree(producer)) needed.push_back(producer->getResult(0));
      }
    }
    return Fill(region, body, results, std::move(copies));
  }

  // Moves `nodes` into a new graph in `region`, where they use the values that `mapping` gives.
  LogicalResult Fill(mlir::Region& region, const NodeSet& nodes, mlir::ValueRange results,
                     mlir::IRMapping mapping) {
    for (auto [variable, argument] : llvm::zip(variables_, region.getArguments())) {
      mapping.map(variable.merge.getOutput(), argument);
    }

    const mlir::Location location = predicate_.getLoc();
    OpBuilder builder = OpBuilder::atBlockEnd(&region.front());
    auto graph = builder.create<GraphOp>(location, results.getTypes());
    builder.create<tf::YieldOp>(location, graph.getResults());
    builder.createBlock(&graph.getBodyRegion());
    auto fetch = builder.create<tf_executor::FetchOp>(location, results);
    for (Operation* node : nodes) node->moveBefore(fetch);

    const mlir::WalkResult walk = graph.walk(
        [&](Operation* op) -> mlir::WalkResult { return Reconnect(op, graph, mapping); });
    return failure(walk.wasInterrupted());
  }

  // Control edges from outside `graph` go: the order of a While's parts already keeps them.
  LogicalResult Reconnect(Operation* op, GraphOp graph, const mlir::IRMapping& mapping) const {
    llvm::BitVector dropped(op->getNumOperands());
    for (mlir::OpOperand& use : op->getOpOperands()) {
      const Value value = mapping.lookupOrDefault(use.get());
      use.set(value);
      Operation* producer = value.getDefiningOp();
      if (IsControl(value)) {
        dropped[use.getOperandNumber()] = !graph->isAncestor(producer);
      } else if (scaffolding_.contains(producer) ||
                 (enters_.contains(producer) && !IsInvariant(value))) {
        return EmitGraphError(producer) << "is used in a way that no While loop can express";
      }
    }
    if (dropped.any()) op->eraseOperands(dropped);
    return success();
  }

  LogicalResult EraseScaffolding() {
    for (Operation* node : scaffolding_) node->dropAllReferences();
    for (Operation* node : scaffolding_) {
      if (!node->use_empty()) return EmitGraphError(node) << "is used outside its loop";
      node->erase();
    }
    return success();
  }

  const Frame& frame_;
  llvm::DenseSet<Operation*> members_;
  llvm::DenseSet<Operation*> enters_;

  SmallVector<Variable> variables_;
  llvm::DenseMap<Value, size_t> positions_;  // Of each variable, by its Merge's output.
  LoopCondOp predicate_;
  SmallVector<SwitchOp> switches_;

  // The nodes whose work the While does.
  NodeSet scaffolding_;
};

}  // namespace

LogicalResult FunctionalizeLoops(GraphOp graph) {
  mlir::FailureOr<std::vector<Frame>> frames = FindFrames(graph);
  if (failed(frames)) return failure();
  for (const Frame& frame : llvm::reverse(llvm::drop_begin(*frames))) {
    if (failed(Loop(frame).Collapse((*frames)[frame.parent].nodes))) return failure();
  }

  for (auto stray : graph.getOps<NextIterationSourceOp>()) {
    return EmitGraphError(stray) << "does not feed a Merge inside a loop";
  }
  return success();
}

}  // namespace weir
