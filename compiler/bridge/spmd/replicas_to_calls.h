// Turns what the TPU bridge has outlined into calls that a session can run on logical devices.
//
//   tf_device.replicate([%a, %b] as %v) {n = 2} {       %0 = tf.ReadVariableOp(%a)
//     %0 = tf.ReadVariableOp(%v)                        %1 = tf.ReadVariableOp(%b)
//     %1 = tf_device.cluster_func(%0) {func = @f}  =>   %2:2 = tf._ReplicatedCall(%0, %1)
//     tf.AssignVariableOp(%v, %1)                       tf.AssignVariableOp(%a, %2#0)
//   }                                                   tf.AssignVariableOp(%b, %2#1)
//
// The function becomes public, so that it is clustered like an entry point. Host ops may stay in
// it.

#ifndef WEIR_COMPILER_BRIDGE_SPMD_REPLICAS_TO_CALLS_H_
#define WEIR_COMPILER_BRIDGE_SPMD_REPLICAS_TO_CALLS_H_

#include <memory>

#include "mlir/Pass/Pass.h"

namespace weir::spmd {

std::unique_ptr<mlir::Pass> CreateReplicasToCallsPass();

}  // namespace weir::spmd

#endif  // WEIR_COMPILER_BRIDGE_SPMD_REPLICAS_TO_CALLS_H_
