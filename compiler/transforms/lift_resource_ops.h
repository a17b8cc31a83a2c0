// tf-resource-op-lifting: moves the reads of variables in a `tf_device.cluster` in front of it, and
// the writes behind it, through any calls and control flow inside.
//
//   "tf_device.cluster"() ({                       %x = "tf.ReadVariableOp"(%v)
//     %x = "tf.ReadVariableOp"(%v)                 %new = "tf_device.cluster"() ({
//     %y = "tf.Neg"(%x)                      =>      %y = "tf.Neg"(%x)
//     "tf.AssignVariableOp"(%v, %y)                  tf_device.return %y })
//     tf_device.return })                          "tf.AssignVariableOp"(%v, %new)
//
// Identities go, and every variable is taken to be initialised. A variable whose handle the cluster
// makes stays, and so does one that other ops use; tf-device-decompose-resource-ops rewrites those.
// As in TensorFlow, different handles are taken to be different variables.

#ifndef WEIR_COMPILER_TRANSFORMS_LIFT_RESOURCE_OPS_H_
#define WEIR_COMPILER_TRANSFORMS_LIFT_RESOURCE_OPS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir {

std::unique_ptr<mlir::Pass> CreateLiftResourceOpsPass();

}  // namespace weir

#endif  // WEIR_COMPILER_TRANSFORMS_LIFT_RESOURCE_OPS_H_
