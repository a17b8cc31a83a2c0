// RUN: weir-opt -tf-inline-calls -split-input-file %s | FileCheck %s

// CHECK-LABEL: @nested_calls_keep_their_order
// CHECK-NEXT: "tf.Before"
// CHECK-NEXT: %[[A:.*]] = "tf.Leaf"(%arg0)
// CHECK-NEXT: %[[B:.*]] = "tf.Leaf"(%[[A]])
// CHECK-NEXT: %[[R:.*]] = "tf.Identity"(%[[B]]) : (tensor<*xf32>) -> tensor<2xf32>
// CHECK-NEXT: "tf.After"
// CHECK-NEXT: return %[[R]]
// CHECK-NOT: func private
func.func @nested_calls_keep_their_order(%x: tensor<2xf32>) -> tensor<2xf32> {
  "tf.Before"() : () -> ()
  %y = "tf.StatefulPartitionedCall"(%x) {f = @twice} : (tensor<2xf32>) -> tensor<2xf32>
  "tf.After"() : () -> ()
  return %y : tensor<2xf32>
}
func.func private @twice(%x: tensor<*xf32>) -> tensor<*xf32> {
  %y = "tf.LegacyCall"(%x) {f = @leaf} : (tensor<*xf32>) -> tensor<*xf32>
  %z = func.call @leaf(%y) : (tensor<*xf32>) -> tensor<*xf32>
  return %z : tensor<*xf32>
}
func.func private @leaf(%x: tensor<*xf32>) -> tensor<*xf32> {
  %y = "tf.Leaf"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

// CHECK-LABEL: @reaches_into_branches
// CHECK: func private @branch
// CHECK-NEXT: "tf.Leaf"
// CHECK-NOT: func private
func.func @reaches_into_branches(%p: tensor<i1>) {
  "tf.If"(%p) {then_branch = @branch, else_branch = @branch, is_stateless = false} : (tensor<i1>) -> ()
  return
}
func.func private @branch() {
  "tf.LegacyCall"() {f = @leaf} : () -> ()
  return
}
func.func private @leaf() {
  "tf.Leaf"() : () -> ()
  return
}

// -----

// CHECK-LABEL: @recursion_stays
// CHECK-NEXT: "tf.LegacyCall"() <{f = @forever}>
// CHECK: func private @forever
func.func @recursion_stays() {
  "tf.LegacyCall"() {f = @forever} : () -> ()
  return
}
func.func private @forever() {
  "tf.LegacyCall"() {f = @forever} : () -> ()
  return
}
