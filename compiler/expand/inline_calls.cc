// Replaces calls and composites by the bodies of their functions, and drops what only guides a
// scheduler or a partitioner: barriers and annotations.
//
//   %1 = call @twice(%0)    =>    %1 = stablehlo.add %0, %0

#include <algorithm>
#include <vector>

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/expand/rewriter.h"
#include "compiler/expand/steps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/SymbolTable.h"

namespace weir::expand {
namespace {

using mlir::Operation;
using mlir::func::FuncOp;
using stablehlo::OpKind;

// Beyond these the calls are recursive, or multiply beyond reason.
constexpr int kMaxDepth = 200;
constexpr int64_t kMaxOps = int64_t{1} << 22;

bool IsCall(Operation* op) {
  return llvm::isa<mlir::func::CallOp>(op) || stablehlo::KindOf(op) == OpKind::kComposite;
}

class Inliner {
 public:
  explicit Inliner(FuncOp function) : function_(function) { Collect(function); }

  void Run() {
    while (!pending_.empty()) {
      Operation* op = pending_.back();
      pending_.pop_back();
      Values results;
      AtSiteOf(op, [&] { results = Expand(op); });
      op->replaceAllUsesWith(results);
      op->erase();
    }
  }

 private:
  // Inner ops end up later in the list, and so are dealt with before the ops around them.
  void Collect(Operation* root) {
    root->walk<mlir::WalkOrder::PreOrder>([&](Operation* op) {
      ++op_count_;
      if (NeedsInlining(op)) {
        pending_.push_back(op);
      }
    });
  }

  FuncOp Callee(Operation* op) {
    const auto name = op->getAttrOfType<mlir::FlatSymbolRefAttr>(
        llvm::isa<mlir::func::CallOp>(op) ? "callee" : "decomposition");
    return name ? functions_.lookupNearestSymbolFrom<FuncOp>(function_, name) : FuncOp();
  }

  // How many ops inlining `callee` makes, its own calls' included. Counting stops past kMaxOps.
  int64_t InlinedSize(FuncOp callee, int depth) {
    if (depth >= kMaxDepth) return kMaxOps + 1;
    // A call to a function that is still being counted is recursive.
    const auto [known, is_new] = sizes_.try_emplace(callee, kMaxOps + 1);
    if (!is_new) return known->second;

    int64_t size = 0;
    callee.getBody().walk([&](Operation* op) {
      const FuncOp inner = IsCall(op) ? Callee(op) : FuncOp();
      size = std::min(kMaxOps + 1, size + 1 + (inner ? InlinedSize(inner, depth + 1) : 0));
    });
    return sizes_[callee] = size;
  }

  Values Copy(mlir::Region& body, Operation* place) {
    mlir::IRMapping mapping;
    mapping.map(body.getArguments(), place->getOperands());
    mlir::OpBuilder builder(place);
    for (Operation& op : body.front().without_terminator()) {
      Collect(builder.clone(op, mapping));
    }
    Values results;
    for (const mlir::Value value : body.front().back().getOperands()) {
      results.push_back(mapping.lookupOrDefault(value));
    }
    return results;
  }

  Values Expand(Operation* op) {
    if (!IsCall(op)) return Values(op->getOperands());

    FuncOp callee = Callee(op);
    Require(callee && callee.getBody().hasOneBlock() &&
                op->getOperandTypes() == mlir::TypeRange(callee.getArgumentTypes()) &&
                op->getResultTypes() == mlir::TypeRange(callee.getResultTypes()),
            "there is no function of that name and type");
    if (callee == function_) Unsupported("a recursive function cannot be compiled");
    if (op_count_ + InlinedSize(callee, 0) > kMaxOps) {
      Unsupported("the calls are recursive, or too many to compile");
    }
    return Copy(callee.getBody(), op);
  }

  FuncOp function_;
  mlir::SymbolTableCollection functions_;
  std::vector<Operation*> pending_;
  llvm::DenseMap<Operation*, int64_t> sizes_;
  int64_t op_count_ = 0;
};

}  // namespace

bool NeedsInlining(Operation* op) {
  return IsCall(op) || stablehlo::KindOf(op) == OpKind::kOptimizationBarrier ||
         stablehlo::IsAnnotation(op);
}

void InlineCalls(FuncOp function) {
  Inliner(function).Run();
  UpdateSignature(function);
}

}  // namespace weir::expand
