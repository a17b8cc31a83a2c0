// RUN: weir-opt -tf-tpu-partitioned-op-conversion -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @one_dimension_becomes_a_list
// CHECK: "tf.TPUPartitionedInputV2"(%arg0, %arg0) {{.*}}_XlaSharding = "s"{{.*}}partition_dims = [1, 2]
// CHECK: "tf.TPUPartitionedOutputV2"{{.*}}partition_dims = []
func.func @one_dimension_becomes_a_list(%a: tensor<4x2xf32>) -> tensor<4x4xf32> {
  "tf.TPUReplicateMetadata"() {num_replicas = 1, num_cores_per_replica = 2} : () -> ()
  %x = "tf.TPUPartitionedInput"(%a, %a) {_XlaSharding = "s", partition_dim = 1} : (tensor<4x2xf32>, tensor<4x2xf32>) -> tensor<4x4xf32>
  %y:2 = "tf.TPUPartitionedOutput"(%x) {partition_dim = -1} : (tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<4x4xf32>)
  return %y#1 : tensor<4x4xf32>
}

// -----

func.func @a_dimension_that_is_not_there(%a: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {num_replicas = 1, num_cores_per_replica = 2} : () -> ()
  // expected-error @+1 {{(rank = 0) along dimension 0.}}
  %x = "tf.TPUPartitionedInput"(%a, %a) {partition_dim = 0} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @no_rank(%a: tensor<*xf32>) {
  // expected-error @+1 {{cannot convert op with unranked or non-tensor input type}}
  %x = "tf.TPUPartitionedInput"(%a) {partition_dim = -1} : (tensor<*xf32>) -> tensor<*xf32>
  return
}
