#include "compiler/transforms/duplicate_shared_functions.h"

#include <cstdint>
#include <utility>

#include "compiler/transforms/pass.h"
#include "compiler/transforms/rewriting/call_graph.h"
#include "compiler/transforms/rewriting/function_factory.h"
#include "llvm/ADT/DenseSet.h"
#include "mlir/IR/AttrTypeSubElements.h"

namespace weir {
namespace {

using mlir::Attribute;
using mlir::LogicalResult;
using mlir::Operation;
using mlir::func::FuncOp;

LogicalResult CheckFinite(mlir::ModuleOp module, const mlir::SymbolTable& symbols) {
  const auto sizes = ExpandedSizes(module, symbols, [](Operation*) { return true; });
  for (FuncOp function : module.getOps<FuncOp>()) {
    const auto size = sizes.find(function);
    if (size == sizes.end()) {
      return mlir::emitError(
                 function.getLoc(),
                 "A recursive call graph cannot be transformed to one use for all functions: @")
             << function.getName() << " leads to recursion";
    }
    if (size->second > kMaxExpandedOps) {
      return mlir::emitError(function.getLoc(), "copying the callees of @")
             << function.getName() << " would make more than " << kMaxExpandedOps << " ops";
    }
  }
  return mlir::success();
}

class Duplicator {
 public:
  explicit Duplicator(FunctionFactory& functions) : functions_(functions) {}

  // `attribute`, with each function that has been mentioned before replaced by a new copy.
  // NOLINTNEXTLINE(misc-no-recursion): only as deep as one attribute.
  Attribute Unshare(Attribute attribute) {
    if (auto name = llvm::dyn_cast<mlir::FlatSymbolRefAttr>(attribute)) return Claim(name);

    llvm::SmallVector<Attribute> parts;
    llvm::SmallVector<mlir::Type> types;
    attribute.walkImmediateSubElements([&](Attribute part) { parts.push_back(part); },
                                       [&](mlir::Type type) { types.push_back(type); });
    bool changed = false;
    for (Attribute& part : parts) {
      const Attribute unshared = Unshare(part);
      changed |= std::exchange(part, unshared) != unshared;
    }
    return changed ? attribute.replaceImmediateSubElements(parts, types) : attribute;
  }

 private:
  Attribute Claim(mlir::FlatSymbolRefAttr name) {
    auto function = functions_.symbols().lookup<FuncOp>(name.getAttr());
    if (!function || function.isExternal() || claimed_.insert(function).second) return name;

    FuncOp copy = function.clone();
    copy->removeAttr("tf_saved_model.exported_names");
    functions_.Add(copy, name.getValue());
    claimed_.insert(copy);
    return mlir::FlatSymbolRefAttr::get(copy);
  }

  FunctionFactory& functions_;
  llvm::DenseSet<Operation*> claimed_;
};

LogicalResult Run(mlir::ModuleOp module) {
  FunctionFactory functions(module);
  if (mlir::failed(CheckFinite(module, functions.symbols()))) return mlir::failure();

  // Copies go at the end of the module, so this loop comes to them too.
  Duplicator duplicator(functions);
  for (FuncOp function : module.getOps<FuncOp>()) {
    function.getBody().walk([&](Operation* op) {
      op->setAttrs(llvm::cast<mlir::DictionaryAttr>(duplicator.Unshare(op->getAttrDictionary())));
    });
  }
  return mlir::success();
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateDuplicateSharedFunctionsPass() {
  return MakeModulePass(
      {"tf-guarantee-all-funcs-one-use", "Give each mention of a function its own copy"}, Run);
}

}  // namespace weir
