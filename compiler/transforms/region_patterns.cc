#include "compiler/transforms/region_patterns.h"

#include <algorithm>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/transforms/rewriting/commutation.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "mlir/IR/PatternMatch.h"

namespace weir {
namespace {

using llvm::BitVector;
using llvm::SmallVector;
using mlir::failure;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::PatternRewriter;
using mlir::Value;

// Returns whether that changed anything.
bool Forward(Value from, Value to, PatternRewriter& rewriter) {
  if (from.use_empty() || from.getType() != to.getType()) return false;
  rewriter.replaceAllUsesWith(from, to);
  return true;
}

// Replaces `op` with one that lacks these results, which have no users, and perhaps those operands.
void Drop(Operation* op, const BitVector& results, PatternRewriter& rewriter) {
  const bool is_loop = llvm::isa<tf::WhileRegionOp>(op);
  mlir::OperationState state(op->getLoc(), op->getName(), op->getOperands(), {}, op->getAttrs());
  if (is_loop) state.operands.clear();
  const BitVector kept = BitVector(results).flip();
  for (const unsigned index : kept.set_bits()) {
    state.addTypes(op->getResult(index).getType());
    if (is_loop) state.addOperands(op->getOperand(index));
  }
  for (mlir::Region& region : op->getRegions()) {
    mlir::Block& block = region.front();
    if (!is_loop || region.getRegionNumber() != 0) {
      rewriter.modifyOpInPlace(&block.back(), [&] { block.back().eraseOperands(results); });
    }
    if (is_loop) block.eraseArguments(results);
    state.addRegion()->takeBody(region);
  }

  Operation* narrowed = rewriter.create(state);
  for (const auto [index, result] : llvm::zip(kept.set_bits(), narrowed->getResults())) {
    rewriter.replaceAllUsesWith(op->getResult(index), result);
  }
  rewriter.eraseOp(op);
}

LogicalResult DropIdleLoopVariables(tf::WhileRegionOp loop, PatternRewriter& rewriter) {
  mlir::Block& condition = loop.getCond().front();
  mlir::Block& body = loop.getBody().front();
  Operation* verdict = condition.getTerminator();
  const auto is_idle = [&](Value value) {
    return llvm::all_of(value.getUses(), [&](mlir::OpOperand& use) {
      return use.getOwner() == verdict && use.getOperandNumber() > 0;
    });
  };

  bool changed = false;
  BitVector idle(loop.getNumResults());
  for (const auto [index, input] : llvm::enumerate(loop.getInput())) {
    const SmallVector<Value, 3> forms = {body.getArgument(index), condition.getArgument(index),
                                         loop.getResult(index)};
    const Value next = body.back().getOperand(index);
    if (next == forms.front() || next == input) {
      for (const Value form : forms) changed |= Forward(form, input, rewriter);
    }
    idle[index] = llvm::all_of(forms, is_idle);
  }
  if (!changed && idle.none()) return failure();

  // What a condition yields after its predicate can only be its own arguments.
  const bool forwards = verdict->getNumOperands() > 1;
  verdict->eraseOperands(1, verdict->getNumOperands() - 1);
  if (idle.any()) Drop(loop, idle, rewriter);
  if (forwards) verdict->insertOperands(1, condition.getArguments());
  return mlir::success();
}

// Forwards the results that `is_wanted`, and that every region takes from one value outside.
LogicalResult ForwardCaptures(Operation* op, llvm::function_ref<bool(Value)> is_wanted,
                              PatternRewriter& rewriter) {
  BitVector forwarded(op->getNumResults());
  for (const mlir::OpResult result : op->getResults()) {
    const auto returned = [&](mlir::Region& region) {
      return region.front().back().getOperand(result.getResultNumber());
    };
    Value first = returned(op->getRegion(0));
    if (first.getType() != result.getType() || !is_wanted(result) ||
        first.getParentBlock()->getParentOp() == op ||
        !llvm::all_equal(llvm::map_to_vector(op->getRegions(), returned))) {
      continue;
    }
    rewriter.replaceAllUsesWith(result, first);
    forwarded.set(result.getResultNumber());
  }
  if (forwarded.none()) return failure();
  Drop(op, forwarded, rewriter);
  return mlir::success();
}

void ReplaceWithRegion(Operation* op, mlir::Region& region, PatternRewriter& rewriter) {
  Operation* exit = region.front().getTerminator();
  rewriter.inlineBlockBefore(&region.front(), op);
  SmallVector<Value> results;
  for (const auto [value, type] : llvm::zip(exit->getOperands(), op->getResultTypes())) {
    results.push_back(AsType(rewriter, value, type));
  }
  rewriter.eraseOp(exit);
  rewriter.replaceOp(op, results);
}

template <typename Branch>
LogicalResult SimplifyBranch(Branch op, PatternRewriter& rewriter) {
  mlir::DenseIntElementsAttr selector;
  if (std::is_same_v<Branch, tf::IfRegionOp> &&
      mlir::matchPattern(op->getOperand(0), mlir::m_Constant(&selector))) {
    ReplaceWithRegion(op, op->getRegion((*selector.begin()).isZero() ? 1 : 0), rewriter);
    return mlir::success();
  }
  return ForwardCaptures(op, [](Value) { return true; }, rewriter);
}

// Other values still pass through, so that a cluster which only returns its inputs is not emptied.
LogicalResult ForwardStrings(tf_device::ClusterOp cluster, PatternRewriter& rewriter) {
  const auto is_string = [](Value value) { return tf::DTypeOf(value.getType()) == DType::kString; };
  return ForwardCaptures(cluster, is_string, rewriter);
}

LogicalResult DropEmptyLaunch(tf_device::LaunchOp launch, PatternRewriter& rewriter) {
  if (!launch.getBody()->without_terminator().empty()) return failure();
  ReplaceWithRegion(launch, launch.getBodyRegion(), rewriter);
  return mlir::success();
}

LogicalResult DropSerialExecute(tf_device::ParallelExecuteOp parallel, PatternRewriter& rewriter) {
  if (parallel->getNumRegions() != 1) return failure();
  ReplaceWithRegion(parallel, parallel->getRegion(0), rewriter);
  return mlir::success();
}

struct Commute final : mlir::RewritePattern {
  Commute(llvm::StringRef op_name, mlir::MLIRContext* context)
      : RewritePattern(op_name, /*benefit=*/1, context) {}

