// RUN: weir-opt -tf-device-cluster-formation -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// CHECK-LABEL: @op_passes_what_it_does_not_use
// CHECK-NEXT: %[[FIRST:.*]]:2 = "tf_device.launch"() <{device = "a"}>
// CHECK-NEXT: "tf.Neg"
// CHECK-NEXT: "tf.Exp"
// CHECK: %[[HOST:.*]] = "tf.Sin"(%[[FIRST]]#0)
// CHECK-NEXT: "tf_device.launch"() <{device = "a"}>
// CHECK-NEXT: "tf.AddV2"(%[[HOST]], %[[FIRST]]#1)
func.func @op_passes_what_it_does_not_use(%x: tensor<f32>) -> tensor<f32> {
  %a = "tf.Neg"(%x) {device = "a"} : (tensor<f32>) -> tensor<f32>
  %host = "tf.Sin"(%a) : (tensor<f32>) -> tensor<f32>
  %b = "tf.Exp"(%a) {device = "a"} : (tensor<f32>) -> tensor<f32>
  %c = "tf.AddV2"(%host, %b) {device = "a"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %c : tensor<f32>
}

// CHECK-LABEL: @effects_keep_their_order
// CHECK: "tf.First"
// CHECK: "tf.Second"
// CHECK: "tf.Third"
func.func @effects_keep_their_order() {
  "tf.First"() {device = "a"} : () -> ()
  "tf.Second"() {device = "b"} : () -> ()
  "tf.Third"() {device = "a"} : () -> ()
  return
}
