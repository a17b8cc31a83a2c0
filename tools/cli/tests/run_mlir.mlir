// A function of MLIR text is chosen as a signature is, and --timeout stops an endless loop.
//
// RUN: weir run %s --signature negate --input arg0=testdata/arrays/plain.npy | FileCheck %s
// RUN: not weir run %s --timeout 0.05 2>&1 | FileCheck %s --check-prefix=ENDLESS

// CHECK: result0 float32[2,3,4] [-0 -1 -2
func.func @negate(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Neg"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// ENDLESS: deadline
func.func @main() -> tensor<i32> {
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.While"(%two) {body = @double, cond = @is_not_one, is_stateless = false} : (tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

func.func private @is_not_one(%x: tensor<i32>) -> tensor<i1> {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.NotEqual"(%x, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %0 : tensor<i1>
}

func.func private @double(%x: tensor<i32>) -> tensor<i32> {
  %0 = "tf.AddV2"(%x, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}
