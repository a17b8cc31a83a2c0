#include "compiler/dialect/tf/ops.h"

#include "compiler/dialect/tf_type/types.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"

#define GET_OP_CLASSES
#include "compiler/dialect/tf/ops.cc.inc"

namespace weir::tf {
namespace {

using mlir::failed;
using mlir::failure;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::success;
using mlir::SymbolTableCollection;
using mlir::Type;
using mlir::TypeRange;
using Effects = llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance>;

// A loop may change the shapes of its variables, so they are not compared.
enum class Shapes { kMustAgree, kMayDiffer };

LogicalResult VerifyTypes(Operation* op, const llvm::Twine& what, TypeRange actual,
                          TypeRange expected, Shapes shapes = Shapes::kMustAgree) {
  if (actual.size() != expected.size()) {
    return op->emitOpError("expects ")
           << expected.size() << ' ' << what << ", but there are " << actual.size();
  }
  const auto comparable = [&](Type type) -> Type {
    if (shapes == Shapes::kMustAgree) return type;
    return mlir::UnrankedTensorType::get(mlir::getElementTypeOrSelf(type));
  };
  for (auto [i, have, want] : llvm::enumerate(actual, expected)) {
    if (!llvm::isa<mlir::TensorType>(have) ||
        !tf_type::AreCompatible(comparable(have), comparable(want))) {
      return op->emitOpError("type ")
             << have << " at index " << i << " of the " << what << " is incompatible with " << want;
    }
  }
  return success();
}

mlir::FunctionType TypeOfCallee(Operation* op, mlir::FlatSymbolRefAttr name,
                                SymbolTableCollection& symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<mlir::func::FuncOp>(op, name);
  if (callee) return callee.getFunctionType();
  op->emitOpError("refers to an undefined function: ") << name;
  return {};
}

// Checks that `op` can give `inputs` to the function and return its results.
LogicalResult VerifyCallee(Operation* op, mlir::FlatSymbolRefAttr name, TypeRange inputs,
                           SymbolTableCollection& symbols, Shapes shapes = Shapes::kMustAgree) {
  const mlir::FunctionType type = TypeOfCallee(op, name, symbols);
  return failure(!type ||
                 failed(VerifyTypes(op, "arguments of @" + name.getValue(), type.getInputs(),
                                    inputs, shapes)) ||
                 failed(VerifyTypes(op, "results of @" + name.getValue(), type.getResults(),
                                    op->getResultTypes(), shapes)));
}

LogicalResult VerifyBranchRegions(Operation* op) {
  for (mlir::Region& branch : op->getRegions()) {
    if (failed(VerifyTypes(op, "results of branch #" + llvm::Twine(branch.getRegionNumber()),
                           branch.front().back().getOperandTypes(), op->getResultTypes()))) {
      return failure();
    }
  }
  return success();
}

void AddUnknownEffectsUnless(bool stateless, Effects& effects) {
  if (stateless) return;
  effects.emplace_back(mlir::MemoryEffects::Read::get());
  effects.emplace_back(mlir::MemoryEffects::Write::get());
}

}  // namespace

mlir::OpFoldResult ConstOp::fold(FoldAdaptor /*adaptor*/) { return getValue(); }

LogicalResult ConstOp::verify() {
  if (tf_type::AreCompatible(getValue().getType(), getType())) return success();
  return emitOpError("has a value of type ")
         << getValue().getType() << ", which is incompatible with " << getType();
}

LogicalResult IfOp::verifySymbolUses(SymbolTableCollection& symbols) {
  return failure(failed(VerifyCallee(*this, getThenBranchAttr(), getInput().getTypes(), symbols)) ||
                 failed(VerifyCallee(*this, getElseBranchAttr(), getInput().getTypes(), symbols)));
}

LogicalResult CaseOp::verifySymbolUses(SymbolTableCollection& symbols) {
  for (auto branch : getBranches().getAsRange<mlir::FlatSymbolRefAttr>()) {
    if (failed(VerifyCallee(*this, branch, getInput().getTypes(), symbols))) {
      return failure();
    }
  }
  return success();
}

LogicalResult WhileOp::verifySymbolUses(SymbolTableCollection& symbols) {
  const mlir::FunctionType cond = TypeOfCallee(*this, getCondAttr(), symbols);
  if (!cond) return failure();
  if (cond.getNumResults() != 1) {
    return emitOpError("requires cond function to have exactly one result");
  }
  return failure(failed(VerifyTypes(*this, "results", getResultTypes(), getInput().getTypes(),
                                    Shapes::kMayDiffer)) ||
                 failed(VerifyTypes(*this, "arguments of @" + getCond(), cond.getInputs(),
                                    getInput().getTypes(), Shapes::kMayDiffer)) ||
                 failed(VerifyCallee(*this, getBodyAttr(), getInput().getTypes(), symbols,
                                     Shapes::kMayDiffer)));
}

void IfOp::getEffects(Effects& effects) { AddUnknownEffectsUnless(getIsStateless(), effects); }

void CaseOp::getEffects(Effects& effects) { AddUnknownEffectsUnless(getIsStateless(), effects); }

void WhileOp::getEffects(Effects& effects) { AddUnknownEffectsUnless(getIsStateless(), effects); }

LogicalResult PartitionedCallOp::verifySymbolUses(SymbolTableCollection& symbols) {
  return VerifyCallee(*this, getFAttr(), getArgs().getTypes(), symbols);
}

LogicalResult StatefulPartitionedCallOp::verifySymbolUses(SymbolTableCollection& symbols) {
  return VerifyCallee(*this, getFAttr(), getArgs().getTypes(), symbols);
}

LogicalResult LegacyCallOp::verifySymbolUses(SymbolTableCollection& symbols) {
  return VerifyCallee(*this, getFAttr(), getArgs().getTypes(), symbols);
}

LogicalResult IfRegionOp::verifyRegions() { return VerifyBranchRegions(*this); }

LogicalResult CaseRegionOp::verifyRegions() {
  if (getBranches().empty()) return emitOpError("expects at least one branch");
  return VerifyBranchRegions(*this);
}

LogicalResult WhileRegionOp::verifyRegions() {
  mlir::Block& cond = getCond().front();
  mlir::Block& body = getBody().front();
  const mlir::OperandRange verdict = cond.back().getOperands();
  const Type predicate = mlir::RankedTensorType::get({}, mlir::IntegerType::get(getContext(), 1));
  if (verdict.empty() || verdict.front().getType() != predicate) {
    return emitOpError("condition should yield a tensor<i1>");
  }
  if (verdict.size() > 1 && !llvm::equal(verdict.drop_front(), cond.getArguments())) {
    return emitOpError("condition can only forward its own arguments");
  }

  const auto differs = [&](llvm::StringRef what, TypeRange types) {
    return failed(VerifyTypes(*this, what, types, getInput().getTypes(), Shapes::kMayDiffer));
  };
  return failure(differs("results", getResultTypes()) ||
                 differs("condition arguments", cond.getArgumentTypes()) ||
                 differs("body arguments", body.getArgumentTypes()) ||
                 differs("body results", body.back().getOperandTypes()));
}

}  // namespace weir::tf
