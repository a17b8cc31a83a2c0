// RUN: weir-opt -canonicalize %s | FileCheck %s

// CHECK-LABEL: @folds_and_simplifies
// CHECK-NEXT: return %arg0
func.func @folds_and_simplifies(%x: tensor<2xi32>) -> tensor<2xi32> {
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %zero = "tf.Sub"(%three, %three) : (tensor<i32>, tensor<i32>) -> tensor<*xi32>
  %0 = "tf.AddV2"(%x, %zero) : (tensor<2xi32>, tensor<*xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