  LogicalResult matchAndRewrite(Operation* op, PatternRewriter& rewriter) const override {
    if (!MoveConstantRight(op)) return failure();
    rewriter.modifyOpInPlace(op, [] {});
    return mlir::success();
  }
};

// The canonicalizer asks dialects for their patterns. This one has nothing else.
class PatternDialect final : public mlir::Dialect {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PatternDialect)

  explicit PatternDialect(mlir::MLIRContext* context)
      : Dialect(getDialectNamespace(), context, mlir::TypeID::get<PatternDialect>()) {}

  static constexpr llvm::StringLiteral getDialectNamespace() { return "region_patterns"; }

  void getCanonicalizationPatterns(mlir::RewritePatternSet& patterns) const override {
    patterns.add(DropIdleLoopVariables);
    patterns.add(SimplifyBranch<tf::IfRegionOp>);
    patterns.add(SimplifyBranch<tf::CaseRegionOp>);
    patterns.add(ForwardStrings);
    patterns.add(DropEmptyLaunch);
    patterns.add(DropSerialExecute);
    for (const llvm::StringRef name : kCommutativeOps) patterns.add<Commute>(name, getContext());
  }
};

}  // namespace

void RegisterRegionPatterns(mlir::DialectRegistry& registry) {
  registry.addExtension(+[](mlir::MLIRContext* context, tf::TfDialect* /*dialect*/) {
    context->loadDialect<tf_device::TfDeviceDialect, PatternDialect>();
  });
}

}  // namespace weir
