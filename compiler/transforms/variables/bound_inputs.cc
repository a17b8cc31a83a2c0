#include "compiler/transforms/variables/bound_inputs.h"

#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_saved_model/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "llvm/ADT/BitVector.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir {
namespace {

using mlir::func::FuncOp;

// Moves `op` into the function's graph if all the users of `argument` are there.
mlir::Value PlaceBeforeUsers(mlir::Operation* op, mlir::Value argument) {
  auto graph = llvm::dyn_cast<tf_executor::GraphOp>(op->getNextNode());
  const auto is_inside = [&](mlir::Operation* user) { return graph->isAncestor(user); };
  if (!graph || !llvm::all_of(argument.getUsers(), is_inside)) return op->getResult(0);
  auto builder = mlir::OpBuilder::atBlockBegin(graph.getBody());
  return tf_executor::IslandOp::wrap(builder, op).getOutputs().front();
}

}  // namespace

void ReplaceBoundInputs(
    mlir::ModuleOp module,
    llvm::function_ref<mlir::Operation*(mlir::OpBuilder&, llvm::StringRef)> make) {
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (function.isExternal()) continue;
    llvm::BitVector replaced(function.getNumArguments());
    for (mlir::BlockArgument argument : llvm::reverse(function.getArguments())) {
      auto symbol = function.getArgAttrOfType<mlir::FlatSymbolRefAttr>(argument.getArgNumber(),
                                                                       tf_saved_model::kBoundInput);
      auto builder = mlir::OpBuilder::atBlockBegin(&function.front());
      mlir::Operation* op = symbol ? make(builder, symbol.getValue()) : nullptr;
      if (op == nullptr) continue;
      argument.replaceAllUsesWith(PlaceBeforeUsers(op, argument));
      replaced.set(argument.getArgNumber());
    }
    if (replaced.any()) (void)function.eraseArguments(replaced);
  }
}

mlir::Type HandleType(mlir::Type held) {
  return mlir::RankedTensorType::get(
      {}, tf_type::ResourceType::get(held.getContext(), llvm::cast<mlir::TensorType>(held)));
}

void RefreshFunctionTypes(mlir::ModuleOp module) {
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (!function.getBody().hasOneBlock()) continue;
    mlir::Block& body = function.front();
    function.setType(mlir::FunctionType::get(module.getContext(), body.getArgumentTypes(),
                                             body.getTerminator()->getOperandTypes()));
  }
}

}  // namespace weir
