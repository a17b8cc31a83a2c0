// RUN: weir-opt -tf-device-constant-sinking -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @only_a_constant_that_others_use_stays
// CHECK-NEXT: "tf.Const"{{.*}}1.0
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: %[[TWO:.*]] = "tf.Const"{{.*}}2.0
// CHECK-NEXT: %[[ONE:.*]] = "tf.Const"{{.*}}1.0
// CHECK-NEXT: "tf.A"(%[[ONE]], %[[TWO]], %[[ONE]], %arg0)
func.func @only_a_constant_that_others_use_stays(%x: tensor<f32>) -> tensor<f32> {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  "tf_device.cluster"() ({
    "tf.A"(%one, %two, %one, %x) : (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) -> ()
    tf_device.return
  }) : () -> ()
  return %one : tensor<f32>
}
