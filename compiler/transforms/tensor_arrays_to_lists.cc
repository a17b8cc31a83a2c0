#include "compiler/transforms/tensor_arrays_to_lists.h"

#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/containers/exposure.h"
#include "compiler/transforms/containers/list_conversion.h"
#include "compiler/transforms/pass.h"

namespace weir {
namespace {

using mlir::Operation;

constexpr llvm::StringRef kCreator = "TensorArrayV3";

// Pieces of differing lengths would keep the list on the host anyway.
bool Pays(Operation* array) {
  bool in_loop = false;
  for (Operation* user : array->getResult(0).getUsers()) {
    const llvm::StringRef type = tf::OpType(user);
    if (type == "TensorArraySplitV3" || type == "TensorArrayConcatV3") return false;
    in_loop |= user->getParentOfType<tf::WhileRegionOp>() != nullptr;
  }
  return in_loop;
}

mlir::LogicalResult Convert(Operation* function, bool every_array) {
  std::vector<Container> arrays;
  function->walk([&](Operation* op) {
    if (tf::OpType(op) == kCreator && FindUnconvertibleUse(op) == nullptr &&
        (every_array || Pays(op))) {
      arrays.push_back({op, DeclaredItemType(op)});
    }
  });
  ConvertToLists(function, arrays);
  return mlir::success();
}

std::unique_ptr<mlir::Pass> CreatePass(bool every_array) {
  return MakeModulePass(
      {"tf-tensor-arrays-to-lists", "Turn the TensorArrays that loops use into TensorLists"},
      [every_array](mlir::ModuleOp module) {
        return Exposer(module, tf_type::IsResource)
            .Run([](Operation* op) { return IsFunctionWith(op, kCreator); },
                 [&](Operation* function) { return Convert(function, every_array); });
      });
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateTensorArraysToListsPass() { return CreatePass(false); }

std::unique_ptr<mlir::Pass> CreateEveryTensorArrayToListPass() { return CreatePass(true); }

}  // namespace weir
