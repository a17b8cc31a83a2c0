#include "compiler/transforms/decompose_stacks.h"

#include "compiler/transforms/containers/list_decomposition.h"
#include "compiler/transforms/pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateDecomposeStacksPass() {
  return MakeModulePass(
      {"tf-stack-ops-decomposition", "Replace each stack with a tensor and a count"},
      [](mlir::ModuleOp module) { return DecomposeContainers(module, "StackV2"); });
}

}  // namespace weir
