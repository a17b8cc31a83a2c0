#include "compiler/transforms/dataflow/liveness.h"

#include <optional>
#include <string>
#include <utility>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/transforms/dataflow/nodes.h"
#include "llvm/ADT/BitVector.h"

namespace weir {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using mlir::failure;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;
using mlir::Value;
using tf_executor::GraphOp;
using tf_executor::IslandOp;
using tf_executor::MergeOp;

bool IsSwitch(Operation* node) {
  return llvm::isa_and_present<tf_executor::SwitchOp, tf_executor::SwitchNOp>(node);
}

// Whether running the node when it is dead could do no harm and would cost nothing.
bool IsFree(Operation* node) {
  auto island = dyn_cast<IslandOp>(node);
  if (!island) return true;
  const llvm::StringRef type = tf::OpType(island.getWrappedOp());
  return type == "Const" || type == "NoOp" || IdentityInput(island.getResult(0));
}

class Analysis {
 public:
  explicit Analysis(Guards& guards) : guards_(guards) {}

  // Takes the next node in topological order.
  LogicalResult Add(Operation* op) {
    GuardedNode node;
    node.op = op;
    node.alive = node.placed = guards_.always();
    for (const Value input : tf_executor::InputsOf(op)) {
      const int producer = positions_[input.getDefiningOp()];
      if (nodes_[producer].alive != nullptr) node.dependencies.push_back(producer);
      if (isa<MergeOp, tf_executor::ControlTriggerOp>(op)) continue;
      node.alive = guards_.Both(node.alive, AliveWhen(input));
      node.placed = guards_.Both(node.placed, nodes_[producer].placed);
    }

    if (!IsFree(op)) node.placed = node.alive;
    if (IsSwitch(op)) node.selector = {OriginOf(op->getOperand(1)), op->getNumResults() - 1};
    if (isa<MergeOp>(op) && mlir::failed(ResolveMerge(node))) return failure();
    if (node.alive != nullptr && node.alive->depth > kMaxNesting) {
      return EmitGraphError(op) << "is inside more than " << kMaxNesting << " nested conditions";
    }

    NoteOrigins(op);
    positions_.try_emplace(op, nodes_.size());
    nodes_.push_back(std::move(node));
    return success();
  }

  // Makes the run fail in each of the ways that the fetched `value` can be dead.
  LogicalResult RequireAlive(Value value, mlir::OpBuilder& builder) {
    const Guard* guard = AliveWhen(value);
    if (guard == nullptr) {
      return EmitGraphError(value.getDefiningOp()) << "is needed, but is on a branch never taken";
    }
    for (; guard->depth > 0; guard = guard->parent) {
      for (unsigned branch = 0; branch < guard->selector.second; ++branch) {
        if (branch == guard->branch) continue;
        GuardedNode& node = nodes_.emplace_back();
        node.op = CreateFailure(builder, value.getLoc());
        node.dependencies = {positions_[value.getDefiningOp()]};
        node.alive = node.placed = guards_.With(guard->parent, guard->selector, branch);
      }
    }
    return success();
  }

  bool Has(Operation* op) const { return positions_.contains(op); }
  std::vector<GuardedNode> TakeNodes() { return std::move(nodes_); }

 private:
  static Operation* CreateFailure(mlir::OpBuilder& builder, mlir::Location location) {
    const auto constant = [&](const Tensor& tensor) -> Value {
      return builder.create<tf::ConstOp>(location, tf::ToAttribute(tensor, builder.getContext()));
    };
    const mlir::OpBuilder::InsertionGuard guard(builder);
    auto island = IslandOp::wrap(builder, tf::CreateOp(builder, location, "Assert", {}, {}));
    Operation* check = island.getWrappedOp();
    builder.setInsertionPoint(check);
    check->setOperands({constant(Tensor::Scalar(false)),
                        constant(Tensor::Scalar<std::string>(
                            "this tensor is needed, but is on a branch that was not taken"))});
    return island;
  }

  const GuardedNode* ProducerOf(Value value) const {
    const auto found = positions_.find(value.getDefiningOp());
    return found == positions_.end() ? nullptr : &nodes_[found->second];
  }

