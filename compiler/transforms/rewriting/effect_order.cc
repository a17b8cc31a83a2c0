#include "compiler/transforms/rewriting/effect_order.h"

#include <utility>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace weir {
namespace {

using llvm::SmallVector;
using llvm::StringRef;
using mlir::Attribute;
using mlir::Operation;

// The ops whose only effect is on the variable that is their first operand.
constexpr StringRef kReaders[] = {"ReadVariableOp", "ResourceGather", "ResourceGatherNd",
                                  "VarIsInitializedOp", "VariableShape"};
constexpr StringRef kWriters[] = {"AssignAddVariableOp", "AssignSubVariableOp", "AssignVariableOp"};

// A key that is equal for handles of one variable and differs otherwise, or null if none is known.
Attribute VariableOf(mlir::Value handle) {
  handle = SkipIdentities(handle);
  mlir::Builder builder(handle.getContext());
  if (Operation* maker = tf::DefinedBy(handle, "VarHandleOp")) {
    auto name = maker->getAttrOfType<mlir::StringAttr>("shared_name");
    return name && !name.empty() ? name : Attribute();
  }

  // Any other function may be given one variable twice.
  auto argument = llvm::dyn_cast<mlir::BlockArgument>(handle);
  auto function =
      argument ? llvm::dyn_cast<mlir::func::FuncOp>(argument.getOwner()->getParentOp()) : nullptr;
  if (!function || !function.isPublic()) return {};
  const Attribute id = function.getArgAttr(argument.getArgNumber(), "tf._resource_arg_unique_id");
  return id ? id : builder.getIndexAttr(argument.getArgNumber());
}

}  // namespace

SmallVector<Operation*> EffectOrder::Add(Operation* op) {
  const StringRef type = tf::OpType(op);
  if (type == "VarHandleOp" || mlir::isMemoryEffectFree(op)) return {};

  const bool reads = llvm::is_contained(kReaders, type);
  const bool is_known = (reads || llvm::is_contained(kWriters, type)) && op->getNumOperands() > 0 &&
                        tf_type::IsResource(op->getOperand(0).getType());
  const Attribute variable = is_known ? VariableOf(op->getOperand(0)) : Attribute();
  if (!variable) return AddUnknown(op);

  History& history = variables_[variable];
  SmallVector<Operation*> before;
  if (!reads) before = std::exchange(history.reads_since, {});
  Operation* previous = history.write != nullptr ? history.write : last_unknown_;
  if (before.empty() && previous != nullptr) before.push_back(previous);

  if (reads) {
    history.reads_since.push_back(op);
  } else {
    history.write = op;
  }
  return before;
}

SmallVector<Operation*> EffectOrder::AddUnknown(Operation* op) {
  SmallVector<Operation*> before;
  for (const auto& [variable, history] : variables_) {
    llvm::append_range(before, history.reads_since);
    if (history.reads_since.empty()) before.push_back(history.write);
  }
  if (before.empty() && last_unknown_ != nullptr) before.push_back(last_unknown_);
  variables_.clear();
  last_unknown_ = op;
  return before;
}

}  // namespace weir
