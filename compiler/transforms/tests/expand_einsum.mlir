// RUN: weir-opt -tf-einsum -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// CHECK-LABEL: @attention_scores
// CHECK: %[[Q:.*]] = "tf.Transpose"(%arg0{{.*}} -> tensor<?x4x5x8xf32>
// CHECK: %[[K:.*]] = "tf.Transpose"(%arg1{{.*}} -> tensor<?x4x8x7xf32>
// CHECK: %[[R:.*]] = "tf.BatchMatMulV2"(%[[Q]], %[[K]])
// CHECK: return %[[R]]
func.func @attention_scores(%q: tensor<?x5x4x8xf32>, %k: tensor<?x7x4x8xf32>) -> tensor<?x4x5x7xf32> {
  %r = "tf.Einsum"(%q, %k) {equation = "bqhd,bkhd->bhqk"} : (tensor<?x5x4x8xf32>, tensor<?x7x4x8xf32>) -> tensor<?x4x5x7xf32>
  return %r : tensor<?x4x5x7xf32>
}

// CHECK-LABEL: @ellipsis_joins_the_rows
// CHECK: "tf.Reshape"(%arg0{{.*}} -> tensor<6x4xf32>
// CHECK: "tf.Sum"(%arg1{{.*}} -> tensor<4x5xf32>
// CHECK: "tf.BatchMatMulV2"{{.*}} -> tensor<6x5xf32>
// CHECK: "tf.Reshape"{{.*}} -> tensor<2x3x5xf32>
// CHECK: dense<[2, 0, 1]>
// CHECK: "tf.Transpose"{{.*}} -> tensor<5x2x3xf32>
func.func @ellipsis_joins_the_rows(%x: tensor<2x3x4xf32>, %w: tensor<4x9x5xf32>) -> tensor<5x2x3xf32> {
  %r = "tf.Einsum"(%x, %w) {equation = "...k,kzn->n..."} : (tensor<2x3x4xf32>, tensor<4x9x5xf32>) -> tensor<5x2x3xf32>
  return %r : tensor<5x2x3xf32>
}

// CHECK-LABEL: @one_operand
// CHECK: "tf.Sum"{{.*}} -> tensor<2x4xf32>
// CHECK: "tf.Transpose"{{.*}} -> tensor<4x2xf32>
func.func @one_operand(%x: tensor<2x3x4xf32>) -> tensor<4x2xf32> {
  %r = "tf.Einsum"(%x) {equation = "abc->ca"} : (tensor<2x3x4xf32>) -> tensor<4x2xf32>
  return %r : tensor<4x2xf32>
}

// CHECK-LABEL: @diagonals_and_two_unknown_sizes_stay
// CHECK-NEXT: "tf.Einsum"
// CHECK-NEXT: "tf.Einsum"
func.func @diagonals_and_two_unknown_sizes_stay(%m: tensor<4x4xf32>, %x: tensor<?x?x4xf32>) {
  %a = "tf.Einsum"(%m) {equation = "aa->a"} : (tensor<4x4xf32>) -> tensor<4xf32>
  %b = "tf.Einsum"(%x, %m) {equation = "abk,kn->abn"} : (tensor<?x?x4xf32>, tensor<4x4xf32>) -> tensor<?x?x4xf32>
  return
}
