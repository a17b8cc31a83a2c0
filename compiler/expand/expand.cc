#include "compiler/expand/expand.h"

#include "compiler/expand/steps.h"
#include "compiler/support/symbolic_type.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::expand {
namespace {

using mlir::Operation;
using mlir::func::FuncOp;

bool AnyOp(Operation* root, llvm::function_ref<bool(Operation*)> predicate) {
  const auto visit = [&](Operation* op) {
    return predicate(op) ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
  };
  return root->walk(visit).wasInterrupted();
}

bool IsRealTensor(mlir::Type type) {
  auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && tensor.getElementType().isIntOrFloat();
}

bool IsQuantizedTensor(mlir::Type type) {
  return mlir::getElementTypeOrSelf(type).getDialect().getNamespace() == "quant";
}

bool IsOutsideSubset(Operation* op) {
  return !llvm::all_of(op->getResultTypes(), IsRealTensor) || NeedsInlining(op) ||
         NeedsRefining(op) || IsForeignCall(op) || NeedsDecomposing(op);
}

bool IsForeign(Operation* op) {
  return IsForeignCall(op) || llvm::any_of(op->getResultTypes(), IsQuantizedTensor) ||
         llvm::any_of(op->getOperandTypes(), IsQuantizedTensor);
}

bool HasOpenShape(mlir::Type type) {
  return llvm::isa<mlir::RankedTensorType>(type) && !SymbolicShape(type);
}

FuncOp AsFunction(Operation* op) {
  auto function = llvm::dyn_cast<FuncOp>(op);
  Require(function && function.getBody().hasOneBlock(), "expected a function of one block");
  return function;
}

void BindArgumentShapes(FuncOp function, std::span<const Tensor> arguments) {
  Require(arguments.size() == function.getNumArguments(), "expected ", function.getNumArguments(),
          " arguments, not ", arguments.size());
  for (mlir::BlockArgument argument : function.getArguments()) {
    if (HasOpenShape(argument.getType())) {
      const auto type = llvm::cast<mlir::RankedTensorType>(argument.getType());
      const Dims& shape = arguments[argument.getArgNumber()].shape();
      Require(mlir::succeeded(mlir::verifyCompatibleShape(type.getShape(), shape)), "argument ",
              argument.getArgNumber(), " cannot have the shape ", shape);
      argument.setType(mlir::RankedTensorType::get(shape, type.getElementType()));
    }
  }
}

}  // namespace

Status ExpandForCodegen(Operation* function) {
  return Capture([&] {
    FuncOp entry = AsFunction(function);
    if (llvm::all_of(entry.getArgumentTypes(), IsRealTensor) && !AnyOp(entry, IsOutsideSubset)) {
      return;
    }
    InlineCalls(entry);
    FlattenTuples(entry);
    // The steps below build new ops, for which they must know the shapes.
    RefineShapes(entry);
    LowerQuantizedTypes(entry);
    ReplaceCustomCalls(entry);
    DecomposeOps(entry);
    // Last, because decompositions are written with complex numbers.
    SplitComplexNumbers(entry);
  });
}

Status PrepareForeignProgram(Operation* function, std::span<const Tensor> arguments) {
  return Capture([&] {
    FuncOp entry = AsFunction(function);
    Operation* module = function->getParentOp() != nullptr ? function->getParentOp() : function;
    if (llvm::none_of(entry.getArgumentTypes(), HasOpenShape) && !AnyOp(module, IsForeign)) {
      return;
    }
    InlineCalls(entry);
    BindArgumentShapes(entry, arguments);
    FlattenTuples(entry);
    RefineShapes(entry);
    LowerQuantizedTypes(entry);
    ReplaceCustomCalls(entry);
  });
}

}  // namespace weir::expand
