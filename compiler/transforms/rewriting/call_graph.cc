#include "compiler/transforms/rewriting/call_graph.h"

#include <algorithm>
#include <vector>

#include "compiler/transforms/rewriting/dependency_order.h"
#include "llvm/ADT/SetVector.h"

namespace weir {

using mlir::Operation;
using mlir::func::FuncOp;

llvm::SmallVector<FuncOp> CalleesOf(Operation* op, const mlir::SymbolTable& symbols) {
  llvm::SmallVector<FuncOp> callees;
  llvm::SmallVector<mlir::Attribute> pending = {op->getRawDictionaryAttrs()};
  if (op->getPropertiesStorageSize() != 0) pending.push_back(op->getPropertiesAsAttribute());

  // `Attribute::walk` would visit a function that is named twice only once.
  while (!pending.empty()) {
    const mlir::Attribute attribute = pending.pop_back_val();
    if (!attribute) continue;
    if (auto name = llvm::dyn_cast<mlir::SymbolRefAttr>(attribute)) {
      if (auto callee = symbols.lookup<FuncOp>(name.getRootReference())) callees.push_back(callee);
    } else {
      attribute.walkImmediateSubElements([&](mlir::Attribute part) { pending.push_back(part); },
                                         [](mlir::Type) {});
    }
  }
  return callees;
}

llvm::DenseMap<Operation*, int64_t> ExpandedSizes(mlir::ModuleOp module,
                                                  const mlir::SymbolTable& symbols,
                                                  llvm::function_ref<bool(Operation*)> expands) {
  const auto functions = llvm::to_vector(module.getOps<FuncOp>());
  llvm::DenseMap<Operation*, int> positions;
  for (FuncOp function : functions) positions.try_emplace(function, positions.size());

  Dependencies callees(functions.size());
  std::vector<int64_t> counts(functions.size());
  for (size_t i = 0; i < functions.size(); ++i) {
    functions[i]->walk([&](Operation* op) {
      ++counts[i];
      if (!expands(op)) return;
      for (FuncOp callee : CalleesOf(op, symbols)) callees[i].push_back(positions[callee]);
    });
  }

  llvm::DenseMap<Operation*, int64_t> sizes;
  for (const int i : DependencyOrder(callees)) {
    for (const int callee : callees[i]) {
      counts[i] = std::min(counts[i] + counts[callee], kMaxExpandedOps + 1);
    }
    sizes[functions[i]] = counts[i];
  }
  return sizes;
}

mlir::LogicalResult VisitLiveFunctions(mlir::ModuleOp module, mlir::SymbolTable& symbols,
                                       llvm::function_ref<mlir::LogicalResult(FuncOp)> visit) {
  llvm::SetVector<Operation*> live;
  const auto add_callees = [&](Operation* op) {
    for (FuncOp callee : CalleesOf(op, symbols)) live.insert(callee);
  };
  for (Operation& op : module) {
    auto function = llvm::dyn_cast<FuncOp>(op);
    if (!function) {
      op.walk(add_callees);
    } else if (!function.isPrivate()) {
      live.insert(function);
    }
  }

  // The list grows as it is read.
  for (size_t next = 0; next < live.size();) {
    auto function = llvm::cast<FuncOp>(live[next++]);
    if (mlir::failed(visit(function))) return mlir::failure();
    function.walk(add_callees);
  }

  for (FuncOp function : llvm::make_early_inc_range(module.getOps<FuncOp>())) {
    if (!live.contains(function)) symbols.erase(function);
  }
  return mlir::success();
}

}  // namespace weir
