#include "compiler/transforms/lift_resource_ops.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/containers/callee_lifting.h"
#include "compiler/transforms/containers/variable_lifting.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/call_graph.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir {
namespace {

using mlir::failed;
using mlir::failure;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;
using mlir::Value;
using mlir::func::FuncOp;

constexpr int kMaxDepth = 200;

bool AnyHandle(Value /*handle*/) { return true; }

// Those that mend a type stay.
void EraseIfIdentity(Operation* op) {
  const llvm::StringRef type = tf::OpType(op);
  if (type != "Identity" && type != "IdentityN") return;
  for (auto [result, operand] : llvm::zip(op->getResults(), op->getOperands())) {
    const bool is_alike = result.getType() == operand.getType();
    result.replaceUsesWithIf(operand, [&](mlir::OpOperand& use) {
      return is_alike || !llvm::isa<mlir::func::ReturnOp, mlir::func::CallOp>(use.getOwner());
    });
  }
  if (op->use_empty()) op->erase();
}

LogicalResult CheckCondition(Operation* loop, mlir::Region& condition) {
  const mlir::WalkResult result = condition.walk([](Operation* op) {
    return IsAssignment(op) ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  });
  if (!result.wasInterrupted()) return success();
  return loop->emitOpError("found resource write in loop condition.");
}

// These two make the users of the handles that an op passes on use the originals.
LogicalResult BypassLoop(tf::WhileRegionOp loop) {
  if (failed(CheckCondition(loop, loop.getCond()))) return failure();
  mlir::Block& body = loop.getBody().front();
  llvm::BitVector handles(loop.getNumResults());
  for (const unsigned index : llvm::reverse(llvm::seq(loop.getNumResults()))) {
    const Value input = loop.getOperand(index);
    if (!tf_type::IsResource(input.getType())) continue;
    const Value next = SkipIdentities(body.back().getOperand(index));
    if (next != body.getArgument(index) && next != input) {
      return loop.emitOpError("Result #")
             << index << " is not tied to arg #" << index << " of the body";
    }
    body.getArgument(index).replaceAllUsesWith(input);
    loop.getCond().getArgument(index).replaceAllUsesWith(input);
    loop.getResult(index).replaceAllUsesWith(input);
    handles.set(index);
  }
  if (handles.any()) Narrow(loop, handles);
  return success();
}

LogicalResult BypassBranches(Operation* op) {
  llvm::BitVector unused(op->getNumResults());
  bool has_handles = false;
  for (mlir::OpResult result : op->getResults()) {
    const unsigned index = result.getResultNumber();
    if (tf_type::IsResource(result.getType())) {
      Value first = op->getRegion(0).front().back().getOperand(index);
      const auto agrees = [&](mlir::Region& region) {
        return region.front().back().getOperand(index) == first;
      };
      if (!llvm::all_of(op->getRegions(), agrees)) {
        return op->emitError("Result #")
               << index << " not tied to the same capture across all regions";
      }
      if (!op->isAncestor(first.getParentBlock()->getParentOp())) result.replaceAllUsesWith(first);
      has_handles = true;
    }
    unused[index] = result.use_empty();
  }
  if (has_handles) Narrow(op, unused);
  return success();
}

// NOLINTBEGIN(misc-no-recursion): at most kMaxDepth deep.
class Lifter {
 public:
  explicit Lifter(mlir::ModuleOp module) : functions_(module) {
    module.walk([&](Operation* op) { CountMentions(op); });
  }

  LogicalResult LiftOutOf(tf_device::ClusterOp cluster) {
    // Narrowing replaces the cluster, but keeps its block.
    mlir::Block* body = cluster.getBody();
    if (failed(Prepare(*body)) || failed(BypassBranches(cluster))) return failure();
    LiftVariables(body->getParentOp(), AnyHandle);
    return success();
  }

 private:
  void CountMentions(Operation* op) {
    for (FuncOp callee : CalleesOf(op, functions_.symbols())) ++mentions_[callee];
  }

  // Leaves no handle passing through anything in `block`, and no variable in a callee that could be
  // read or assigned by its caller instead.
  LogicalResult Prepare(mlir::Block& block) {
    const auto prepare = [&](Operation* op) -> mlir::WalkResult { return Prepare(op); };
    return failure(block.walk(prepare).wasInterrupted());
  }

  LogicalResult Prepare(Operation* op) {
    if (auto loop = llvm::dyn_cast<tf::WhileRegionOp>(op)) return BypassLoop(loop);
    if (IsRegionControlFlow(op)) return BypassBranches(op);
    if (IsFunctionalControlFlow(op) || llvm::isa<mlir::CallOpInterface>(op)) return Open(op);
    if (tf::OpType(op) == "VarIsInitializedOp") {
      ReplaceOp(op, TfBuilder(op).Constant(Tensor::Scalar(true)));
    } else {
      EraseIfIdentity(op);
    }
    return success();
  }

  // A function that `op` may change: a copy, if `callee` has other users.
  FuncOp Own(FuncOp callee, bool is_call) {
    if (!is_call && mentions_[callee] == 1) return callee;
    if (!is_call) --mentions_[callee];
    FuncOp copy = callee.clone();
    copy->removeAttr("tf_saved_model.exported_names");
    functions_.Add(copy, callee.getName() + (is_call ? "_resource_lifted" : "_lifted"));
    copy.walk([&](Operation* op) {
      CountMentions(op);
      ++copied_ops_;
    });
    mentions_[copy] = 1;
    return copy;
  }

  LogicalResult Prepare(FuncOp function) {
    if (!prepared_.insert(function).second) return success();
    if (depth_ == kMaxDepth || copied_ops_ > kMaxExpandedOps) {
      return function.emitOpError("is called too deeply to lift its variables");
    }
    ++depth_;
    const LogicalResult result = Prepare(function.front());
    --depth_;
    if (failed(result)) return failure();
    LiftVariables(function, AnyHandle);
    ForwardAssignments(function.front(), AnyHandle);
    return success();
  }

  LogicalResult Open(Operation* op) {
    llvm::SmallVector<FuncOp> callees = BodiesOf(op, functions_.symbols());
    if (callees.empty()) return success();
    for (FuncOp callee : callees) {
      if (failed(Prepare(callee))) return failure();
    }
    if (llvm::isa<tf::WhileOp>(op) && failed(CheckCondition(op, callees.front().getBody()))) {
      return failure();
    }
    if (llvm::none_of(op->getOperandTypes(), tf_type::IsResource) &&
        llvm::none_of(op->getResultTypes(), tf_type::IsResource)) {
      return success();
    }
    for (FuncOp& callee : callees) {
      callee = Own(callee, !IsFunctionalControlFlow(op));
      prepared_.insert(callee);
    }
    return LiftOutOfCallees(op, callees);
  }

  FunctionFactory functions_;
  llvm::DenseMap<Operation*, int> mentions_;
  llvm::DenseSet<Operation*> prepared_;
  int64_t copied_ops_ = 0;
  int depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

LogicalResult Run(mlir::ModuleOp module) {
  llvm::SmallVector<tf_device::ClusterOp> clusters;
  module.walk([&](tf_device::ClusterOp cluster) { clusters.push_back(cluster); });
  Lifter lifter(module);
  return success(llvm::all_of(clusters, [&](tf_device::ClusterOp cluster) {
    return lifter.LiftOutOf(cluster).succeeded();
  }));
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateLiftResourceOpsPass() {
  return MakeModulePass(
      {"tf-resource-op-lifting", "Move the reads and writes of variables out of clusters"}, Run);
}

}  // namespace weir
