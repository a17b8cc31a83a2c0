// RUN: weir-opt -tf-tpu-bridge -split-input-file -verify-diagnostics %s | FileCheck %s

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
// CHECK-LABEL: @main
// CHECK: "tf._TPUCompileMlir"
// CHECK: "tf._XlaRecvAtHostV2"{{.*}}device = "/job:w/replica:0/task:0/device:CPU:0"
// CHECK: "tf.TPUExecuteAndUpdateVariables"(%arg0,{{.*}}device = "/job:w/replica:0/task:0/device:TPU:0"
// CHECK: "tf.TPUExecuteAndUpdateVariables"(%arg1,{{.*}}device = "/job:w/replica:0/task:0/device:TPU:1"
// CHECK-NOT: tf_device
func.func @main(%v: tensor<!tf_type.resource<tensor<f32>>>, %w: tensor<!tf_type.resource<tensor<f32>>>) {
  tf_executor.graph {
    %m = tf_executor.island wraps "tf.TPUReplicateMetadata"() {_tpu_replicate = "c", num_replicas = 2, num_cores_per_replica = 1, topology = "", device_assignment = [], step_marker_location = "", use_spmd_for_xla_partitioning = true} : () -> ()
    %p, %c0 = tf_executor.island wraps "tf.TPUReplicatedInput"(%v, %w) {is_mirrored_variable = true} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
    %x, %c1 = tf_executor.island(%m) wraps "tf.ReadVariableOp"(%p) {_tpu_replicate = "c"} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %y, %c2 = tf_executor.island wraps "tf.Neg"(%x) {_tpu_replicate = "c"} : (tensor<f32>) -> tensor<f32>
    %z, %c3 = tf_executor.island wraps "tf.Exp"(%y) {_tpu_replicate = "c", _xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
    %done = tf_executor.island wraps "tf.AssignAddVariableOp"(%p, %z) {_tpu_replicate = "c"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    tf_executor.fetch %done : !tf_executor.control
  }
  return
}
}
