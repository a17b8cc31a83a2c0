// RUN: weir-opt -tf-tpu-reorder-replicate-partitioned-inputs -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @parts_are_gathered_first
// CHECK-NEXT: %[[FIRST:.*]] = "tf.TPUReplicatedInput"(%arg0, %arg2)
// CHECK-NEXT: %[[SECOND:.*]] = "tf.TPUReplicatedInput"(%arg1, %arg3)
// CHECK-NEXT: "tf.TPUPartitionedInputV2"(%[[FIRST]], %[[SECOND]])
func.func @parts_are_gathered_first(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>, %d: tensor<f32>) -> tensor<f32> {
  %x = "tf.TPUPartitionedInputV2"(%a, %b) {_XlaSharding = "", partition_dims = []} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %y = "tf.TPUPartitionedInputV2"(%c, %d) {_XlaSharding = "", partition_dims = []} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %r = "tf.TPUReplicatedInput"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: @a_packed_input_stays_packed
// CHECK-COUNT-2: "tf.TPUReplicatedInput"(%arg0) <{is_packed = true}>
// CHECK-NEXT: "tf.TPUPartitionedInputV2"(%0, %1) {{.*}}is_packed = false
func.func @a_packed_input_stays_packed(%v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>> {
  "tf.TPUReplicateMetadata"() {num_replicas = 2, num_cores_per_replica = 2} : () -> ()
  %x = "tf.TPUPartitionedInputV2"(%v) {is_packed = true, partition_dims = []} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  %r = "tf.TPUReplicatedInput"(%x, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  return %r : tensor<!tf_type.resource<tensor<f32>>>
}

// -----

func.func @packed_without_metadata(%a: tensor<f32>) {
  // expected-error @+1 {{num cores per replica unavailable, metadata missing?}}
  %x = "tf.TPUPartitionedInputV2"(%a) {is_packed = true, partition_dims = []} : (tensor<f32>) -> tensor<f32>
  %r = "tf.TPUReplicatedInput"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @only_some_are_partitioned(%a: tensor<f32>) {
  %x = "tf.TPUPartitionedInputV2"(%a, %a) {partition_dims = []} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{expects all inputs from 'tf.TPUPartitionedInputV2' ops}}
  %r = "tf.TPUReplicatedInput"(%x, %a) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @shardings_differ(%a: tensor<f32>) {
  %x = "tf.TPUPartitionedInputV2"(%a, %a) {_XlaSharding = "a", partition_dims = []} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %y = "tf.TPUPartitionedInputV2"(%a, %a) {_XlaSharding = "b", partition_dims = []} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{to have identical XLA sharding}}
  %r = "tf.TPUReplicatedInput"(%x, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}
