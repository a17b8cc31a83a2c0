// RUN: weir-opt -tf-functional-control-flow-to-regions %s | FileCheck %s

func.func private @f(tensor<*xf32>) -> tensor<*xf32>
func.func private @g(tensor<*xf32>) -> tensor<*xf32>

// CHECK-LABEL: @condition
// CHECK: %[[P:.*]] = "tf.ToBool"(%arg0)
// CHECK: "tf.IfRegion"(%[[P]]) <{_else_func_name = "g", _then_func_name = "f", is_stateless = true}>
// CHECK: %[[X:.*]] = "tf.Cast"(%arg0) <{Truncate = false}> : (tensor<2xf32>) -> tensor<*xf32>
// CHECK: %[[Y:.*]] = func.call @f(%[[X]])
// CHECK: "tf.Yield"(%[[Y]])
// CHECK: func.call @g
// CHECK: }) {_note = 1 : i64, device = "d"}
func.func @condition(%x: tensor<2xf32>) -> tensor<*xf32> {
  %r = "tf.If"(%x, %x) {then_branch = @f, else_branch = @g, is_stateless = true, device = "d", _note = 1, Tin = [f32]}
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

// CHECK-LABEL: @multiway
// CHECK: "tf.CaseRegion"(%arg0)
// CHECK: func.call @g(%arg1)
// CHECK: func.call @f(%arg1)
func.func @multiway(%i: tensor<i32>, %x: tensor<*xf32>) -> tensor<*xf32> {
  %r = "tf.Case"(%i, %x) {branches = [@g, @f], is_stateless = false} : (tensor<i32>, tensor<*xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

// CHECK-LABEL: @loop
// CHECK: "tf.WhileRegion"(%arg0) <{is_stateless = false, parallel_iterations = 10 : i64, shape_invariant}>
// CHECK: ^bb0(%[[X:.*]]: tensor<*xf32>)
// CHECK: %[[GO:.*]] = func.call @f(%[[X]])
// CHECK: "tf.ToBool"(%[[GO]])
// CHECK: func.call @g
func.func @loop(%x: tensor<*xf32>) -> tensor<*xf32> {
  %r = "tf.While"(%x) {cond = @f, body = @g, is_stateless = false, shape_invariant} : (tensor<*xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}
