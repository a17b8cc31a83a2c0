#include "compiler/transforms/containers/callee_lifting.h"

#include <optional>

#include "compiler/dialect/tf/ops.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/containers/variable_lifting.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "compiler/transforms/rewriting/tf_builder.h"

namespace weir {
namespace {

using llvm::ArrayRef;
using llvm::BitVector;
using llvm::isa;
using llvm::SmallVector;
using mlir::Attribute;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::Type;
using mlir::Value;
using mlir::func::FuncOp;

// The attributes that name an op's functions, unless it is a Case.
SmallVector<llvm::StringRef> FunctionAttributes(Operation* op) {
  if (isa<tf::WhileOp>(op)) return {"cond", "body"};
  if (isa<tf::IfOp>(op)) return {"then_branch", "else_branch"};
  return {isa<mlir::func::CallOp>(op) ? "callee" : "f"};
}

void NameFunctions(Operation* op, ArrayRef<FuncOp> functions) {
  const auto names = llvm::map_to_vector(functions, [](FuncOp function) -> Attribute {
    return mlir::FlatSymbolRefAttr::get(function);
  });
  if (auto choice = llvm::dyn_cast<tf::CaseOp>(op)) {
    choice.setBranchesAttr(mlir::ArrayAttr::get(op->getContext(), names));
    return;
  }
  for (const auto [attribute, name] : llvm::zip(FunctionAttributes(op), names)) {
    op->setAttr(attribute, name);
  }
}

Operation* ExitOf(FuncOp function) { return function.front().getTerminator(); }

// The argument that a function returns at `index`, if it is one.
std::optional<unsigned> ReturnedArgument(FuncOp function, unsigned index) {
  const auto argument =
      llvm::dyn_cast<mlir::BlockArgument>(SkipIdentities(ExitOf(function)->getOperand(index)));
  return argument ? std::optional(argument.getArgNumber()) : std::nullopt;
}

// What the callees do with a handle that they are given.
struct Usage {
  Type type;  // Of its value. Null if they neither read nor assign it.
  bool is_assigned = false;
  bool is_stuck = false;
};

class CalleeLifter {
 public:
  CalleeLifter(Operation* op, ArrayRef<FuncOp> callees)
      : op_(op),
        callees_(callees),
        is_loop_(isa<tf::WhileOp>(op)),
        first_input_(isa<tf::IfOp, tf::CaseOp>(op) ? 1 : 0),
        dropped_inputs_(op->getNumOperands() - first_input_),
        dropped_results_(op->getNumResults()) {}

  LogicalResult Run() {
    for (const mlir::OpResult result : op_->getResults()) {
      if (tf_type::IsResource(result.getType()) && mlir::failed(Bypass(result))) {
        return mlir::failure();
      }
    }
    if (first_input_ != 0 && dropped_results_.any()) {
      for (mlir::OpResult result : op_->getResults()) {
        dropped_results_[result.getResultNumber()] = result.use_empty();
      }
    }
    types_ = llvm::to_vector(op_->getResultTypes());
    for (const unsigned index : llvm::seq(dropped_inputs_.size())) {
      if (tf_type::IsResource(Input(index).getType())) Lift(index);
    }
    Rebuild();
    return mlir::success();
  }

 private:
  Value Input(unsigned index) { return op_->getOperand(first_input_ + index); }

  // The functions whose results are those of the op.
  ArrayRef<FuncOp> Producers() const { return callees_.drop_front(is_loop_ ? 1 : 0); }

  LogicalResult Bypass(mlir::OpResult result) {
    const unsigned index = result.getResultNumber();
    const std::optional<unsigned> source = ReturnedArgument(Producers().front(), index);
    for (FuncOp callee : Producers()) {
      const std::optional<unsigned> own = ReturnedArgument(callee, index);
      if (is_loop_ && own != index) {
        return op_->emitOpError("Result #")
               << index << " is not tied to arg #" << index << " of the body";
      }
      if (!own && first_input_ == 0) {
        return callee.emitOpError(
            "unsupported function call: resource return value does not alias an input.");
      }
      if (!own) {
        return op_->emitOpError("result #")
               << index << " not tied to function argument for branch @" << callee.getName();
      }
      if (own != source) {
        return op_->emitError("result #")
               << index << " is not tied to the same argument across all branches";
      }
    }
    mlir::OpBuilder builder(op_);
    ReplaceValue(builder, result, Input(source.value_or(0)));
    dropped_results_[index] = !is_loop_;
    return mlir::success();
  }

  Usage Examine(unsigned index) const {
    Usage usage;
    for (FuncOp callee : callees_) {
      for (mlir::OpOperand& use : callee.getArgument(index).getUses()) {
        Operation* user = use.getOwner();
        if (user == ExitOf(callee)) continue;
        const bool assigns = IsAssignment(user);
        if (!(assigns || IsRead(user)) || use.getOperandNumber() != 0 ||
            user->getParentOp() != callee) {
          return {.is_stuck = true};
        }
        const Type type = assigns ? user->getOperand(1).getType() : user->getResult(0).getType();
        usage.type = usage.type ? tf_type::Join(usage.type, type) : type;
        usage.is_assigned |= assigns;
      }
    }
    return usage;
  }

