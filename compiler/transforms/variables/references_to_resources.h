// tf-references-to-resources: turns TensorFlow 1's reference variables into resource variables.
//
//   %v = tf.VariableV2                   %v = tf.VarHandleOp
//   %a = tf.AssignAdd(%v, %x)     =>     tf.AssignAddVariableOp(%v, %x)
//   %y = tf.Neg(%a)                      %a = tf.Identity(%v)
//                                        %y = tf.Neg(tf.ReadVariableOp(%a))
//
// A variable is read when the op that uses its value runs. That holds through an Identity too,
// whose result in TensorFlow shares the variable's memory. Other references, such as the handles of
// old tables, become plain values, so that no reference type is left.

#ifndef WEIR_COMPILER_TRANSFORMS_VARIABLES_REFERENCES_TO_RESOURCES_H_
#define WEIR_COMPILER_TRANSFORMS_VARIABLES_REFERENCES_TO_RESOURCES_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateReferencesToResourcesPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_VARIABLES_REFERENCES_TO_RESOURCES_H_
