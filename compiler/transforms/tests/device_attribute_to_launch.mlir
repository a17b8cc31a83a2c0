// RUN: weir-opt -tf-device-attribute-to-launch -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// CHECK-LABEL: @only_named_devices_launch
// CHECK-NEXT: %[[A:.*]] = "tf_device.launch"() <{device = "CPU:0"}>
// CHECK-NEXT: %[[INNER:.*]] = "tf.A"() :
// CHECK-NEXT: tf_device.return %[[INNER]]
// CHECK-NEXT: })
// CHECK-NEXT: "tf.B"(%[[A]]) {device = ""}
func.func @only_named_devices_launch() {
  %a = "tf.A"() {device = "CPU:0"} : () -> tensor<f32>
  "tf.B"(%a) {device = ""} : (tensor<f32>) -> ()
  return
}
