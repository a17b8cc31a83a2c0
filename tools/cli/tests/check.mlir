// The reference engine sums in order, and compiled code in the lanes of a vector. With 1e9 and -1e9
// at the start, only the first keeps all the ones after them. So here the engines really do part.
// RUN: ones=$(printf ',1%.0s' {1..254})
// RUN: weir run %s --input "arg0=[4,-4$ones]" --check | FileCheck %s --check-prefix=AGREE
// RUN: not weir run %s --input "arg0=[1e9,-1e9$ones]" --check 2>&1 | FileCheck %s --check-prefix=PART
// AGREE: the engines agree
// PART: the engines part at node 'total' (stablehlo.reduce): compiled, element 0 of float32[] is
// PART-SAME: , not -254

// A host op stands after the cluster of this one.
// RUN: weir run testdata/shapes_cnn/model --random-inputs --check | FileCheck %s --check-prefix=AGREE

!row = tensor<256xf32>
func.func @main(%x: !row) -> !row {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Neg"(%x) : (!row) -> !row loc("negate")
  %1 = "tf.Sign"(%x) : (!row) -> !row loc("sign")
  %2 = "tf.Sum"(%0, %axis) : (!row, tensor<i32>) -> tensor<f32> loc("total")
  %3 = "tf.Square"(%2) : (tensor<f32>) -> tensor<f32> loc("square")
  %4 = "tf.AddV2"(%1, %3) : (!row, tensor<f32>) -> !row loc("add")
  return %4 : !row
}
