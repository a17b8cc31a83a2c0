// RUN: weir-opt -tf-extract-head-tail-outside-compilation -split-input-file -verify-diagnostics %s | FileCheck %s

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
// CHECK-LABEL: @both_ends
// CHECK-NEXT: %[[HEAD:.*]] = "tf_device.launch"() <{device = "/job:w/replica:0/task:0/device:CPU:0"}>
// CHECK-NEXT: "tf.Abs"(%arg0) :
// CHECK: %[[MIDDLE:.*]] = "tf_device.cluster"
// CHECK-NEXT: "tf.Neg"(%[[HEAD]])
// CHECK-NEXT: "tf.Sin"{{.*}}_xla_outside_compilation
// CHECK: %[[TAIL:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf.Exp"(%[[MIDDLE]]) :
// CHECK: return %[[TAIL]], %[[HEAD]]
func.func @both_ends(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %r:2 = "tf_device.cluster"() ({
    %a = "tf.Abs"(%x) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
    %b = "tf.Neg"(%a) : (tensor<f32>) -> tensor<f32>
    %c = "tf.Sin"(%b) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
    %d = "tf.Cos"(%c) : (tensor<f32>) -> tensor<f32>
    %e = "tf.Exp"(%d) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
    tf_device.return %e, %a : tensor<f32>, tensor<f32>
  }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> (tensor<f32>, tensor<f32>)
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @effects_keep_an_op_in_the_middle
// CHECK: "tf_device.launch"() <{device = "TPU_REPLICATED_HOST_0"}>
// CHECK-NEXT: "tf.EffectA"
// CHECK: "tf_device.cluster"
// CHECK: "tf.EffectC"() {_xla_outside_compilation
func.func @effects_keep_an_op_in_the_middle() {
  tf_device.replicate {n = 2 : i32} {
    "tf_device.cluster"() ({
      "tf.EffectA"() {_xla_outside_compilation = "0"} : () -> ()
      "tf.EffectB"() : () -> ()
      "tf.EffectC"() {_xla_outside_compilation = "0"} : () -> ()
      "tf.EffectD"() : () -> ()
      tf_device.return
    }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> ()
    tf_device.return
  }
  return
}
}
