// RUN: weir-opt -tf-annotate-parameter-replication -split-input-file -verify-diagnostics %s | FileCheck %s

func.func @mirrored_and_outer_values(%a: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>, %w: tensor<!tf_type.resource<tensor<f32>>>) {
  tf_device.replicate([%a, %a] as %own: tensor<f32>, [%v, %w] as %mirrored: tensor<!tf_type.resource<tensor<f32>>>) {n = 2 : i32, _mirrored_variable_indices = [1]} {
    %x = "tf.ReadVariableOp"(%mirrored) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %y = "tf.Identity"(%a) : (tensor<f32>) -> tensor<f32>
    "tf_device.cluster_func"(%own, %x, %y) {func = @step} : (tensor<f32>, tensor<f32>, tensor<f32>) -> ()
    tf_device.return
  }
  return
}
// CHECK: private @step(%arg0: tensor<f32>, %arg1: tensor<f32> {mhlo.is_same_data_across_replicas = true}, %arg2: tensor<f32> {mhlo.is_same_data_across_replicas = true})
func.func private @step(%own: tensor<f32>, %mirrored: tensor<f32>, %outer: tensor<f32>) {
  return
}
