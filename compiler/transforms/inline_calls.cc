#include "compiler/transforms/inline_calls.h"

#include <cstdint>
#include <vector>

#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/call_graph.h"
#include "compiler/transforms/rewriting/inlining.h"

namespace weir {
namespace {

using mlir::LogicalResult;
using mlir::Operation;
using mlir::func::FuncOp;

// Works from callers down, so that each op is copied once: straight to where it ends up.
class Inliner {
 public:
  Inliner(mlir::ModuleOp module, const mlir::SymbolTable& symbols)
      : symbols_(symbols), sizes_(ExpandedSizes(module, symbols, [&](Operation* op) {
          return InlinableCallee(op, symbols) != nullptr;
        })) {}

  LogicalResult InlineInto(FuncOp function) {
    std::vector<Operation*> calls;
    FindCalls(function, calls);
    for (Operation* call : calls) copied_ += sizes_.lookup(InlinableCallee(call, symbols_));
    if (copied_ > kMaxExpandedOps) {
      return mlir::emitError(function.getLoc(), "inlining the calls of @")
             << function.getName() << " would make more than " << kMaxExpandedOps << " ops";
    }

    while (!calls.empty()) {
      Operation* call = calls.back();
      calls.pop_back();
      for (Operation* copy : Inline(call, InlinableCallee(call, symbols_))) FindCalls(copy, calls);
    }
    return mlir::success();
  }

 private:
  void FindCalls(Operation* root, std::vector<Operation*>& calls) const {
    root->walk([&](Operation* op) {
      const FuncOp callee = InlinableCallee(op, symbols_);
      if (callee && sizes_.contains(callee)) calls.push_back(op);
    });
  }

  const mlir::SymbolTable& symbols_;
  llvm::DenseMap<Operation*, int64_t> sizes_;
  int64_t copied_ = 0;
};

LogicalResult Run(mlir::ModuleOp module) {
  mlir::SymbolTable symbols(module);
  Inliner inliner(module, symbols);
  return VisitLiveFunctions(module, symbols,
                            [&](FuncOp function) { return inliner.InlineInto(function); });
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateInlineCallsPass() {
  return MakeModulePass({"tf-inline-calls", "Inline every call, and drop unused functions"}, Run);
}

}  // namespace weir
