// RUN: weir-opt -tf-stack-ops-decomposition -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

!handle = tensor<!tf_type.resource>

// CHECK-LABEL: @push_in_a_branch_then_pop
// CHECK: %[[R:.*]]:2 = "tf.IfRegion"(%arg0) <{is_stateless = true}>
// CHECK: %[[PUSHED:.*]] = "tf.TensorScatterUpdate"(%[[ZEROS:.*]], %{{.*}}, %arg1)
// CHECK: %[[ONE:.*]] = "tf.Const"() <{value = dense<1>
// CHECK: "tf.Yield"(%[[PUSHED]], %[[ONE]])
// CHECK: "tf.Yield"(%[[ZEROS]],
// CHECK: %[[LAST:.*]] = "tf.AddV2"(%[[R]]#1
// CHECK: %[[TOP:.*]] = "tf.GatherV2"(%[[R]]#0, %[[LAST]]
// CHECK: return %[[TOP]]
func.func @push_in_a_branch_then_pop(%p: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %most = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %h = "tf.StackV2"(%most) {elem_type = f32} : (tensor<i32>) -> !handle
  "tf.IfRegion"(%p) ({
    %same = "tf.StackPushV2"(%h, %x) : (!handle, tensor<2xf32>) -> tensor<2xf32>
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i1>) -> ()
  %top = "tf.StackPopV2"(%h) : (!handle) -> tensor<2xf32>
  "tf.StackCloseV2"(%h) : (!handle) -> ()
  return %top : tensor<2xf32>
}

// -----

func.func @handle_escapes(%most: tensor<i32>) {
  %h = "tf.StackV2"(%most) {elem_type = f32} : (tensor<i32>) -> tensor<!tf_type.resource>
  // expected-error @+1 {{node (Unknown): cannot be decomposed}}
  "tf.Unknown"(%h) : (tensor<!tf_type.resource>) -> ()
  return
}
