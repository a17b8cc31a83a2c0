#include "compiler/transforms/dataflow/conditions.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/transforms/dataflow/grouping.h"
#include "compiler/transforms/dataflow/liveness.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"
#include "compiler/transforms/rewriting/replace_value.h"

namespace weir {
namespace {

using llvm::dyn_cast;
using llvm::SmallVector;
using mlir::LogicalResult;
using mlir::OpBuilder;
using mlir::Operation;
using mlir::Value;
using tf_executor::GraphOp;
using tf_executor::MergeOp;

// An IfRegion or CaseRegion that has no results yet, though its regions yield a value for each of
// `merged`.
struct Choice {
  Operation* op;
  SmallVector<Value> merged;
};

// Nodes that are yet to be moved in front of `anchor`, where `guard` holds.
struct Scope {
  const Guard* guard;
  Operation* anchor;
  std::vector<int> members;
};

Value CreateConstant(OpBuilder& builder, mlir::Location location, const Tensor& tensor) {
  return builder.create<tf::ConstOp>(location, tf::ToAttribute(tensor, builder.getContext()));
}

Value CreateIndex(OpBuilder& builder, mlir::Location location, unsigned index) {
  return CreateConstant(builder, location, Tensor::Scalar(static_cast<int32_t>(index)));
}

// Something of the type of `value`, to stand for it where it is dead. Null if it is a handle.
Value CreateFiller(OpBuilder& builder, Value value) {
  const std::optional<DType> dtype = tf::DTypeOf(value.getType());
  if (!dtype || !(IsPlainData(*dtype) || *dtype == DType::kString)) return {};
  Dims shape = tf::ShapeOf(llvm::cast<mlir::ShapedType>(value.getType())).dims.value_or(Dims());
  for (int64_t& size : shape) size = std::max<int64_t>(size, 0);
  const Result<Tensor> zeros = Capture([&] { return Tensor(*dtype, shape); });
  return zeros.ok() ? CreateConstant(builder, value.getLoc(), *zeros) : Value();
}

Operation* CreateChoice(OpBuilder& builder, mlir::Location location, Selector selector) {
  const auto [value, ways] = selector;
  const mlir::BoolAttr stateless = builder.getBoolAttr(false);
  Operation* op = nullptr;
  if (tf::DTypeOf(value.getType()) == DType::kBool) {
    op = builder.create<tf::IfRegionOp>(location, mlir::TypeRange(), value, stateless, nullptr,
                                        nullptr);
  } else {
    op = builder.create<tf::CaseRegionOp>(location, mlir::TypeRange(), value, stateless, ways);
  }
  for (mlir::Region& region : op->getRegions()) {
    OpBuilder::atBlockEnd(&region.emplaceBlock()).create<tf::YieldOp>(location);
  }
  return op;
}

// A Switch has its false output first, and an If its true branch.
Operation* YieldOf(Operation* choice, unsigned branch) {
  const unsigned region = llvm::isa<tf::IfRegionOp>(choice) ? 1 - branch : branch;
  return choice->getRegion(region).front().getTerminator();
}

void AppendOperand(Operation* op, Value value) { op->insertOperands(op->getNumOperands(), value); }

void YieldMergeInputs(const GuardedNode& node, Choice& choice) {
  auto merge = llvm::cast<MergeOp>(node.op);
  const bool needs_index = !merge.getValueIndex().use_empty();
  choice.merged.push_back(merge.getOutput());
  if (needs_index) choice.merged.push_back(merge.getValueIndex());

  for (auto [branch, input] : llvm::enumerate(node.choices)) {
    Operation* yield = YieldOf(choice.op, branch);
    AppendOperand(yield, merge.getOperand(input));
    OpBuilder builder(yield);
    if (needs_index) AppendOperand(yield, CreateIndex(builder, merge.getLoc(), input));
  }
}

// Moves each node that can run to where its guard holds. An op comes before those nested in it.
std::vector<Choice> PlaceNodes(GraphOp graph, llvm::ArrayRef<GuardedNode> nodes, Guards& guards) {
  std::vector<Scope> pending = {{guards.always(), graph, {}}};
  for (auto [i, node] : llvm::enumerate(nodes)) {
    if (node.alive != nullptr) pending.front().members.push_back(static_cast<int>(i));
  }

  std::vector<Choice> choices;
  while (!pending.empty()) {
    const Scope scope = std::move(pending.back());
    pending.pop_back();
    OpBuilder builder(scope.anchor);
    for (const NodeGroup& group : GroupNodes(nodes, scope.members, scope.guard)) {
      Operation* last = nodes[group.members.back()].op;
      if (!group.selector.first) {
        last->moveBefore(scope.anchor);
        continue;
      }

      Choice& choice = choices.emplace_back(CreateChoice(builder, last->getLoc(), group.selector));
      const size_t first_branch = pending.size();
      for (unsigned branch = 0; branch < group.selector.second; ++branch) {
        pending.push_back(
            {guards.With(scope.guard, group.selector, branch), YieldOf(choice.op, branch), {}});
      }
      for (const int member : group.members) {
        const Guard* placed = nodes[member].placed;
        if (placed == scope.guard) {
          YieldMergeInputs(nodes[member], choice);
        } else {
          const unsigned branch = placed->AtDepth(scope.guard->depth + 1)->branch;
          pending[first_branch + branch].members.push_back(member);
        }
      }
    }
  }
  return choices;
}

// Leaves the ops of a placed node in its stead, and nothing that uses its data outputs.
void Dissolve(const GuardedNode& node) {
  OpBuilder builder(node.op);
  if (auto island = dyn_cast<tf_executor::IslandOp>(node.op)) {
    island.spill(island->getBlock(), island->getIterator());
  } else if (auto merge = dyn_cast<MergeOp>(node.op)) {
    const unsigned input = node.choices.front();
    ReplaceValue(builder, merge.getOutput(), merge.getOperand(input));
    if (merge.getValueIndex().use_empty()) return;
    ReplaceValue(builder, merge.getValueIndex(), CreateIndex(builder, merge.getLoc(), input));
  } else {
    for (const Value output : node.op->getResults().drop_back()) {
      ReplaceValue(builder, output, node.op->getOperand(0));
    }
  }
}

// Yields from every branch a value that one of them makes. Its users run only if that branch did.
LogicalResult Export(Value value, Operation* choice) {
  for (mlir::Region& region : choice->getRegions()) {
    Operation* yield = region.front().getTerminator();
    OpBuilder builder(yield);
    const Value yielded = value.getParentRegion() == &region ? value : CreateFiller(builder, value);
    if (!yielded) {
      return tf::EmitNodeError(value.getDefiningOp())
             << "makes a handle that leaves its branch other than through a Merge";
    }
    AppendOperand(yield, yielded);
  }
  return mlir::success();
}

// Gives the op its results: one for each Merge, and one for each value that is used outside it.
LogicalResult Finish(const Choice& choice) {
  Operation* op = choice.op;
  const auto is_outside = [&](mlir::OpOperand& use) { return !op->isAncestor(use.getOwner()); };

  SmallVector<Value> outputs = choice.merged;
  for (mlir::Region& region : op->getRegions()) {
    for (Operation& inner : region.front()) {
      llvm::copy_if(inner.getResults(), std::back_inserter(outputs),
                    [&](Value result) { return llvm::any_of(result.getUses(), is_outside); });
    }
  }
  for (const Value escaping : llvm::drop_begin(outputs, choice.merged.size())) {
    if (mlir::failed(Export(escaping, op))) return mlir::failure();
  }

  op = Widen(op, {}, mlir::ValueRange(outputs).getTypes());
  for (auto [output, result] : llvm::zip(outputs, op->getResults())) {
    output.replaceUsesWithIf(result, is_outside);
  }
  return mlir::success();
}

}  // namespace

LogicalResult FunctionalizeConditions(GraphOp graph) {
  Guards guards;
  const mlir::FailureOr<std::vector<GuardedNode>> nodes = GuardNodes(graph, guards);
  if (mlir::failed(nodes)) return mlir::failure();

  const std::vector<Choice> choices = PlaceNodes(graph, *nodes, guards);
  graph.replaceAllUsesWith(graph.getFetch().getFetches().take_front(graph.getNumResults()));

  // What stays in the graph, dead nodes and resolved Merges, must count as using nothing. Going
  // backwards, a node's users are plain ops by the time that it is dissolved.
  graph.getBody()->dropAllReferences();
  for (const GuardedNode& node : llvm::reverse(*nodes)) {
    if (node.op->getParentOp() == graph) continue;
    Dissolve(node);
    node.op->erase();
  }

  for (const Choice& choice : llvm::reverse(choices)) {
    if (mlir::failed(Finish(choice))) return mlir::failure();
  }
  graph.erase();
  return mlir::success();
}

}  // namespace weir
