#include "compiler/transforms/promote_resources_to_args.h"

#include <utility>

#include "compiler/dialect/tf/node.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/transforms/containers/variable_lifting.h"
#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/replace_value.h"
#include "llvm/ADT/BitVector.h"

namespace weir {
namespace {

using mlir::BlockArgument;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::Value;
using mlir::func::FuncOp;

constexpr llvm::StringLiteral kResourceName = "tf.resource_name";
constexpr llvm::StringLiteral kAliasingOutput = "tf.aliasing_output";

bool IsHandleArgument(Value value) {
  return llvm::isa<BlockArgument>(value) && tf_type::IsResource(value.getType());
}

// Gives the function one more argument for each variable that it names.
void PromoteHandleOps(FuncOp function) {
  llvm::DenseMap<std::pair<mlir::Attribute, mlir::Attribute>, Value> arguments;
  for (Operation& op : llvm::make_early_inc_range(function.front())) {
    if (tf::OpType(&op) != "VarHandleOp" || op.getNumResults() != 1) continue;
    const mlir::Attribute name = op.getAttr("shared_name");
    Value& argument = arguments[{op.getAttr("container"), name}];
    if (!argument) {
      const unsigned index = function.getNumArguments();
      (void)function.insertArgument(index, op.getResult(0).getType(), {}, op.getLoc());
      if (name) function.setArgAttr(index, kResourceName, name);
      argument = function.getArgument(index);
    }
    op.getResult(0).replaceAllUsesWith(argument);
    op.erase();
  }
}

LogicalResult CheckPromotable(BlockArgument handle) {
  if (!tf_type::SubtypeOf(handle.getType())) {
    return mlir::emitError(handle.getLoc(), "the type of a resource must say what it holds");
  }
  for (mlir::OpOperand& use : handle.getUses()) {
    Operation* user = use.getOwner();
    if (!(IsRead(user) || IsAssignment(user)) || use.getOperandNumber() != 0 ||
        user->getBlock() != handle.getOwner()) {
      return tf::EmitNodeError(user) << "uses a variable other than by reading or assigning it "
                                        "in the function's own block";
    }
  }
  return mlir::success();
}

// Returns the number of the result that now gives the variable's last value.
unsigned ReturnLastValue(FuncOp function, Operation* assignment, mlir::Type type) {
  Operation* exit = function.front().getTerminator();
  const unsigned index = exit->getNumOperands();
  mlir::OpBuilder builder(exit);
  exit->insertOperands(index, AsType(builder, assignment->getOperand(1), type));
  (void)function.insertResult(index, type, {});
  assignment->erase();
  return index;
}

LogicalResult Promote(FuncOp function) {
  if (!function.getBody().hasOneBlock()) {
    return mlir::emitError(function.getLoc(), "@main must have exactly one block");
  }
  const unsigned given = function.getNumArguments();
  PromoteHandleOps(function);
  const auto handles =
      llvm::to_vector(llvm::make_filter_range(function.getArguments(), IsHandleArgument));
  for (const BlockArgument handle : handles) {
    if (mlir::failed(CheckPromotable(handle))) return mlir::failure();
  }

  const auto variables = ForwardAssignments(function.front(), IsHandleArgument);
  llvm::BitVector unneeded(function.getNumArguments());
  for (BlockArgument handle : handles) {
    const unsigned index = handle.getArgNumber();
    const Accesses accesses = variables.lookup(handle);
    handle.setType(tf_type::SubtypeOf(handle.getType()));
    for (Operation* read : accesses.first_reads) ReplaceOp(read, handle);
    unneeded[index] = index >= given && accesses.first_reads.empty();
    if (accesses.last_assignment == nullptr) continue;

    const unsigned result = ReturnLastValue(function, accesses.last_assignment, handle.getType());
    if (!unneeded[index]) {
      function.setArgAttr(index, kAliasingOutput,
                          mlir::Builder(function).getI64IntegerAttr(result));
    } else if (const mlir::Attribute name = function.getArgAttr(index, kResourceName)) {
      function.setResultAttr(result, kResourceName, name);
    }
  }

  function.setType(mlir::FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(), function.getResultTypes()));
  return function.eraseArguments(unneeded);
}

}  // namespace

std::unique_ptr<mlir::Pass> CreatePromoteResourcesToArgsPass() {
  return MakeModulePass(
      {"tf-promote-resources-to-args", "Make @main take and return the values of its variables"},
      [](mlir::ModuleOp module) {
        auto main = module.lookupSymbol<FuncOp>("main");
        return main ? Promote(main) : mlir::success();
      });
}

}  // namespace weir
