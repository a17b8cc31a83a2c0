// RUN: weir-opt -tf-batch-matmul-to-tf-einsum -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// CHECK-LABEL: @adjoints_swap_labels
// CHECK-NEXT: "tf.Einsum"(%arg0, %arg0) <{equation = "...mk,...kn->...mn"}>
// CHECK-NEXT: "tf.Einsum"(%arg0, %arg0) <{equation = "...km,...nk->...mn"}>
func.func @adjoints_swap_labels(%x: tensor<?x3x3xf32>) {
  %a = "tf.BatchMatMul"(%x, %x) : (tensor<?x3x3xf32>, tensor<?x3x3xf32>) -> tensor<?x3x3xf32>
  %b = "tf.BatchMatMulV2"(%x, %x) {adj_x = true, adj_y = true} : (tensor<?x3x3xf32>, tensor<?x3x3xf32>) -> tensor<?x3x3xf32>
  return
}

// CHECK-LABEL: @conjugates_and_unequal_ranks_stay
// CHECK-NOT: Einsum
func.func @conjugates_and_unequal_ranks_stay(%z: tensor<3x3xcomplex<f32>>, %x: tensor<2x3x3xf32>, %y: tensor<3x3xf32>) {
  %a = "tf.BatchMatMulV2"(%z, %z) {adj_x = true} : (tensor<3x3xcomplex<f32>>, tensor<3x3xcomplex<f32>>) -> tensor<3x3xcomplex<f32>>
  %b = "tf.BatchMatMulV2"(%x, %y) : (tensor<2x3x3xf32>, tensor<3x3xf32>) -> tensor<2x3x3xf32>
  return
}
