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
