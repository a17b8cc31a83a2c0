// RUN: weir-opt -cse %s | FileCheck %s

// CHECK-LABEL: @only_ops_without_effects_are_merged_or_dropped
// CHECK-NEXT: %[[PLAIN:.*]] = "tf.MatMul"(%arg0, %arg0) :
// CHECK-NEXT: %[[OTHER:.*]] = "tf.MatMul"(%arg0, %arg0) <{transpose_a = true}>
// CHECK-NEXT: "tf.RandomUniform"
// CHECK-NEXT: "tf.Unknown"
// CHECK-NEXT: return %[[PLAIN]], %[[PLAIN]], %[[OTHER]]
!matrix = tensor<2x2xf32>
func.func @only_ops_without_effects_are_merged_or_dropped(%x: !matrix, %shape: tensor<2xi32>) -> (!matrix, !matrix, !matrix) {
  %a = "tf.MatMul"(%x, %x) : (!matrix, !matrix) -> !matrix
  %b = "tf.MatMul"(%x, %x) : (!matrix, !matrix) -> !matrix
  %c = "tf.MatMul"(%x, %x) {transpose_a = true} : (!matrix, !matrix) -> !matrix
  %unused = "tf.Neg"(%x) : (!matrix) -> !matrix
  %random = "tf.RandomUniform"(%shape) : (tensor<2xi32>) -> !matrix
  %unknown = "tf.Unknown"() : () -> !matrix
  return %a, %b, %c : !matrix, !matrix, !matrix
}

// CHECK-LABEL: @a_reference_is_read_anew_after_a_change
// CHECK-COUNT-2: "tf.Identity"
func.func @a_reference_is_read_anew_after_a_change(%v: tensor<!tf_type.f32ref>, %x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %before = "tf.Identity"(%v) : (tensor<!tf_type.f32ref>) -> tensor<f32>
  %same = "tf.Assign"(%v, %x) : (tensor<!tf_type.f32ref>, tensor<f32>) -> tensor<!tf_type.f32ref>
  %after = "tf.Identity"(%v) : (tensor<!tf_type.f32ref>) -> tensor<f32>
  return %before, %after : tensor<f32>, tensor<f32>
}
