// What can be known of a node's outputs from what is known of its inputs.

#ifndef WEIR_COMPILER_OPS_FACT_INFERENCE_H_
#define WEIR_COMPILER_OPS_FACT_INFERENCE_H_

#include <vector>

#include "compiler/ops/op_def.h"
#include "compiler/ops/tensor_facts.h"
#include "runtime/core/attributes.h"

namespace mlir {
class MLIRContext;
}  // namespace mlir

namespace weir::ops {

// Facts that hold whenever the node succeeds. They come from the op's shape function or, if it has
// none or the node is arithmetic on shapes, from its lowering.
//
// The lowering is run with a symbol for each unknown size, once for every way in which its
// questions about them could be answered. What all the runs that succeed agree on is a fact.
//
// Throws Failure only if `attributes`, which must be complete, do not fit the signature.
std::vector<TensorFacts> InferFacts(mlir::MLIRContext* context, const OpDef& def,
                                    const Attributes& attributes,
                                    const std::vector<TensorFacts>& inputs);

// Throws Failure if the lowering refuses the inputs whatever their unknown sizes are. It passes
// where that cannot be told, and leaves faults in the inputs' data to the run.
void RequireFittingShapes(mlir::MLIRContext* context, const OpDef& def,
                          const Attributes& attributes, std::vector<TensorFacts> inputs);

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_FACT_INFERENCE_H_
