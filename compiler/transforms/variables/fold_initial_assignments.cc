#include "compiler/transforms/variables/fold_initial_assignments.h"

#include <vector>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_executor/ops.h"
#include "compiler/dialect/tf_saved_model/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/pass.h"
#include "llvm/ADT/StringMap.h"

namespace weir {
namespace {

using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;

// Adds the ops that use `handle`, looking through those that only pass it on.
void AddUsers(Value handle, std::vector<Operation*>& users) {
  for (std::vector<Value> aliases = {handle}; !aliases.empty();) {
    const Value alias = aliases.back();
    aliases.pop_back();
    for (mlir::OpOperand& use : alias.getUses()) {
      Operation* user = use.getOwner();
      if (llvm::isa<tf_executor::YieldOp>(user)) {
        aliases.push_back(user->getParentOp()->getResult(use.getOperandNumber()));
      } else if (tf::OpType(user) == "Identity") {
        aliases.push_back(user->getResult(0));
      } else {
        users.push_back(user);
      }
    }
  }
}

// For each variable's name, the ops that might use it while the model is being initialised.
llvm::StringMap<std::vector<Operation*>> EarlyUsers(mlir::ModuleOp module,
                                                    llvm::ArrayRef<FuncOp> initializers) {
  llvm::StringMap<std::vector<Operation*>> users;
  for (FuncOp function : initializers) {
    for (const mlir::BlockArgument argument : function.getArguments()) {
      auto symbol = function.getArgAttrOfType<mlir::FlatSymbolRefAttr>(argument.getArgNumber(),
                                                                       tf_saved_model::kBoundInput);
      if (symbol) AddUsers(argument, users[symbol.getValue()]);
    }
  }
  module.walk([&](Operation* op) {
    if (tf::OpType(op) != "VarHandleOp") return;
    if (auto name = op->getAttrOfType<mlir::StringAttr>("shared_name")) {
      users[name.getValue()].push_back(op);
    }
  });
  return users;
}

bool HasControlFlow(FuncOp function) {
  const auto check = [](Operation* op) {
    const bool branches = llvm::isa<tf_executor::SwitchOp, tf_executor::SwitchNOp>(op) ||
                          (op->getNumRegions() > 0 && !tf::OpType(op).empty());
    return branches ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  return function.walk(check).wasInterrupted();
}

mlir::ElementsAttr ConstantOf(Value value) {
  if (auto island = value.getDefiningOp<tf_executor::IslandOp>()) {
    value = island.getYield().getOperand(llvm::cast<mlir::OpResult>(value).getResultNumber());
  }
  auto constant = value.getDefiningOp<tf::ConstOp>();
  return constant ? constant.getValue() : nullptr;
}

mlir::LogicalResult FoldInitialAssignments(mlir::ModuleOp module) {
  llvm::SmallVector<FuncOp> initializers;
  for (auto session : module.getOps<tf_saved_model::SessionInitializerOp>()) {
    for (auto symbol : session.getInitializers().getAsRange<mlir::SymbolRefAttr>()) {
      initializers.push_back(module.lookupSymbol<FuncOp>(symbol));
    }
  }
  if (initializers.empty() || llvm::any_of(initializers, HasControlFlow)) return mlir::success();

  llvm::StringMap<std::vector<Operation*>> early_users = EarlyUsers(module, initializers);
  for (auto global : module.getOps<tf_saved_model::GlobalTensorOp>()) {
    const std::vector<Operation*>& users = early_users[global.getSymName()];
    if (users.size() != 1 || tf::OpType(users[0]) != "AssignVariableOp") continue;
    const mlir::ElementsAttr value = ConstantOf(users[0]->getOperand(1));
    if (!value || !tf_type::AreCompatible(value.getType(), global.getType())) continue;
    global.setValueAttr(value);
    users[0]->erase();
  }
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateFoldInitialAssignmentsPass() {
  return MakeModulePass({"tf-saved-model-fold-initial-assignments",
                         "Move the constants that initialisers assign into global tensors"},
                        FoldInitialAssignments);
}

}  // namespace weir
