// Replaces calls and composites by the bodies of their functions, and drops what only guides a
// scheduler or a partitioner: barriers and annotations.
//
//   %1 = call @twice(%0)    =>    %1 = stablehlo.add %0, %0

#include <utility>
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

class Inliner {
 public:
  explicit Inliner(FuncOp function) : function_(function) { Collect(function, 0); }

  void Run() {
    while (!pending_.empty()) {
      const auto [op, depth] = pending_.back();
      pending_.pop_back();
      Values results;
      AtSiteOf(op, [&] { results = Expand(op, depth); });
      op->replaceAllUsesWith(results);
      op->erase();
    }
  }

 private:
  // Inner ops end up later in the list, and so are dealt with before the ops around them.
  void Collect(Operation* root, int depth) {
    root->walk<mlir::WalkOrder::PreOrder>([&](Operation* op) {
      ++op_count_;
      if (NeedsInlining(op)) {
        pending_.emplace_back(op, depth);
      }
    });
  }

  mlir::Region& BodyOfCallee(Operation* op, llvm::StringRef attribute) {
    auto callee = functions_.lookupNearestSymbolFrom<FuncOp>(
        function_, op->getAttrOfType<mlir::FlatSymbolRefAttr>(attribute));
    Require(callee && callee.getBody().hasOneBlock() &&
                op->getOperandTypes() == mlir::TypeRange(callee.getArgumentTypes()) &&
                op->getResultTypes() == mlir::TypeRange(callee.getResultTypes()),
            "there is no function of that name and type");
    if (callee == function_) {
      Unsupported("a recursive function cannot be compiled");
    }
    return callee.getBody();
  }

  Values Copy(mlir::Region& body, Operation* place, int depth) {
    if (depth >= kMaxDepth || op_count_ > kMaxOps) {
      Unsupported("the calls are recursive, or too many to compile");
    }
    mlir::IRMapping mapping;
    mapping.map(body.getArguments(), place->getOperands());
    mlir::OpBuilder builder(place);
    for (Operation& op : body.front().without_terminator()) {
      Collect(builder.clone(op, mapping), depth + 1);
    }
    Values results;
    for (const mlir::Value value : body.front().back().getOperands()) {
      results.push_back(mapping.lookupOrDefault(value));
    }
    return results;
  }

  Values Expand(Operation* op, int depth) {
    if (llvm::isa<mlir::func::CallOp>(op)) {
      return Copy(BodyOfCallee(op, "callee"), op, depth);
    }
    if (stablehlo::KindOf(op) == OpKind::kComposite) {
      return Copy(BodyOfCallee(op, "decomposition"), op, depth);
    }
    return Values(op->getOperands());
  }

  FuncOp function_;
  mlir::SymbolTableCollection functions_;
  std::vector<std::pair<Operation*, int>> pending_;
  int64_t op_count_ = 0;
};

}  // namespace

bool NeedsInlining(Operation* op) {
  const OpKind kind = stablehlo::KindOf(op);
  return kind == OpKind::kComposite || kind == OpKind::kOptimizationBarrier ||
         llvm::isa<mlir::func::CallOp>(op) || stablehlo::IsAnnotation(op);
}

void InlineCalls(FuncOp function) {
  Inliner(function).Run();
  UpdateSignature(function);
}

}  // namespace weir::expand
