// tf-shape-inference: gives every tensor the most precise type that analysis/module_facts.h finds.
//
//   "tf.Relu"(%x) : (tensor<?x3xf32>) -> tensor<*xf32>   ->   ... -> tensor<?x3xf32>
//
// A small integer tensor whose elements are all known, such as the last size of `%x`, becomes a
// constant. The arguments of public functions keep their types.

#ifndef WEIR_COMPILER_TRANSFORMS_INFER_SHAPES_H_
#define WEIR_COMPILER_TRANSFORMS_INFER_SHAPES_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateInferShapesPass();

// The pass under that flag, which like TensorFlow's also turns `2 * x` into `x * 2`.
std::unique_ptr<mlir::Pass> CreateInferShapesAndCommutePass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_INFER_SHAPES_H_
