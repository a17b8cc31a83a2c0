#include "compiler/transforms/decompose_tensor_lists.h"

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/containers/exposure.h"
#include "compiler/transforms/containers/list_decomposition.h"
#include "compiler/transforms/containers/list_ops.h"
#include "compiler/transforms/pass.h"

namespace weir {
namespace {

using mlir::Operation;

bool MakesList(Operation* op) { return llvm::is_contained(ListMakers(), tf::OpType(op)); }

// A function may get its lists from a callee, and make none itself.
bool IsFunctionWithLists(Operation* op) {
  const auto check = [](Operation* inner) {
    const bool has_list = llvm::any_of(inner->getResultTypes(), tf_type::IsVariant);
    return has_list ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  return llvm::isa<mlir::func::FuncOp>(op) && op->walk(check).wasInterrupted();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateDecomposeTensorListsPass() {
  return MakeModulePass(
      {"tf-tensor-list-ops-decomposition", "Replace each TensorList with a tensor and a count"},
      [](mlir::ModuleOp module) {
        return Exposer(module, tf_type::IsVariant)
            .Run(IsFunctionWithLists,
                 [](Operation* function) { return DecomposeLists(function, MakesList); });
      });
}

}  // namespace weir
