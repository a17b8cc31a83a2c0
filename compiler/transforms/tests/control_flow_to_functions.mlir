// RUN: weir-opt -tf-region-control-flow-to-functional -split-input-file %s | FileCheck %s

// CHECK-LABEL: @captures_become_operands
// CHECK: "tf.If"(%arg0, %arg1, %arg2) <{else_branch = @if_else, is_stateless = false, then_branch = @if_then}>
// CHECK: @if_then(%[[X:.*]]: tensor<f32>, %{{.*}}: tensor<f32>)
// CHECK-NEXT: %[[ONE:.*]] = "tf.Const"
// CHECK-NEXT: "tf.Op"(%[[X]], %[[ONE]])
// CHECK: @if_else(%{{.*}}: tensor<f32>, %[[Y:.*]]: tensor<f32>)
// CHECK-NEXT: return %[[Y]]
func.func @captures_become_operands(%p: tensor<i1>, %x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %r = "tf.IfRegion"(%p) ({
    %z = "tf.Op"(%x, %one) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.Yield"(%z) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%y) : (tensor<f32>) -> ()
  }) {is_stateless = false} : (tensor<i1>) -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// CHECK-LABEL: @loop_passes_captures_through
// CHECK: %[[R:.*]]:2 = "tf.While"(%arg1, %arg0)
// CHECK: return %[[R]]#0
// CHECK: @while_cond(%{{.*}}: tensor<f32>, %[[P:.*]]: tensor<i1>)
// CHECK-NEXT: return %[[P]] : tensor<i1>
// CHECK: @while_body(%[[X:.*]]: tensor<f32>, %[[P:.*]]: tensor<i1>)
// CHECK-NEXT: return %[[X]], %[[P]]
func.func @loop_passes_captures_through(%p: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %r = "tf.WhileRegion"(%x) ({
  ^bb0(%a: tensor<f32>):
    "tf.Yield"(%p, %a) : (tensor<i1>, tensor<f32>) -> ()
  }, {
  ^bb0(%a: tensor<f32>):
    "tf.Yield"(%a) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// -----

func.func private @f(tensor<f32>) -> tensor<f32>

// DIFFERS: TensorFlow wraps the lone calls of a Case in new functions.
// CHECK-LABEL: @lone_calls_need_no_new_function
// CHECK: "tf.Case"(%arg0, %arg1) <{branches = [@f], is_stateless = true}>
// CHECK-NOT: func.func
func.func @lone_calls_need_no_new_function(%i: tensor<i32>, %x: tensor<f32>) -> tensor<f32> {
  %r = "tf.CaseRegion"(%i) ({
    %y = func.call @f(%x) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%y) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i32>) -> tensor<f32>
  return %r : tensor<f32>
}
