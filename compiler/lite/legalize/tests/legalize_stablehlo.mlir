// RUN: weir-opt %s -tfl-legalize-hlo | FileCheck %s

// CHECK-LABEL: @broadcast_is_left_to_the_kernel
// CHECK-NEXT: "tfl.add"(%arg0, %arg1)
func.func @broadcast_is_left_to_the_kernel(%x: tensor<2x3xf32>, %b: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.broadcast_in_dim %b, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.add %x, %0 : tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: @negative_padding_is_a_slice
// CHECK: "tfl.padv2"{{.*}} -> tensor<6xf32>
// CHECK: "tfl.slice"{{.*}} -> tensor<5xf32>
func.func @negative_padding_is_a_slice(%x: tensor<4xf32>, %v: tensor<f32>) -> tensor<5xf32> {
  %0 = stablehlo.pad %x, %v, low = [-1], high = [2], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}
