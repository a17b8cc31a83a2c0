#include "compiler/dialect/host/ops.h"

#include <cstddef>

#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"

// The generated definitions.
#include "compiler/dialect/host/dialect.cc.inc"
#define GET_TYPEDEF_CLASSES
#include "compiler/dialect/host/types.cc.inc"
#define GET_OP_CLASSES
#include "compiler/dialect/host/ops.cc.inc"

namespace weir::host {
namespace {

mlir::LogicalResult VerifyCall(mlir::Operation* op, mlir::SymbolTableCollection& symbols,
                               mlir::FlatSymbolRefAttr callee, size_t inputs, size_t outputs) {
  auto function = symbols.lookupNearestSymbolFrom<mlir::func::FuncOp>(op, callee);
  if (!function) return op->emitOpError() << "refers to " << callee << ", which is no function";
  if (function.getNumArguments() == inputs && function.getNumResults() == outputs) {
    return mlir::success();
  }
  return op->emitOpError() << "needs " << callee << " to have " << inputs << " arguments and "
                           << outputs << " results";
}

// For an op each of whose callees takes its inputs and gives its outputs.
template <typename Op>
mlir::LogicalResult VerifyCalls(Op op, mlir::SymbolTableCollection& symbols) {
  return mlir::success(llvm::all_of(Callees(op), [&](mlir::FlatSymbolRefAttr callee) {
    return mlir::succeeded(
        VerifyCall(op, symbols, callee, op.getInputs().size(), op.getOutputs().size()));
  }));
}

}  // namespace

void HostDialect::initialize() {
  addTypes<TensorType, ProgramType>();
  addOperations<
#define GET_OP_LIST
#include "compiler/dialect/host/ops.cc.inc"
      >();
}

llvm::SmallVector<mlir::FlatSymbolRefAttr> Callees(mlir::Operation* op) {
  if (auto call = llvm::dyn_cast<CallOp>(op)) return {call.getCalleeAttr()};
  if (auto loop = llvm::dyn_cast<WhileOp>(op)) return {loop.getConditionAttr(), loop.getBodyAttr()};
  if (auto branch = llvm::dyn_cast<IfOp>(op)) {
    return {branch.getThenBranchAttr(), branch.getElseBranchAttr()};
  }
  if (auto choice = llvm::dyn_cast<CaseOp>(op)) {
    return llvm::to_vector(choice.getBranches().getAsRange<mlir::FlatSymbolRefAttr>());
  }
  if (auto run = llvm::dyn_cast<RunOp>(op); run && run.getFallbackAttr()) {
    return {run.getFallbackAttr()};
  }
  return {};
}

mlir::LogicalResult CallOp::verifySymbolUses(mlir::SymbolTableCollection& symbols) {
  return VerifyCalls(*this, symbols);
}

mlir::LogicalResult IfOp::verifySymbolUses(mlir::SymbolTableCollection& symbols) {
  return VerifyCalls(*this, symbols);
}

mlir::LogicalResult CaseOp::verifySymbolUses(mlir::SymbolTableCollection& symbols) {
  return VerifyCalls(*this, symbols);
}

mlir::LogicalResult RunOp::verifySymbolUses(mlir::SymbolTableCollection& symbols) {
  auto compile = getProgram().getDefiningOp<CompileOp>();
  if (mlir::failed(VerifyCall(*this, symbols, compile.getClusterAttr(), getInputs().size(),
                              getOutputs().size()))) {
    return mlir::failure();
  }
  return VerifyCalls(*this, symbols);
}

mlir::LogicalResult WhileOp::verifySymbolUses(mlir::SymbolTableCollection& symbols) {
  const size_t count = getInputs().size();
  if (getOutputs().size() != count) return emitOpError() << "needs one result for each operand";
  if (mlir::failed(VerifyCall(*this, symbols, getConditionAttr(), count, 1))) {
    return mlir::failure();
  }
  return VerifyCall(*this, symbols, getBodyAttr(), count, count);
}

mlir::LogicalResult RunOp::verify() {
  auto compile = getProgram().getDefiningOp<CompileOp>();
  if (compile && llvm::equal(compile.getInputs(), getInputs())) return mlir::success();
  return emitOpError() << "needs a program compiled for its own arguments";
}

}  // namespace weir::host
