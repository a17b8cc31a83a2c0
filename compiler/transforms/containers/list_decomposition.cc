// A list's value is retyped, or replaced, to be its tensor of items wherever it flows, and a table
// on the side holds its size. Control flow carries the sizes as further values.

#include "compiler/transforms/containers/list_decomposition.h"

#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/containers/exposure.h"
#include "compiler/transforms/containers/list_conversion.h"
#include "compiler/transforms/containers/list_ops.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir {
namespace {

using llvm::SmallVector;
using mlir::failed;
using mlir::failure;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;
using mlir::Value;

// NOLINTBEGIN(misc-no-recursion): only as deep as regions nest.
class Decomposer {
 public:
  explicit Decomposer(llvm::function_ref<bool(Operation*)> wanted) : wanted_(wanted) {}

  LogicalResult RewriteRegions(Operation* op) {
    for (mlir::Region& region : op->getRegions()) {
      for (mlir::Block& block : region) {
        for (Operation& inner : llvm::make_early_inc_range(block)) {
          if (failed(Rewrite(&inner))) return failure();
        }
      }
    }
    return success();
  }

 private:
  LogicalResult Rewrite(Operation* op) {
    if (auto loop = llvm::dyn_cast<tf::WhileRegionOp>(op)) return RewriteLoop(loop);
    if (IsRegionControlFlow(op)) return RewriteChoice(op);
    if (llvm::isa<tf::YieldOp>(op)) return success();

    SmallVector<DecomposedList> lists;
    for (const Value operand : op->getOperands()) {
      if (const Value size = sizes_.lookup(operand)) lists.push_back({operand, size});
    }
    if (lists.empty() && !wanted_(op)) return RewriteRegions(op);

    const mlir::FailureOr<ListOpResults> results = DecomposeListOp(op, lists);
    if (failed(results)) return failure();
    Replace(op, *results);
    return success();
  }

  void Replace(Operation* op, const ListOpResults& results) {
    TfBuilder builder(op);

    // A value stands for one list or for none, though their items may be the same tensor.
    const auto copy = [&](Value value) { return builder.Op("Identity", value.getType(), value); };
    mlir::ResultRange rest = op->getResults();
    if (Value items = results.list.items) {
      if (llvm::is_contained(op->getOperands(), items)) items = copy(items);
      sizes_[items] = results.list.size;
      rest.front().replaceAllUsesWith(items);
      rest = rest.drop_front();
    }
    for (auto [result, value] : llvm::zip(rest, results.tensors)) {
      ReplaceValue(builder, result, sizes_.contains(value) ? copy(value) : value);
    }
    op->erase();
  }

  LogicalResult RewriteLoop(tf::WhileRegionOp loop) {
    SmallVector<unsigned> lists;
    for (auto [i, input] : llvm::enumerate(loop.getInput())) {
      if (!sizes_.contains(input)) continue;
      lists.push_back(i);
      for (mlir::Region& region : loop->getRegions()) {
        region.getArgument(i).setType(input.getType());
        const Value size = region.addArgument(sizes_[input].getType(), loop.getLoc());
        sizes_[region.getArgument(i)] = size;
      }
    }
    if (failed(RewriteRegions(loop))) return failure();

    Operation* yield = loop.getBody().front().getTerminator();
    for (auto [next, input] : llvm::zip(yield->getOperands(), loop.getInput())) {
      if (failed(RequireAlike(loop, next, input))) return failure();
    }
    if (lists.empty()) return success();

    Operation* verdict = loop.getCond().front().getTerminator();
    verdict->eraseOperands(1, verdict->getNumOperands() - 1);
    SmallVector<Value> initial;
    SmallVector<Value> known;
    for (const unsigned i : lists) {
      initial.push_back(sizes_[loop.getOperand(i)]);
      const bool is_kept = sizes_[yield->getOperand(i)] == sizes_[loop.getBody().getArgument(i)];
      known.push_back(is_kept ? initial.back() : Value());
    }
    YieldSizes(yield, lists);
    ReturnLists(Widen(loop, initial, mlir::ValueRange(initial).getTypes()), yield, lists, known);
    return success();
  }

