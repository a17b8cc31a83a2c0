// RUN: weir-opt -canonicalize -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @a_loop_carries_only_what_changes
// CHECK-NEXT: %[[R:.*]] = "tf.WhileRegion"(%arg0)
// CHECK: "tf.Step"(%{{.*}}, %arg1)
// CHECK: return %[[R]], %arg1
func.func @a_loop_carries_only_what_changes(%x: tensor<f32>, %y: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %r:3 = "tf.WhileRegion"(%x, %y, %y) ({
  ^bb0(%a: tensor<f32>, %same: tensor<f32>, %unused: tensor<f32>):
    %go = "tf.Go"(%a) : (tensor<f32>) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<f32>, %same: tensor<f32>, %unused: tensor<f32>):
    %next = "tf.Step"(%a, %same) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.Yield"(%next, %same, %next) : (tensor<f32>, tensor<f32>, tensor<f32>) -> ()
  }) {is_stateless = false} : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>)
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @a_branch_returns_only_what_differs
// CHECK-NEXT: %[[R:.*]] = "tf.IfRegion"
// CHECK: return %arg1, %[[R]]
func.func @a_branch_returns_only_what_differs(%b: tensor<i1>, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %r:2 = "tf.IfRegion"(%b) ({
    %y = "tf.A"() : () -> tensor<f32>
    "tf.Yield"(%x, %y) : (tensor<f32>, tensor<f32>) -> ()
  }, {
    "tf.Yield"(%x, %x) : (tensor<f32>, tensor<f32>) -> ()
  }) {is_stateless = false} : (tensor<i1>) -> (tensor<f32>, tensor<f32>)
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @a_constant_condition_and_an_empty_launch
// CHECK-NEXT: "tf.B"(%arg0)
// CHECK-NEXT: return
func.func @a_constant_condition_and_an_empty_launch(%x: tensor<f32>) {
  %no = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %y = "tf_device.launch"() ({
    tf_device.return %x : tensor<f32>
  }) {device = "/CPU:0"} : () -> tensor<f32>
  "tf.IfRegion"(%no) ({
    "tf.A"() : () -> ()
    "tf.Yield"() : () -> ()
  }, {
    "tf.B"(%y) : (tensor<f32>) -> ()
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i1>) -> ()
  return
}
