#include "compiler/lite/legalize/legalize_stablehlo.h"

#include "compiler/lite/from_stablehlo/translate.h"
#include "compiler/lite/rewriting.h"

namespace weir::lite {
namespace {

using mlir::func::FuncOp;

void LegalizeModule(mlir::ModuleOp module) {
  const mlir::OwningOpRef<mlir::ModuleOp> source = module.clone();
  for (FuncOp function : llvm::make_early_inc_range(module.getOps<FuncOp>())) {
    if (!function.isPublic()) {
      function.erase();
      continue;
    }
    function.eraseBody();
    auto end = mlir::OpBuilder::atBlockBegin(function.addEntryBlock())
                   .create<mlir::func::ReturnOp>(function.getLoc());
    Builder builder(end);
    end->setOperands(TranslateStablehlo(
        builder, source.get().lookupSymbol<FuncOp>(function.getName()), function.getArguments()));
  }
  EraseUnusedOps(module);
  RetypeFunctions(module);
}

}  // namespace

std::unique_ptr<mlir::Pass> CreateLegalizeStablehloPass() {
  return MakeLitePass({"tfl-legalize-hlo", "Replace StableHLO with TensorFlow Lite's builtins"},
                      LegalizeModule);
}

}  // namespace weir::lite
