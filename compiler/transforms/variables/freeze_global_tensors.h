// tf-saved-model-freeze-global-tensors: turns immutable global tensors into constants.
//
//   func @f(%v {bound_input = @v}) {             func @f() {
//     %0 = tf.ReadVariableOp(%v)         =>        %v = tf.Const
//                                                  %0 = tf.Identity(%v)
//
// The value goes wherever the handle went, through calls, loops and Switch nodes, so nothing needs
// inlining first. A mutable global tensor is an error, unless `allow-mutable-tensors` is set.

#ifndef WEIR_COMPILER_TRANSFORMS_VARIABLES_FREEZE_GLOBAL_TENSORS_H_
#define WEIR_COMPILER_TRANSFORMS_VARIABLES_FREEZE_GLOBAL_TENSORS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateFreezeGlobalTensorsPass(bool allow_mutable_tensors = false);

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_VARIABLES_FREEZE_GLOBAL_TENSORS_H_
