#include "compiler/transforms/variables/optimize_global_tensors.h"

#include "compiler/dialect/tf_saved_model/ops.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/variables/bound_inputs.h"
#include "compiler/transforms/variables/handle_groups.h"
#include "llvm/ADT/BitVector.h"

namespace weir {
namespace {

using mlir::func::FuncOp;
using tf_saved_model::GlobalTensorOp;

void DropUnusedBoundInputs(FuncOp function) {
  llvm::BitVector unused(function.getNumArguments());
  for (const mlir::BlockArgument argument : function.getArguments()) {
    unused[argument.getArgNumber()] =
        argument.use_empty() &&
        function.getArgAttr(argument.getArgNumber(), tf_saved_model::kBoundInput);
  }
  if (unused.any()) (void)function.eraseArguments(unused);
}

bool IsExported(GlobalTensorOp global) { return !tf_saved_model::ExportedNames(global).empty(); }

// An immutable global tensor has the static type of its value.
void MakeImmutable(GlobalTensorOp global) {
  global.setIsMutable(false);
  global.setType(global.getValue()->getType());
}

void RetypeBoundInputs(mlir::ModuleOp module) {
  llvm::StringMap<mlir::Type> types;
  for (auto global : module.getOps<GlobalTensorOp>()) types[global.getSymName()] = global.getType();
  for (FuncOp function : module.getOps<FuncOp>()) {
    for (mlir::BlockArgument argument : function.getArguments()) {
      auto symbol = function.getArgAttrOfType<mlir::FlatSymbolRefAttr>(argument.getArgNumber(),
                                                                       tf_saved_model::kBoundInput);
      const mlir::Type held = symbol ? types.lookup(symbol.getValue()) : nullptr;
      if (held) argument.setType(HandleType(held));
    }
  }
  RefreshFunctionTypes(module);
}

mlir::LogicalResult OptimizeGlobalTensors(mlir::ModuleOp module) {
  for (FuncOp function : module.getOps<FuncOp>()) DropUnusedBoundInputs(function);

  for (const HandleGroup& group : GroupHandles(module)) {
    if (!group.only_read || llvm::any_of(group.globals, IsExported)) continue;
    if (group.handles.empty()) {
      group.globals.front()->erase();
    } else if (llvm::all_of(group.globals,
                            [](GlobalTensorOp global) { return global.getValue(); })) {
      llvm::for_each(group.globals, MakeImmutable);
    }
  }
  RetypeBoundInputs(module);
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateOptimizeGlobalTensorsPass() {
  return MakeModulePass({"tf-saved-model-optimize-global-tensors",
                         "Mark the global tensors that nothing writes as immutable"},
                        OptimizeGlobalTensors);
}

}  // namespace weir
