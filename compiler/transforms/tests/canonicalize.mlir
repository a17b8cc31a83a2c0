// RUN: weir-opt -tf-canonicalize %s | FileCheck %s

!f = tensor<2x3xf32>

// CHECK-LABEL: @ops_that_change_nothing
// CHECK-NEXT: return %arg0
func.func @ops_that_change_nothing(%x: !f) -> !f {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %shape = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Identity"(%x) : (!f) -> !f
  %1 = "tf.Cast"(%0) : (!f) -> !f
  %2 = "tf.Mul"(%one, %1) : (tensor<f32>, !f) -> !f
  %3 = "tf.Reshape"(%2, %shape) : (!f, tensor<2xi32>) -> !f
  return %3 : !f
}

// CHECK-LABEL: @ops_that_undo_each_other
// CHECK-NEXT: return %arg0
func.func @ops_that_undo_each_other(%x: !f) -> !f {
  %swap = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Transpose"(%x, %swap) : (!f, tensor<2xi32>) -> tensor<3x2xf32>
  %1 = "tf.Neg"(%0) : (tensor<3x2xf32>) -> tensor<3x2xf32>
  %2 = "tf.Neg"(%1) : (tensor<3x2xf32>) -> tensor<3x2xf32>
  %3 = "tf.Transpose"(%2, %swap) : (tensor<3x2xf32>, tensor<2xi32>) -> !f
  return %3 : !f
}

// CHECK-LABEL: @adding_zero_changes_a_negative_zero
// CHECK: "tf.AddV2"
func.func @adding_zero_changes_a_negative_zero(%x: !f) -> !f {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.AddV2"(%x, %zero) : (!f, tensor<f32>) -> !f
  return %0 : !f
}

// CHECK-LABEL: @a_constant_picks_its_branch
// CHECK-NEXT: %[[IF:.*]] = "tf.PartitionedCall"(%arg0) <{f = @second}>
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%[[IF]]) <{f = @second}>
func.func @a_constant_picks_its_branch(%x: !f) -> !f {
  %false = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %outside = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.If"(%false, %x) {then_branch = @first, else_branch = @second, is_stateless = true}
      : (tensor<i1>, !f) -> !f
  %1 = "tf.Case"(%outside, %0) {branches = [@first, @second], is_stateless = false} : (tensor<i32>, !f) -> !f
  return %1 : !f
}

func.func private @first(!f) -> !f
func.func private @second(!f) -> !f

// CHECK-LABEL: @only_ops_without_effects_are_dead
// CHECK-NEXT: "tf.NoSuchOp"
// CHECK-NEXT: return
func.func @only_ops_without_effects_are_dead(%x: !f) {
  %0 = "tf.Exp"(%x) : (!f) -> !f
  %1 = "tf.Neg"(%0) : (!f) -> !f
  %2 = "tf.NoSuchOp"(%x) : (!f) -> !f
  return
}