  const Guard* AliveWhen(Value value) {
    const GuardedNode* producer = ProducerOf(value);
    if (producer == nullptr) return guards_.always();
    if (!IsSwitch(producer->op) || tf_executor::IsControl(value)) return producer->alive;
    return guards_.With(producer->alive, producer->selector,
                        llvm::cast<mlir::OpResult>(value).getResultNumber());
  }

  // One predicate reaches its Switch nodes by many routes, through nodes that only forward it.
  Value OriginOf(Value value) const { return origins_.lookup_or(value, value); }

  void NoteOrigins(Operation* op) {
    for (const Value output : op->getResults().drop_back()) {
      const bool forwards = !isa<IslandOp, MergeOp>(op);
      const Value input = forwards ? op->getOperand(0) : IdentityInput(output);
      if (!input) continue;
      const Value origin = OriginOf(input);
      origins_[output] = origin;
    }
  }

  LogicalResult ResolveMerge(GuardedNode& node) {
    auto merge = llvm::cast<MergeOp>(node.op);
    llvm::SmallVector<std::pair<unsigned, const Guard*>> inputs;
    for (auto [i, input] : llvm::enumerate(merge.getInputs())) {
      const Guard* guard = AliveWhen(input);

      // Of inputs that are alive together, TensorFlow may forward any.
      const bool repeats = !inputs.empty() && guards_.Equivalent(guard, inputs.front().second);
      if (guard != nullptr && !repeats) inputs.emplace_back(i, guard);
    }

    if (inputs.size() > 1) return ResolveChoice(node, inputs);
    node.alive = node.placed = inputs.empty() ? nullptr : inputs.front().second;
    if (!inputs.empty()) {
      node.choices = {inputs.front().first};
      const GuardedNode* producer = ProducerOf(merge.getInputs()[node.choices.front()]);
      node.placed = producer != nullptr ? producer->placed : guards_.always();
    }
    return success();
  }

  // The inputs must be alive under one guard but for one selector, with one for each branch.
  LogicalResult ResolveChoice(GuardedNode& node,
                              llvm::ArrayRef<std::pair<unsigned, const Guard*>> inputs) {
    const auto refuse = [&] {
      return EmitGraphError(node.op) << "its inputs are not the branches of one condition";
    };
    const Guard* split = inputs[0].second;
    while (split->depth > 0 && inputs[1].second->BranchOf(split->selector) == split->branch) {
      split = split->parent;
    }
    if (split->selector.second != inputs.size()) return refuse();

    node.selector = split->selector;
    node.alive = node.placed = guards_.Without(inputs[0].second, node.selector);
    node.choices.resize(inputs.size());
    llvm::BitVector covered(inputs.size());
    for (const auto& [index, guard] : inputs) {
      const std::optional<unsigned> branch = guard->BranchOf(node.selector);
      if (!branch || covered[*branch] ||
          !guards_.Equivalent(guards_.Without(guard, node.selector), node.alive)) {
        return refuse();
      }
      covered.set(*branch);
      node.choices[*branch] = index;
    }
    return success();
  }

  Guards& guards_;
  std::vector<GuardedNode> nodes_;
  llvm::DenseMap<Operation*, int> positions_;
  llvm::DenseMap<Value, Value> origins_;
};

}  // namespace

mlir::FailureOr<std::vector<GuardedNode>> GuardNodes(GraphOp graph, Guards& guards) {
  Analysis analysis(guards);
  for (Operation* node : SortedNodes(graph)) {
    if (mlir::failed(analysis.Add(node))) return failure();
  }
  for (Operation& node : graph.getBody()->without_terminator()) {
    if (!analysis.Has(&node)) return EmitGraphError(&node) << "waits for a loop that it feeds";
  }

  mlir::OpBuilder builder(graph.getFetch());
  for (const Value fetch : graph.getFetch().getFetches().take_front(graph.getNumResults())) {
    if (mlir::failed(analysis.RequireAlive(fetch, builder))) return failure();
  }
  return analysis.TakeNodes();
}

}  // namespace weir
