// tf-saved-model-fold-initial-assignments: moves constants that an initialiser assigns into the
// global tensors themselves, so that those can be frozen.
//
//   global_tensor @v = 0.0                          global_tensor @v = 2.0
//   func @init_op(%v {bound_input = @v}) {    =>    func @init_op(%v {bound_input = @v}) {
//     tf.AssignVariableOp(%v, tf.Const 2.0)
//
// TensorFlow 1 models often run their variables' initialisers as their init op. The assignment must
// be certain to run, and be all that initialisers do with the variable.

#ifndef WEIR_COMPILER_TRANSFORMS_VARIABLES_FOLD_INITIAL_ASSIGNMENTS_H_
#define WEIR_COMPILER_TRANSFORMS_VARIABLES_FOLD_INITIAL_ASSIGNMENTS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateFoldInitialAssignmentsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_VARIABLES_FOLD_INITIAL_ASSIGNMENTS_H_
