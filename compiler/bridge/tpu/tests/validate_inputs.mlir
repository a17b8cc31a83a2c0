// RUN: weir-opt -tf-tpu-validate-inputs -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @a_sound_graph
// CHECK: TPUReplicatedOutput
func.func @a_sound_graph(%a: tensor<f32>) {
  tf_executor.graph {
    %m = tf_executor.island wraps "tf.TPUReplicateMetadata"() {_tpu_replicate = "c", num_replicas = 2} : () -> ()
    %x, %c0 = tf_executor.island wraps "tf.TPUReplicatedInput"(%a) {is_packed = true} : (tensor<f32>) -> tensor<f32>
    %y, %c1 = tf_executor.island wraps "tf.Neg"(%x) {_tpu_replicate = "c", _XlaSharding = "\08\01\1A\01\01\22\01\00"} : (tensor<f32>) -> tensor<f32>
    %r:2, %c2 = tf_executor.island wraps "tf.TPUReplicatedOutput"(%y) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
    tf_executor.fetch
  }
  return
}

// -----

func.func @arities(%a: tensor<f32>) {
  tf_executor.graph {
    %m = tf_executor.island wraps "tf.TPUReplicateMetadata"() {_tpu_replicate = "c", num_replicas = 2, num_cores_per_replica = 2} : () -> ()
    // expected-error @+1 {{number of inputs inconsistent. num_replicas=2 no. of inputs=3}}
    %x, %c0 = tf_executor.island wraps "tf.TPUReplicatedInput"(%a, %a, %a) : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<f32>
    %y, %c1 = tf_executor.island wraps "tf.Neg"(%x) {_tpu_replicate = "c"} : (tensor<f32>) -> tensor<f32>
    // expected-error @+1 {{packed with number of inputs not 1. num_replicas=2 no. of inputs=2}}
    %p, %c2 = tf_executor.island wraps "tf.TPUReplicatedInput"(%a, %a) {is_packed = true} : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %q, %c3 = tf_executor.island wraps "tf.Neg"(%p) {_tpu_replicate = "c"} : (tensor<f32>) -> tensor<f32>
    %z, %c4 = tf_executor.island wraps "tf.Neg"(%a) {_tpu_replicate = "c"} : (tensor<f32>) -> tensor<f32>
    // expected-error @+1 {{number of outputs inconsistent. num_replicas=2 no. of outputs=1}}
    %r, %c5 = tf_executor.island wraps "tf.TPUReplicatedOutput"(%z) : (tensor<f32>) -> tensor<f32>
    // expected-error @+1 {{number of inputs inconsistent. num_cores_per_replica=2 no. of inputs=1}}
    %s, %c6 = tf_executor.island wraps "tf.TPUPartitionedInput"(%a) {partition_dim = -1} : (tensor<f32>) -> tensor<f32>
    %t, %c7 = tf_executor.island wraps "tf.Neg"(%s) {_tpu_replicate = "c"} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch
  }
  return
}

// -----

func.func @edges_that_miss_the_border(%a: tensor<f32>) {
  tf_executor.graph {
    %x, %c0 = tf_executor.island wraps "tf.Neg"(%a) {_tpu_replicate = "c"} : (tensor<f32>) -> tensor<f32>
    // expected-error @+1 {{Parent op tf.Neg with cluster = c has successor cluster op tf.Exp with cluster = d}}
    %y, %c1 = tf_executor.island wraps "tf.Exp"(%x) {_tpu_replicate = "d"} : (tensor<f32>) -> tensor<f32>
    // expected-warning @+1 {{cluster op = tf.Exp with cluster = d has successor as non cluster op tf.Abs}}
    %z, %c2 = tf_executor.island wraps "tf.Abs"(%y) : (tensor<f32>) -> tensor<f32>
    // expected-error @+1 {{non-cluster op = tf.Abs has invalid successor op = tf.TPUReplicatedOutput}}
    %r, %c3 = tf_executor.island wraps "tf.TPUReplicatedOutput"(%z) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch
  }
  return
}

// -----

func.func @shardings(%a: tensor<f32>) {
  tf_executor.graph {
    %m = tf_executor.island wraps "tf.TPUReplicateMetadata"() {_tpu_replicate = "c", num_replicas = 1, num_cores_per_replica = 2} : () -> ()
    // expected-error @+1 {{invalid sharding device 2 for num_cores_per_replica = 2}}
    %x, %c0 = tf_executor.island wraps "tf.Neg"(%a) {_tpu_replicate = "c", _XlaSharding = "\08\01\1A\01\01\22\01\02"} : (tensor<f32>) -> tensor<f32>
    // expected-error @+1 {{There must be exactly 1 device for MAXIMAL sharding. Number of devices assigned are 2}}
    %y, %c1 = tf_executor.island wraps "tf.Neg"(%a) {_tpu_replicate = "c", _XlaSharding = "\08\02\2A\06\08\01\22\02\00\01"} : (tensor<f32>) -> tensor<f32>
    // expected-error @+1 {{invalid no. of tuple shardings 2 for arity = 1}}
    %z, %c2 = tf_executor.island wraps "tf.Neg"(%a) {_tpu_replicate = "c", _XlaSharding = "\08\02\2A\00\2A\00"} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch
  }
  return
}

// -----

func.func @strings_on_the_device(%a: tensor<f32>) {
  tf_executor.graph {
    %m = tf_executor.island wraps "tf.TPUReplicateMetadata"() {_tpu_replicate = "c", num_replicas = 1} : () -> ()
    // expected-error @+1 {{found invalid op. Can't be both xla and non-xla}}
    %x, %c0 = tf_executor.island wraps "tf.AsString"(%a) {_tpu_replicate = "c"} : (tensor<f32>) -> tensor<!tf_type.string>
    tf_executor.fetch
  }
  return
}

// -----

func.func @a_device_type_without_a_cluster(%a: tensor<f32>) {
  tf_executor.graph {
    // expected-error @+1 {{found a single-core TPU graph}}
    %x, %c0 = tf_executor.island wraps "tf.Neg"(%a) {_xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch
  }
  return
}
