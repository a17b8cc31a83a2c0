#include "compiler/transforms/rewriting/inlining.h"

#include "compiler/transforms/rewriting/replace_value.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/CallInterfaces.h"

namespace weir {

using mlir::Operation;
using mlir::func::FuncOp;

FuncOp InlinableCallee(Operation* op, const mlir::SymbolTable& symbols) {
  auto call = llvm::dyn_cast<mlir::CallOpInterface>(op);
  if (!call) return {};
  auto name = llvm::dyn_cast<mlir::SymbolRefAttr>(call.getCallableForCallee());
  auto callee = name ? symbols.lookup<FuncOp>(name.getRootReference()) : FuncOp();
  return callee && callee.getBody().hasOneBlock() ? callee : FuncOp();
}

llvm::SmallVector<Operation*> Inline(Operation* call, FuncOp callee) {
  mlir::OpBuilder builder(call);

  // Stand-ins of the parameters' own types, so that each user can be given an argument in turn.
  mlir::Block parameters;
  mlir::IRMapping copies;
  for (const mlir::BlockArgument parameter : callee.getArguments()) {
    copies.map(parameter, parameters.addArgument(parameter.getType(), call->getLoc()));
  }

  llvm::SmallVector<Operation*> inlined;
  for (Operation& op : callee.front()) inlined.push_back(builder.clone(op, copies));

  builder.setInsertionPoint(inlined.front());
  for (auto [parameter, argument] : llvm::zip(parameters.getArguments(), call->getOperands())) {
    ReplaceValue(builder, parameter, argument);
  }

  Operation* terminator = inlined.pop_back_val();
  ReplaceOp(call, terminator->getOperands());
  terminator->erase();
  return inlined;
}

}  // namespace weir
