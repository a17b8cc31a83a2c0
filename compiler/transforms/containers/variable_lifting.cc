#include "compiler/transforms/containers/variable_lifting.h"

#include <utility>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_device/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/rewriting/control_flow_forms.h"
#include "compiler/transforms/rewriting/launch.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "compiler/transforms/rewriting/tf_builder.h"
#include "llvm/ADT/DenseSet.h"

namespace weir {
namespace {

using llvm::SmallVector;
using mlir::Block;
using mlir::Operation;
using mlir::Type;
using mlir::Value;

struct Variable {
  Type type;  // Covers every value that it is seen to hold.
  bool is_assigned = false;
  mlir::NamedAttrList read_attributes;
  mlir::NamedAttrList assignment_attributes;
  SmallVector<Accesses, 2> in_region;
};

using Variables = llvm::MapVector<Value, Variable>;

bool CanLiftFrom(Operation* op) {
  return IsRegionControlFlow(op) || llvm::isa<tf_device::ClusterOp, tf_device::LaunchOp>(op);
}

bool IsLoopCondition(mlir::Region* region) {
  return llvm::isa<tf::WhileRegionOp>(region->getParentOp()) && region->getRegionNumber() == 0;
}

// The variables that can leave `op`, with their types.
Variables FindVariables(Operation* op, HandleFilter wanted) {
  Variables variables;
  llvm::DenseSet<Value> stuck;
  op->walk([&](Operation* user) {
    const bool assigns = IsAssignment(user);
    const bool is_simple = (assigns || IsRead(user)) && user->getParentOp() == op &&
                           !(assigns && IsLoopCondition(user->getParentRegion()));
    for (const Value operand : user->getOperands().drop_front(is_simple ? 1 : 0)) {
      if (tf_type::IsResource(operand.getType())) stuck.insert(operand);
    }
    if (!is_simple) return;

    Variable& variable = variables[user->getOperand(0)];
    const Type type = assigns ? user->getOperand(1).getType() : user->getResult(0).getType();
    variable.type = variable.type ? tf_type::Join(variable.type, type) : type;
    variable.is_assigned |= assigns;
    mlir::NamedAttrList& attributes =
        assigns ? variable.assignment_attributes : variable.read_attributes;
    attributes = user->getAttrDictionary();
    attributes.erase(kDeviceAttribute);
    // The variable will no longer hold what this assignment was checked against.
    if (assigns) attributes.set("validate_shape", mlir::BoolAttr::get(op->getContext(), false));
  });

  variables.remove_if([&](const auto& entry) {
    Value handle = entry.first;
    return stuck.contains(handle) || !wanted(handle) ||
           op->isAncestor(handle.getParentBlock()->getParentOp());
  });
  return variables;
}

// Makes a block start from `initial`, and returns what the variable holds at its end.
Value Settle(const Accesses& accesses, Value initial) {
  for (Operation* read : accesses.first_reads) ReplaceOp(read, initial);
  if (accesses.last_assignment == nullptr) return initial;
  const Value final = accesses.last_assignment->getOperand(1);
  accesses.last_assignment->erase();
  return final;
}

// Erases the variable's uses within `op`, whose regions now yield its value if they assign it.
// Returns its value from before `op`, if that is needed.
Value Thread(Operation* op, Value handle, const Variable& variable) {
  const bool is_loop = llvm::isa<tf::WhileRegionOp>(op);
  const bool needs_initial = is_loop || llvm::any_of(variable.in_region, [](const Accesses& uses) {
                               return !uses.first_reads.empty() || uses.last_assignment == nullptr;
                             });
  const Value initial = needs_initial ? TfBuilder(op).Op("ReadVariableOp", variable.type, handle,
                                                         variable.read_attributes)
                                      : Value();

  for (auto [region, accesses] : llvm::zip(op->getRegions(), variable.in_region)) {
    Block& block = region.front();
    const bool is_carried = is_loop && variable.is_assigned;
    const Value final =
        Settle(accesses, is_carried ? block.addArgument(variable.type, op->getLoc()) : initial);

    // A condition either forwards all its arguments or none.
    Operation* exit = block.getTerminator();
    if (variable.is_assigned && (!IsLoopCondition(&region) || exit->getNumOperands() > 1)) {
      exit->insertOperands(exit->getNumOperands(), final);
    }
  }
  return initial;
}

void LiftOutOf(Operation* op, HandleFilter wanted) {
  Variables variables = FindVariables(op, wanted);
  for (mlir::Region& region : op->getRegions()) {
    const auto accesses = ForwardAssignments(
        region.front(), [&](Value handle) { return variables.contains(handle); });
    for (auto& [handle, variable] : variables)
      variable.in_region.push_back(accesses.lookup(handle));
  }

  SmallVector<Value> assigned;
  SmallVector<Value> carried;
  SmallVector<Type> types;
  for (const auto& [handle, variable] : variables) {
    const Value initial = Thread(op, handle, variable);
    if (!variable.is_assigned) continue;
    assigned.push_back(handle);
    types.push_back(variable.type);
    if (llvm::isa<tf::WhileRegionOp>(op)) carried.push_back(initial);
  }
  if (assigned.empty()) return;

  op = Widen(op, carried, types);
  TfBuilder builder(op);
  builder.setInsertionPointAfter(op);
  for (auto [handle, value] : llvm::zip(assigned, op->getResults().take_back(assigned.size()))) {
    builder.Node("AssignVariableOp", {}, {handle, value}, variables[handle].assignment_attributes);
  }
}

}  // namespace

bool IsRead(Operation* op) {
  return tf::OpType(op) == "ReadVariableOp" && op->getNumOperands() == 1 &&
         op->getNumResults() == 1;
}

bool IsAssignment(Operation* op) {
  return tf::OpType(op) == "AssignVariableOp" && op->getNumOperands() == 2 &&
         op->getNumResults() == 0;
}

llvm::MapVector<Value, Accesses> ForwardAssignments(Block& block, HandleFilter wanted) {
  llvm::MapVector<Value, Accesses> variables;
  for (Operation& op : llvm::make_early_inc_range(block)) {
    if (!(IsRead(&op) || IsAssignment(&op)) || !wanted(op.getOperand(0))) continue;
    Accesses& accesses = variables[op.getOperand(0)];
    if (IsAssignment(&op)) {
      if (Operation* earlier = std::exchange(accesses.last_assignment, &op)) earlier->erase();
    } else if (accesses.last_assignment != nullptr) {
      ReplaceOp(&op, accesses.last_assignment->getOperand(1));
    } else {
      accesses.first_reads.push_back(&op);
    }
  }
  return variables;
}

void LiftVariables(Operation* scope, HandleFilter wanted) {
  scope->walk([&](Operation* op) {
    if (CanLiftFrom(op)) LiftOutOf(op, wanted);
  });
}

bool CanLift(Operation* access, bool assigns, Block* destination) {
  for (Operation* op = access; op->getBlock() != destination; op = op->getParentOp()) {
    if (!CanLiftFrom(op->getParentOp()) || (assigns && IsLoopCondition(op->getParentRegion()))) {
      return false;
    }
  }
  return true;
}

}  // namespace weir
