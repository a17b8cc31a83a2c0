// RUN: weir-opt -tf-tpu-sharding-identification -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @through_elementwise_ops_and_calls
// CHECK-NEXT: input_sharding_configuration = ["{devices=[2,1]0,1}", ""]
// CHECK-SAME: output_sharding_configuration = ["{devices=[1,2]1,0}", ""]
// CHECK: @step(%arg0: tensor<4x4xf32> {mhlo.sharding = "{devices=[2,1]0,1}"}
func.func @through_elementwise_ops_and_calls(%x: tensor<4x4xf32>) {
  %r:2 = "tf_device.cluster_func"(%x, %x) {func = @step, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<4x4xf32>, tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<4x4xf32>)
  return
}
func.func private @step(%x: tensor<4x4xf32>, %y: tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  %a = "tf.Identity"(%x) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  %b = func.call @inner(%a) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  %c = "tf.MatMul"(%b, %y) : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  %d = "tf.XlaSharding"(%c) {sharding = "", _XlaSharding = "{devices=[1,2]1,0}"} : (tensor<4x4xf32>) -> tensor<4x4xf32>
  %e = "tf.Mul"(%d, %d) : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  return %e, %c : tensor<4x4xf32>, tensor<4x4xf32>
}
func.func private @inner(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %a = "tf.XlaSharding"(%x) {sharding = "", _XlaSharding = "{devices=[2,1]0,1}"} : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return %a : tensor<4x4xf32>
}

// -----

// CHECK-LABEL: @through_casts
// CHECK-NEXT: input_sharding_configuration = ["{devices=[2,1]0,1}"]
// CHECK-SAME: output_sharding_configuration = [""]
func.func @through_casts(%x: tensor<4x4xf32>) {
  %r = "tf_device.cluster_func"(%x) {func = @step, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}
func.func private @step(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %a = "tf.Cast"(%x) : (tensor<4x4xf32>) -> tensor<4x4xbf16>
  %b = "tf.XlaSharding"(%a) {sharding = "", _XlaSharding = "{devices=[2,1]0,1}"} : (tensor<4x4xbf16>) -> tensor<4x4xbf16>
  %c = "tf.Cast"(%b) : (tensor<4x4xbf16>) -> tensor<4x4xf32>
  return %c : tensor<4x4xf32>
}

// -----

// CHECK-LABEL: @partitioned_ops_come_first_and_aliases_follow
// CHECK: input_sharding_configuration = ["{replicated}"]
// CHECK-SAME: output_sharding_configuration = ["{replicated}"]
func.func @partitioned_ops_come_first_and_aliases_follow(%v: tensor<!tf_type.resource<tensor<f32>>>) {
  %p = "tf.TPUPartitionedInputV2"(%v, %v) {_XlaSharding = "{replicated}", partition_dims = []} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  %x = "tf.ReadVariableOp"(%p) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %r = "tf_device.cluster_func"(%x) {func = @step, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<f32>) -> tensor<f32>
  return
}
func.func private @step(%x: tensor<f32> {tf.aliasing_output = 0}) -> tensor<f32> {
  %y = "tf.Op"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

// CHECK-LABEL: @an_op_on_one_core
// CHECK-NEXT: output_sharding_configuration = ["\08\01\1A\01\01\22\01\01"], use_spmd_for_xla_partitioning = false
// CHECK-NEXT: output_sharding_configuration = ["\08\01\1A\01\01\22\01\00"], use_spmd_for_xla_partitioning = false
func.func @an_op_on_one_core() {
  %a = "tf_device.cluster_func"() {func = @step, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = false} : () -> tensor<f32>
  %b = "tf_device.cluster_func"() {func = @step, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : () -> tensor<f32>
  return
}
func.func private @step() -> tensor<f32> {
  %y = "tf.Op"() {device = "/device:TPU_REPLICATED_CORE:1"} : () -> tensor<f32>
  return %y : tensor<f32>
}

// -----

// CHECK-LABEL: @too_many_dimensions_end_spmd
// CHECK-NEXT: use_spmd_for_xla_partitioning = false
func.func @too_many_dimensions_end_spmd(%x: tensor<f32>) {
  "tf_device.cluster_func"(%x) {func = @step, num_cores_per_replica = 2, use_spmd_for_xla_partitioning = true} : (tensor<f32>) -> ()
  return
}
func.func private @step(%x: tensor<f32>) {
  %y = "tf.XlaSharding"(%x) {sharding = "", _XlaSharding = "{devices=[2]0,1}"} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @no_cores() {
  // expected-error @+1 {{requires attribute 'num_cores_per_replica'}}
  "tf_device.cluster_func"() {func = @step} : () -> ()
  return
}
func.func private @step() {
  return
}
