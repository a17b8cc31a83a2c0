// RUN: weir-opt -tf-tpu-resource-read-for-write -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @only_a_variable_written_once_and_not_read
// CHECK-NEXT: %[[READ:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[ADDED:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: "tf_device.cluster_func"(%[[READ]], %[[ADDED]])
// CHECK: @step(%{{.*}}: tensor<f32>, %{{.*}}: tensor<f32>) ->
func.func @only_a_variable_written_once_and_not_read(%read: tensor<!tf_type.resource<tensor<f32>>>, %once: tensor<!tf_type.resource<tensor<f32>>>, %twice: tensor<!tf_type.resource<tensor<f32>>>) {
  %x = "tf.ReadVariableOp"(%read) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %r:4 = "tf_device.cluster_func"(%x) {func = @step} : (tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>)
  "tf.AssignVariableOp"(%read, %r#0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%once, %r#1) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%twice, %r#2) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%twice, %r#3) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
func.func private @step(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  return %x, %x, %x, %x : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}
