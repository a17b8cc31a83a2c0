// RUN: weir-opt -tf-device-decompose-resource-ops-in-cluster -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @only_what_clusters_run
// CHECK-NEXT: "tf.AssignAddVariableOp"
// CHECK: "tf.AddV2"
// CHECK: @callee(%
// CHECK: "tf.Sub"
func.func @only_what_clusters_run(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) {
  "tf.AssignAddVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  "tf_device.cluster"() ({
    "tf.AssignAddVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    func.call @callee(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    tf_device.return
  }) : () -> ()
  return
}
func.func private @callee(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) {
  "tf.AssignSubVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}

// -----

!variable = tensor<!tf_type.resource<tensor<4xf32>>>

// CHECK-LABEL: @optimizers_leave_only_reads_and_assignments
// CHECK-NOT: ResourceApply
// CHECK-COUNT-13: "tf.AssignVariableOp"
// CHECK-NEXT: tf_device.return
func.func @optimizers_leave_only_reads_and_assignments(%a: !variable, %b: !variable, %c: !variable, %g: tensor<4xf32>,
    %s: tensor<f32>, %t: tensor<f32>, %u: tensor<f32>, %w: tensor<f32>) {
  "tf_device.cluster"() ({
    "tf.ResourceApplyMomentum"(%a, %b, %s, %g, %t) {use_nesterov = true}
        : (!variable, !variable, tensor<f32>, tensor<4xf32>, tensor<f32>) -> ()
    "tf.ResourceApplyKerasMomentum"(%a, %b, %s, %g, %t) {use_nesterov = true}
        : (!variable, !variable, tensor<f32>, tensor<4xf32>, tensor<f32>) -> ()
    "tf.ResourceApplyAdagradV2"(%a, %b, %s, %t, %g)
        : (!variable, !variable, tensor<f32>, tensor<f32>, tensor<4xf32>) -> ()
    "tf.ResourceApplyRMSProp"(%a, %b, %c, %s, %t, %u, %w, %g)
        : (!variable, !variable, !variable, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<4xf32>) -> ()
    "tf.ResourceApplyAdam"(%a, %b, %c, %s, %t, %u, %w, %s, %u, %g)
        : (!variable, !variable, !variable, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<4xf32>) -> ()
    "tf.ResourceApplyGradientDescent"(%a, %s, %g)
        : (!variable, tensor<f32>, tensor<4xf32>) -> ()
    tf_device.return
  }) : () -> ()
  return
}
