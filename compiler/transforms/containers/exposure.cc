#include "compiler/transforms/containers/exposure.h"

#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/transforms/rewriting/call_graph.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"
#include "compiler/transforms/rewriting/inlining.h"

namespace weir {
namespace {

using mlir::LogicalResult;
using mlir::Operation;
using mlir::Value;
using mlir::WalkResult;

bool Contains(Operation* scope, llvm::function_ref<bool(Operation*)> wanted) {
  const auto check = [&](Operation* op) {
    return wanted(op) ? WalkResult::interrupt() : WalkResult::advance();
  };
  return scope->walk(check).wasInterrupted();
}

// Gives `to` to the users of `from` that do not need its exact type. Returns whether all took it.
bool Forward(Value from, Value to) {
  from.replaceUsesWithIf(to, [&](mlir::OpOperand& use) {
    return from.getType() == to.getType() || !tf::OpType(use.getOwner()).empty();
  });
  return from.use_empty();
}

// The value from outside that is the op's result `index` whichever way it runs, or null.
Value UnchangedValue(Operation* op, unsigned index) {
  const auto yielded = [&](mlir::Region& region) {
    return region.front().getTerminator()->getOperand(index);
  };
  if (auto loop = llvm::dyn_cast<tf::WhileRegionOp>(op)) {
    const bool unchanged = yielded(loop.getBody()) == loop.getBody().getArgument(index);
    return unchanged ? op->getOperand(index) : Value();
  }
  Value first = yielded(op->getRegion(0));
  const bool unchanged = !op->isAncestor(first.getParentBlock()->getParentOp()) &&
                         llvm::all_of(op->getRegions(), [&](mlir::Region& region) {
                           return yielded(region) == first;
                         });
  return unchanged ? first : Value();
}

}  // namespace

Exposer::Exposer(mlir::ModuleOp module, bool (*is_handle)(mlir::Type))
    : module_(module),
      is_handle_(is_handle),
      functions_(module),
      sizes_(ExpandedSizes(module, functions_.symbols(), [](Operation*) { return true; })) {}

LogicalResult Exposer::Run(llvm::function_ref<bool(Operation*)> wanted,
                           llvm::function_ref<LogicalResult(Operation*)> rewrite) {
  return VisitLiveFunctions(module_, functions_.symbols(), [&](mlir::func::FuncOp function) {
    std::vector<Operation*> scopes;
    function.walk<mlir::WalkOrder::PreOrder>([&](Operation* op) {
      if (!wanted(op)) return WalkResult::advance();
      scopes.push_back(op);
      return WalkResult::skip();
    });
    return mlir::success(llvm::all_of(
        scopes, [&](Operation* scope) { return mlir::succeeded(Rewrite(scope, rewrite)); }));
  });
}

LogicalResult Exposer::Rewrite(Operation* scope,
                               llvm::function_ref<LogicalResult(Operation*)> rewrite) {
  const bool had_regions = Contains(scope, IsRegionControlFlow);
  Open(scope);
  scope->walk([&](Operation* op) { Bypass(op); });

  // The rewrite may replace `scope`, but keeps its block.
  mlir::Block& body = scope->getRegion(0).front();
  if (mlir::failed(rewrite(scope))) return mlir::failure();
  body.walk([&](Operation* op) {
    if (!IsRegionControlFlow(op)) return;
    RefreshStatelessness(op);
    if (!had_regions) ToFunctional(op, functions_);
  });
  return mlir::success();
}

bool Exposer::MustOpen(Operation* op) {
  if (!IsFunctionalControlFlow(op) && !InlinableCallee(op, functions_.symbols())) return false;
  const bool passes_handles = llvm::any_of(op->getOperandTypes(), is_handle_) ||
                              llvm::any_of(op->getResultTypes(), is_handle_);

  // The one call that a region was given goes too, or each round trip would add a function.
  const bool is_wrapper =
      llvm::isa<mlir::func::CallOp>(op) && IsRegionControlFlow(op->getParentOp());
  return (passes_handles || is_wrapper) &&
         llvm::all_of(CalleesOf(op, functions_.symbols()), [&](Operation* callee) {
           return sizes_.lookup_or(callee, kMaxExpandedOps + 1) <= kMaxExpandedOps;
         });
}

void Exposer::Open(Operation* scope) {
  std::vector<Operation*> pending;
  const auto search = [&](Operation* root) {
    root->walk([&](Operation* op) {
      if (MustOpen(op)) pending.push_back(op);
    });
  };

  search(scope);
  while (!pending.empty()) {
    Operation* op = pending.back();
    pending.pop_back();
    if (IsFunctionalControlFlow(op)) {
      search(ToRegions(op, functions_.symbols()));
      continue;
    }
    for (Operation* copy : Inline(op, InlinableCallee(op, functions_.symbols()))) search(copy);
  }
}

void Exposer::Bypass(Operation* op) const {
  const llvm::StringRef type = tf::OpType(op);
  const bool forwards = (type == "Identity" || type == "IdentityN" || type == "Cast") &&
                        op->getNumOperands() == op->getNumResults();
  if (!forwards && !IsRegionControlFlow(op)) return;

  llvm::BitVector bypassed(op->getNumResults());
  for (const mlir::OpResult result : op->getResults()) {
    if (!is_handle_(result.getType())) continue;
    const unsigned index = result.getResultNumber();
    const Value source = forwards ? op->getOperand(index) : UnchangedValue(op, index);
    if (!source || !Forward(result, source)) continue;

    bool is_unused = true;
    for (mlir::Region& region : op->getRegions()) {
      if (region.getNumArguments() != 0) is_unused &= Forward(region.getArgument(index), source);
    }
    bypassed[index] = is_unused;
  }

  if (bypassed.none()) return;
  if (!forwards) {
    Narrow(op, bypassed);
  } else if (bypassed.all()) {
    op->erase();
  }
}

bool IsFunctionWith(Operation* scope, llvm::ArrayRef<llvm::StringRef> op_types) {
  return llvm::isa<mlir::func::FuncOp>(scope) && Contains(scope, [&](Operation* op) {
           return llvm::is_contained(op_types, tf::OpType(op));
         });
}

}  // namespace weir
