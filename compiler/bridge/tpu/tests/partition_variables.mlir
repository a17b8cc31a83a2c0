// RUN: weir-opt -tf-tpu-resource-partition -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @each_part_by_itself
// CHECK-NEXT: %[[A:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[B:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: %[[X:.*]] = "tf.TPUPartitionedInputV2"(%[[A]], %[[B]])
// CHECK-NEXT: "tf.Host"(%[[A]])
// CHECK-NEXT: %[[Y:.*]] = "tf_device.cluster_func"(%[[X]])
// CHECK-NEXT: %[[P:.*]]:2 = "tf.TPUPartitionedOutputV2"(%[[Y]])
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[P]]#0)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %[[P]]#1)
func.func @each_part_by_itself(%v: tensor<!tf_type.resource<tensor<f32>>>, %w: tensor<!tf_type.resource<tensor<f32>>>) {
  %p = "tf.TPUPartitionedInputV2"(%v, %w) {_XlaSharding = "", partition_dims = []} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  %x = "tf.ReadVariableOp"(%p) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  "tf.Host"(%x) : (tensor<f32>) -> ()
  %y = "tf_device.cluster_func"(%x) {func = @step, use_spmd_for_xla_partitioning = true} : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%p, %y) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}

// CHECK-LABEL: @a_packed_variable
// CHECK-NEXT: "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: is_packed = true
// CHECK-COUNT-2: "tf.AssignVariableOp"(%arg0
func.func @a_packed_variable(%v: tensor<!tf_type.resource<tensor<f32>>>) {
  %p = "tf.TPUPartitionedInputV2"(%v) {_XlaSharding = "", is_packed = true, partition_dims = []} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  %x = "tf.ReadVariableOp"(%p) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %y = "tf_device.cluster_func"(%x) {func = @step, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%p, %y) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}
func.func private @step(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}

// -----

func.func @the_host_reads_a_tiled_variable(%v: tensor<!tf_type.resource<tensor<f32>>>) {
  // expected-error @+1 {{variable used in outside compiled code is only supported with REPLICATED sharding}}
  %p = "tf.TPUPartitionedInputV2"(%v, %v) {_XlaSharding = "\08\03\1A\01\02\22\02\00\01", partition_dims = []} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  %x = "tf.ReadVariableOp"(%p) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  "tf.Host"(%x) : (tensor<f32>) -> ()
  "tf_device.cluster_func"(%x) {func = @step, use_spmd_for_xla_partitioning = true} : (tensor<f32>) -> ()
  return
}
func.func private @step(%x: tensor<f32>) {
  return
}