  LogicalResult RewriteChoice(Operation* op) {
    if (failed(RewriteRegions(op))) return failure();
    SmallVector<Operation*> yields;
    for (mlir::Region& region : op->getRegions()) yields.push_back(region.front().getTerminator());

    SmallVector<unsigned> lists;
    SmallVector<Value> known;
    SmallVector<mlir::Type> types;
    for (auto [i, first] : llvm::enumerate(yields.front()->getOperands())) {
      Value size = sizes_.lookup(first);
      bool is_kept = size && !op->isAncestor(size.getParentBlock()->getParentOp());
      for (Operation* yield : yields) {
        if (failed(RequireAlike(op, yield->getOperand(i), first))) return failure();
        is_kept &= sizes_.lookup(yield->getOperand(i)) == size;
      }
      if (!size) continue;
      lists.push_back(i);
      known.push_back(is_kept ? size : Value());
      types.push_back(size.getType());
    }
    if (lists.empty()) return success();

    for (Operation* yield : yields) YieldSizes(yield, lists);
    ReturnLists(Widen(op, {}, types), yields.front(), lists, known);
    return success();
  }

  LogicalResult RequireAlike(Operation* op, Value a, Value b) const {
    const bool is_list = sizes_.contains(a);
    if (is_list == sizes_.contains(b) && (!is_list || a.getType() == b.getType())) return success();
    return tf::EmitNodeError(op)
           << "cannot be decomposed: the shape of a list depends on the path taken";
  }

  void YieldSizes(Operation* yield, llvm::ArrayRef<unsigned> lists) {
    for (const unsigned i : lists) {
      yield->insertOperands(yield->getNumOperands(), sizes_[yield->getOperand(i)]);
    }
  }

  // The last results of `op` are the lists' sizes, but a size `known` from before it stays
  // constant.
  void ReturnLists(Operation* op, Operation* yield, llvm::ArrayRef<unsigned> lists,
                   llvm::ArrayRef<Value> known) {
    const mlir::ResultRange returned = op->getResults().take_back(lists.size());
    for (auto [i, before, after] : llvm::zip(lists, known, returned)) {
      op->getResult(i).setType(yield->getOperand(i).getType());
      sizes_[op->getResult(i)] = before ? before : after;
    }
  }

  llvm::function_ref<bool(Operation*)> wanted_;
  llvm::DenseMap<Value, Value> sizes_;
};
// NOLINTEND(misc-no-recursion)

LogicalResult DecomposeContainersIn(Operation* function, llvm::StringRef creator_type) {
  std::vector<Container> containers;
  function->walk([&](Operation* op) {
    if (tf::OpType(op) == creator_type) containers.push_back({op, nullptr});
  });

  for (Container& container : containers) {
    if (Operation* obstacle = FindUnconvertibleUse(container.creator)) {
      return tf::EmitNodeError(obstacle) << "cannot be decomposed: it needs a container that is "
                                            "a resource, or one that can grow";
    }
    container.item_type = FindStaticItemType(container.creator);
    if (!container.item_type) {
      return tf::EmitNodeError(container.creator)
             << "cannot be decomposed: the shape of its items is unknown";
    }
  }

  llvm::DenseSet<Operation*> makers = ConvertToLists(function, containers);
  return DecomposeLists(function, [&](Operation* op) { return makers.erase(op); });
}

}  // namespace

LogicalResult DecomposeLists(Operation* function, llvm::function_ref<bool(Operation*)> wanted) {
  return Decomposer(wanted).RewriteRegions(function);
}

LogicalResult DecomposeContainers(mlir::ModuleOp module, llvm::StringRef creator_type) {
  return Exposer(module, tf_type::IsResource)
      .Run([&](Operation* op) { return IsFunctionWith(op, creator_type); },
           [&](Operation* function) { return DecomposeContainersIn(function, creator_type); });
}

}  // namespace weir
