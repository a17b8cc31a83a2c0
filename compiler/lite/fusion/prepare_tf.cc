#include "compiler/lite/fusion/prepare_tf.h"

#include "compiler/lite/fusion/fusions.h"
#include "compiler/lite/rewriting.h"

namespace weir::lite {
namespace {

void PrepareModule(mlir::ModuleOp module) {
  for (Operation* op : OpsIn(module)) {
    for (const auto fuse : {FuseActivation, FuseDilatedConvolution, FuseLstmLoop}) {
      const Result<Values> fused = Capture([&] { return fuse(op); });
      if (!fused.ok() || fused->empty()) continue;
      ReplaceResults(op, *fused);
      break;
    }
  }
  EraseUnusedOps(module);
  RetypeFunctions(module);
}

}  // namespace

std::unique_ptr<mlir::Pass> CreatePrepareTfPass() {
  return MakeLitePass({"tfl-prepare-tf", "Fuse activations, dilated convolutions and LSTM loops"},
                      PrepareModule);
}

}  // namespace weir::lite