  // Makes an argument the value of its variable. Returns the value at the function's end.
  static Value PassByValue(mlir::BlockArgument argument, Type type) {
    argument.setType(type);
    Value final = argument;
    SmallVector<Operation*> assignments;
    for (Operation* user : llvm::to_vector(argument.getUsers())) {
      if (IsRead(user)) {
        ReplaceOp(user, argument);
      } else if (IsAssignment(user)) {
        assignments.push_back(user);
      }
    }
    for (Operation* assignment : assignments) {
      final = assignment->getOperand(1);
      assignment->erase();
    }
    return final;
  }

  void Lift(unsigned index) {
    const Usage usage = Examine(index);
    if (usage.is_stuck) return;
    if (!usage.type) {
      dropped_inputs_.set(index);
      if (is_loop_) dropped_results_.set(index);
      return;
    }

    const Value handle = Input(index);
    op_->setOperand(first_input_ + index, TfBuilder(op_).Op("ReadVariableOp", usage.type, handle));
    for (FuncOp callee : callees_) {
      const Value final = PassByValue(callee.getArgument(index), usage.type);
      if (!usage.is_assigned || !llvm::is_contained(Producers(), callee)) continue;
      ExitOf(callee)->setOperands(is_loop_ ? index : types_.size(), is_loop_ ? 1 : 0, final);
    }
    if (is_loop_) types_[index] = usage.type;
    if (!usage.is_assigned) return;
    assigned_.emplace_back(handle, is_loop_ ? index : types_.size());
    if (!is_loop_) types_.push_back(usage.type);
  }

  void UpdateSignatures() {
    for (FuncOp callee : Producers()) {
      callee.removeResAttrsAttr();
      ExitOf(callee)->eraseOperands(dropped_results_);
    }
    for (FuncOp callee : callees_) {
      callee.setFunctionType(mlir::FunctionType::get(
          op_->getContext(), callee.front().getArgumentTypes(), ExitOf(callee)->getOperandTypes()));
      (void)callee.eraseArguments(dropped_inputs_);
    }
  }

  void Rebuild() {
    dropped_results_.resize(types_.size());
    UpdateSignatures();

    mlir::OperationState state(op_->getLoc(), op_->getName(),
                               op_->getOperands().take_front(first_input_), {}, op_->getAttrs());
    for (const unsigned index : llvm::seq(dropped_inputs_.size())) {
      if (!dropped_inputs_[index]) state.addOperands(Input(index));
    }
    const BitVector kept = BitVector(dropped_results_).flip();
    for (const unsigned index : kept.set_bits()) state.addTypes(types_[index]);
    TfBuilder builder(op_);
    Operation* lifted = builder.create(state);
    NameFunctions(lifted, callees_);

    SmallVector<Value> results(types_.size());
    for (const auto [index, result] : llvm::zip(kept.set_bits(), lifted->getResults())) {
      results[index] = result;
      if (index < op_->getNumResults()) op_->getResult(index).replaceAllUsesWith(result);
    }
    for (const auto& [handle, index] : assigned_) {
      builder.Node("AssignVariableOp", {}, {handle, results[index]},
                   builder.getNamedAttr("validate_shape", builder.getBoolAttr(false)));
    }
    op_->erase();
  }

  Operation* op_;
  ArrayRef<FuncOp> callees_;
  bool is_loop_;
  unsigned first_input_;  // A branch's first operand is not passed to its functions.
  BitVector dropped_inputs_;
  BitVector dropped_results_;
  SmallVector<Type> types_;                         // Of the old results, and then the new.
  SmallVector<std::pair<Value, size_t>> assigned_;  // Handles, and the results that they get.
};

}  // namespace

SmallVector<FuncOp> BodiesOf(Operation* op, const mlir::SymbolTable& symbols) {
  SmallVector<Attribute> names;
  if (auto choice = llvm::dyn_cast<tf::CaseOp>(op)) {
    llvm::append_range(names, choice.getBranches());
  } else {
    for (const llvm::StringRef name : FunctionAttributes(op)) names.push_back(op->getAttr(name));
  }

  SmallVector<FuncOp> bodies;
  for (const Attribute name : names) {
    const auto flat = llvm::dyn_cast_if_present<mlir::FlatSymbolRefAttr>(name);
    FuncOp body = flat ? symbols.lookup<FuncOp>(flat.getAttr()) : nullptr;
    if (!body || !body.getBody().hasOneBlock()) return {};
    bodies.push_back(body);
  }
  return bodies;
}

LogicalResult LiftOutOfCallees(Operation* op, ArrayRef<FuncOp> callees) {
  return CalleeLifter(op, callees).Run();
}

}  // namespace weir
