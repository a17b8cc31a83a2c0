// Runs one node while compiling, by the op's own definition.

#ifndef WEIR_COMPILER_OPS_EVALUATION_H_
#define WEIR_COMPILER_OPS_EVALUATION_H_

#include <cstdint>
#include <limits>
#include <vector>

#include "compiler/ops/op_def.h"
#include "runtime/core/attributes.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"

namespace mlir {
class MLIRContext;
}  // namespace mlir

namespace weir::ops {

struct EvaluationLimits {
  // A lowering whose results, or whose multiplications and windows, would pass these is refused
  // with kResourceExhausted before it runs. A host kernel's results are judged once they are made.
  int64_t result_elements = std::numeric_limits<int64_t>::max();
  int64_t operations = std::numeric_limits<int64_t>::max();
};

// Whether the lowering serves the node by itself, with no TensorList coming in or going out.
bool LowersAlone(const OpDef& def, const Attributes& attributes);

// Uses the lowering and the reference engine if LowersAlone, and otherwise the host
// kernel, with no session's state. `attributes` are complete. `context` must have the stablehlo
// and func dialects loaded if another thread is using it.
Result<std::vector<Tensor>> EvaluateNode(mlir::MLIRContext* context, const OpDef& def,
                                         const Attributes& attributes, std::vector<Tensor> inputs,
                                         const EvaluationLimits& limits = {});

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_EVALUATION_H_
