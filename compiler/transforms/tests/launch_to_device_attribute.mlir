// RUN: weir-opt -tf-launch-to-device-attribute -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// CHECK-LABEL: @every_op_names_the_device
// CHECK-NEXT: %[[A:.*]] = "tf.A"() {device = "CPU:0"}
// CHECK-NEXT: %[[B:.*]] = "tf.B"(%[[A]]) {device = "CPU:0"}
// CHECK-NEXT: return %[[B]]
func.func @every_op_names_the_device() -> tensor<f32> {
  %r = "tf_device.launch"() ({
    %a = "tf.A"() : () -> tensor<f32>
    %b = "tf.B"(%a) {device = ""} : (tensor<f32>) -> tensor<f32>
    tf_device.return %b : tensor<f32>
  }) {device = "CPU:0"} : () -> tensor<f32>
  return %r : tensor<f32>
}

// -----

func.func @conflict() {
  // expected-error @+1 {{inner op has conflicting 'device' attribute, got 'CPU:1' but expected 'CPU:0'}}
  "tf_device.launch"() ({
    "tf.A"() {device = "CPU:1"} : () -> ()
    tf_device.return
  }) {device = "CPU:0"} : () -> ()
  return
}
