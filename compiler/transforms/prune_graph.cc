#include "compiler/transforms/prune_graph.h"

#include <string>
#include <vector>

#include "compiler/dialect/tf_executor/ops.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::func::FuncOp;

class PruneGraphPass final : public mlir::PassWrapper<PruneGraphPass, mlir::OperationPass<FuncOp>> {
 public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PruneGraphPass)

  explicit PruneGraphPass(llvm::ArrayRef<std::string> preserved) { preserved_ = preserved; }
  PruneGraphPass(const PruneGraphPass& other) : PassWrapper(other) {}

  llvm::StringRef getArgument() const override { return "tf-executor-graph-pruning"; }
  llvm::StringRef getDescription() const override {
    return "Drop the nodes of a graph that no fetch depends on";
  }

  void runOnOperation() override {
    FuncOp function = getOperation();
    if (function.getName() == "main" && !function->hasAttr("tf.entry_function")) return;
    function.walk([&](tf_executor::GraphOp graph) { Prune(graph); });
  }

 private:
  bool MustKeep(Operation& node) const {
    const auto check = [&](Operation* op) {
      auto must_execute = op->getAttrOfType<mlir::BoolAttr>("_must_execute");
      const bool keep = (must_execute && must_execute.getValue()) ||
                        llvm::is_contained(preserved_, op->getName().getStringRef());
      return keep ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
    };
    return llvm::isa<tf_executor::FetchOp>(node) || node.walk(check).wasInterrupted();
  }

  void Prune(tf_executor::GraphOp graph) const {
    mlir::Block& nodes = *graph.getBody();
    llvm::DenseSet<Operation*> needed;
    std::vector<Operation*> pending;
    const auto need = [&](Operation* node) {
      if (needed.insert(node).second) pending.push_back(node);
    };

    for (Operation& node : nodes) {
      if (MustKeep(node)) need(&node);
    }
    while (!pending.empty()) {
      Operation* node = pending.back();
      pending.pop_back();
      for (const mlir::Value input : tf_executor::InputsOf(node)) need(input.getDefiningOp());
      if (auto source = llvm::dyn_cast<tf_executor::NextIterationSourceOp>(node)) {
        need(source.getSink());
      }
    }

    for (Operation& node : llvm::make_early_inc_range(llvm::reverse(nodes))) {
      if (!needed.contains(&node)) node.erase();
    }
  }

  ListOption<std::string> preserved_{*this, "ops-to-preserve",
                                     llvm::cl::desc("Ops whose nodes are always kept")};
};

}  // namespace

std::unique_ptr<mlir::Pass> CreatePruneGraphPass() { return CreatePruneGraphKeepingPass({}); }

std::unique_ptr<mlir::Pass> CreatePruneGraphKeepingPass(llvm::ArrayRef<std::string> op_names) {
  return std::make_unique<PruneGraphPass>(op_names);
}

}  // namespace weir
