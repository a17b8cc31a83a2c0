// RUN: weir-opt -tf-unroll-batch-matmul -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// CHECK-LABEL: @batches_broadcast
// CHECK: %[[X:.*]]:2 = "tf.Unpack"
// CHECK: %[[Y:.*]]:2 = "tf.Unpack"(%arg1)
// CHECK: "tf.MatMul"(%[[X]]#0, %[[Y]]#0) <{transpose_a = false, transpose_b = true}> {{.*}} -> tensor<3x5xf32>
// CHECK: "tf.MatMul"(%[[X]]#0, %[[Y]]#1)
// CHECK: "tf.MatMul"(%[[X]]#1, %[[Y]]#0)
// CHECK: "tf.MatMul"(%[[X]]#1, %[[Y]]#1)
// CHECK: "tf.Pack"{{.*}} -> tensor<4x3x5xf32>
// CHECK: "tf.Reshape"{{.*}} -> tensor<2x2x3x5xf32>
func.func @batches_broadcast(%x: tensor<2x1x3x4xf32>, %y: tensor<2x5x4xf32>) -> tensor<2x2x3x5xf32> {
  %r = "tf.BatchMatMulV2"(%x, %y) {adj_y = true} : (tensor<2x1x3x4xf32>, tensor<2x5x4xf32>) -> tensor<2x2x3x5xf32>
  return %r : tensor<2x2x3x5xf32>
}

// CHECK-LABEL: @matrices_need_one_op
// CHECK-NEXT: "tf.MatMul"(%arg0, %arg0)
// CHECK-NEXT: return
func.func @matrices_need_one_op(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %r = "tf.BatchMatMul"(%x, %x) : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}

// CHECK-LABEL: @unknown_batch_stays
// CHECK-NEXT: "tf.BatchMatMulV2"
func.func @unknown_batch_stays(%x: tensor<?x3x3xf32>) -> tensor<?x3x3xf32> {
  %r = "tf.BatchMatMulV2"(%x, %x) : (tensor<?x3x3xf32>, tensor<?x3x3xf32>) -> tensor<?x3x3xf32>
  return %r : tensor<?x3x3xf32>
}
