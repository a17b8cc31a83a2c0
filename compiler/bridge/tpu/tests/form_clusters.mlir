// RUN: weir-opt -tf-tpu-cluster-formation -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @users_move_behind_and_sources_stay
// CHECK-NEXT: %[[HOST:.*]] = "tf.Abs"(%arg0)
// CHECK-NEXT: %[[R:.*]]:2 = "tf_device.cluster"
// CHECK-NEXT: "tf.Neg"(%arg0) :
// CHECK-NEXT: "tf.Exp"(%[[HOST]]) {device = "/device:TPU_REPLICATED_CORE:0"}
// CHECK: {_replication_info = "c", _xla_compile_device_type = "TPU", topology = "t"}
// CHECK-NEXT: "tf.Sin"(%[[R]]#0)
func.func @users_move_behind_and_sources_stay(%a: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %x = "tf.Neg"(%a) {_replication_info = "c", _xla_compile_device_type = "TPU", device = "/CPU:0"} : (tensor<f32>) -> tensor<f32>
  %after = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  %before = "tf.Abs"(%a) : (tensor<f32>) -> tensor<f32>
  "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU", num_replicas = 1, topology = "t", name = "n"} : () -> ()
  %y = "tf.Exp"(%before) {_replication_info = "c", _xla_compile_device_type = "TPU", device = "/device:TPU_REPLICATED_CORE:0"} : (tensor<f32>) -> tensor<f32>
  return %after, %y : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @a_read_of_what_the_cluster_writes_moves_behind
// CHECK-NEXT: "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: "tf_device.cluster"
// CHECK: "tf.ReadVariableOp"(%arg0)
func.func @a_read_of_what_the_cluster_writes_moves_behind(%v: tensor<!tf_type.resource<tensor<f32>>>, %w: tensor<!tf_type.resource<tensor<f32>>>, %a: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU", num_replicas = 1} : () -> ()
  "tf.AssignVariableOp"(%v, %a) {_replication_info = "c", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %x = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %y = "tf.ReadVariableOp"(%w) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %z = "tf.Neg"(%a) {_replication_info = "c", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  return
}

// CHECK-LABEL: @packed_inputs_come_last
// CHECK-NEXT: %[[R:.*]]:2 = tf_device.replicate([%arg0, %arg1] as %{{.*}}, %arg2 as %{{.*}}) {_mirrored_variable_indices = [1], n = 2 : i32}
// CHECK: return %[[R]]#1, %[[R]]#0
func.func @packed_inputs_come_last(%a: tensor<f32>, %b: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<f32>, tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU", num_replicas = 2} : () -> ()
  %p = "tf.TPUReplicatedInput"(%v) {is_packed = true, is_mirrored_variable = true} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
  %x = "tf.TPUReplicatedInput"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %y = "tf.Op"(%p, %x) {_replication_info = "c", _xla_compile_device_type = "TPU"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> tensor<f32>
  %r:2 = "tf.TPUReplicatedOutput"(%y) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %r#1, %y : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @partitioned_ops_move_inside
// CHECK-NEXT: %[[R:.*]]:4 = tf_device.replicate
// CHECK-NEXT: "tf.TPUPartitionedInputV2"
// CHECK-NEXT: "tf_device.cluster"
// CHECK: %[[P:.*]]:2 = "tf.TPUPartitionedOutputV2"
// CHECK-NEXT: tf_device.return %[[P]]#0, %[[P]]#1
// CHECK: return %[[R]]#2, %[[R]]#1
func.func @partitioned_ops_move_inside(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU", num_replicas = 2, num_cores_per_replica = 2} : () -> ()
  %x0 = "tf.TPUReplicatedInput"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %x1 = "tf.TPUReplicatedInput"(%b, %a) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %x = "tf.TPUPartitionedInputV2"(%x0, %x1) {partition_dims = []} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %y = "tf.Neg"(%x) {_replication_info = "c", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  %r:2 = "tf.TPUReplicatedOutput"(%y) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %i = "tf.Identity"(%r#0) : (tensor<f32>) -> tensor<f32>
  %p:2 = "tf.TPUPartitionedOutputV2"(%i) {partition_dims = []} : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %q:2 = "tf.TPUPartitionedOutputV2"(%r#1) {partition_dims = []} : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %p#1, %q#0 : tensor<f32>, tensor<f32>
}

// -----

// CHECK-LABEL: @a_cycle_of_effects
// CHECK-NEXT: "tf.EffectB"
// CHECK-NEXT: "tf_device.cluster"
func.func @a_cycle_of_effects() {
  "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU", num_replicas = 1} : () -> ()
  "tf.EffectA"() {_replication_info = "c", _xla_compile_device_type = "TPU"} : () -> ()
  // expected-warning @+1 {{Op has cyclic dependency with a compilation cluster}}
  "tf.EffectB"() : () -> ()
  "tf.EffectC"() {_replication_info = "c", _xla_compile_device_type = "TPU"} : () -> ()
  return
}

// -----

func.func @two_metadata() {
  "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU", num_replicas = 1} : () -> ()
  // expected-error @+1 {{multiple TPUReplicateMetadata ops with the same '_replication_info' attribute 'c' found}}
  "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU", num_replicas = 1} : () -> ()
  return
}

// -----

func.func @half_the_attributes() {
  "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU", num_replicas = 1} : () -> ()
  // expected-error @+1 {{is expected to have either both or none of '_replication_info' and '_xla_compile_device_type' attributes}}
  "tf.EffectA"() {_replication_info = "c"} : () -> ()
  return
}

// -----

func.func @too_few_copies(%a: tensor<f32>) {
  "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU", num_replicas = 3} : () -> ()
  // expected-error @+1 {{'tf.TPUReplicatedInput' op requires 3 operands}}
  %x = "tf.TPUReplicatedInput"(%a, %a) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %y = "tf.Neg"(%x) {_replication_info = "c", _xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @a_border_without_a_cluster(%a: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{is expected to have no uses, but it is operand#0 of}}
  %x = "tf.TPUReplicatedInput"(%a, %a) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %x : tensor<f32>
}

// -----

// CHECK-LABEL: @stateless_ops_have_no_order
// CHECK-NEXT: "tf.opC"
// CHECK-NEXT: "tf.opE"
// CHECK-NEXT: "tf_device.cluster"
// CHECK: "tf.opB"
func.func @stateless_ops_have_no_order(%arg0: tensor<i1>) -> (tensor<i1>, tensor<i1>) {
  %0 = "tf.opA"(%arg0) {_replication_info = "c", _xla_compile_device_type = "TPU", is_stateless = true} : (tensor<i1>) -> tensor<i1>
  %1 = "tf.opB"(%0) {is_stateless = true} : (tensor<i1>) -> tensor<i1>
  "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU", device = "/device:TPU:0", num_replicas = 1, topology = "topology"} : () -> ()
  %2 = "tf.opC"() {is_stateless = true} : () -> tensor<i1>
  %3 = "tf.opD"(%2) {_replication_info = "c", _xla_compile_device_type = "TPU", is_stateless = true} : (tensor<i1>) -> tensor<i1>
  %4 = "tf.opE"() {is_stateless = true} : () -> tensor<i1>
  %5 = "tf.opF"(%arg0) {_replication_info = "c", _xla_compile_device_type = "TPU", is_stateless = true} : (tensor<i1>) -> tensor<i1>
  return %1, %5 : tensor<i1>, tensor<i1>
}
