// RUN: weir-opt -tf-constant-fold %s | FileCheck %s

// CHECK-LABEL: @folds_a_chain
// CHECK-NEXT: %[[C:.*]] = "tf.Const"() <{value = dense<[-3.000000e+00, -6.000000e+00]> : tensor<2xf32>}>
// CHECK-NEXT: return %[[C]]
func.func @folds_a_chain() -> tensor<2xf32> {
  %a = "tf.Const"() {value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %b = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.Mul"(%a, %b) : (tensor<2xf32>, tensor<f32>) -> tensor<*xf32>
  %1 = "tf.Neg"(%0) : (tensor<*xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @stops_before_a_constant_grows_large
// CHECK-NOT: tf.Range
// CHECK: "tf.Const"{{.*}} tensor<1x100xi32>
// CHECK: "tf.Tile"
func.func @stops_before_a_constant_grows_large() -> tensor<100000x100xi32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %limit = "tf.Const"() {value = dense<100> : tensor<i32>} : () -> tensor<i32>
  %copies = "tf.Const"() {value = dense<[100000, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Range"(%zero, %limit, %one) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<100xi32>
  %1 = "tf.ExpandDims"(%0, %zero) : (tensor<100xi32>, tensor<i32>) -> tensor<1x100xi32>
  %2 = "tf.Tile"(%1, %copies) : (tensor<1x100xi32>, tensor<2xi32>) -> tensor<100000x100xi32>
  return %2 : tensor<100000x100xi32>
}

// CHECK-LABEL: @leaves_a_fault_for_the_run
// CHECK: "tf.FloorDiv"
func.func @leaves_a_fault_for_the_run() -> tensor<i32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.FloorDiv"(%zero, %zero) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @leaves_an_unknown_op
// CHECK: "tf.NoSuchOp"
func.func @leaves_an_unknown_op() -> tensor<i32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.NoSuchOp"(%zero) : (tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}
