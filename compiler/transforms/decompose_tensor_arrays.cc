#include "compiler/transforms/decompose_tensor_arrays.h"

#include "compiler/transforms/containers/list_decomposition.h"
#include "compiler/transforms/pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateDecomposeTensorArraysPass() {
  return MakeModulePass(
      {"tf-tensor-array-ops-decomposition", "Replace each TensorArray with a tensor"},
      [](mlir::ModuleOp module) { return DecomposeContainers(module, "TensorArrayV3"); });
}

}  // namespace weir
