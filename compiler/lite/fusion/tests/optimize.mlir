// RUN: weir-opt %s -tfl-optimize | FileCheck %s

!row = tensor<1x2xf32>

// CHECK-LABEL: @scale_shift_and_relu
// CHECK-DAG: %[[W:.*]] = "tfl.pseudo_const"() <{value = dense<{{..}}2.000000e+00, 4.000000e+00], [9.000000e+00, 1.200000e+01]]>
// CHECK-DAG: %[[B:.*]] = "tfl.pseudo_const"() <{value = dense<[-2.000000e+00, -3.000000e+00]>
// CHECK: %[[Y:.*]] = "tfl.fully_connected"(%arg0, %[[W]], %[[B]]) <{fused_activation_function = "RELU"}>
// CHECK-NEXT: return %[[Y]]
func.func @scale_shift_and_relu(%x: !row) -> !row {
  %w = "tfl.pseudo_const"() <{value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %k = "tfl.pseudo_const"() <{value = dense<[2.0, 3.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %none = "tfl.no_value"() <{value}> : () -> none
  %0 = "tfl.fully_connected"(%x, %w, %none) : (!row, tensor<2x2xf32>, none) -> !row
  %1 = tfl.mul(%0, %k) : (!row, tensor<2xf32>) -> !row
  %2 = tfl.sub(%1, %k) : (!row, tensor<2xf32>) -> !row
  %3 = tfl.relu %2 : !row
  return %3 : !row
}

// CHECK-LABEL: @shared_result_is_kept
// CHECK-NEXT: tfl.add
// CHECK-NEXT: tfl.relu
func.func @shared_result_is_kept(%x: !row) -> (!row, !row) {
  %0 = tfl.add %x, %x : !row
  %1 = tfl.relu %0 : !row
  return %0, %1 : !row, !row
}

// CHECK-LABEL: @clamp
// CHECK-NEXT: "tfl.relu6"(%arg0)
func.func @clamp(%x: !row) -> !row {
  %zero = "tfl.pseudo_const"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
  %six = "tfl.pseudo_const"() <{value = dense<6.0> : tensor<f32>}> : () -> tensor<f32>
  %0 = tfl.minimum(%x, %six) : (!row, tensor<f32>) -> !row
  %1 = tfl.maximum(%0, %zero) : (!row, tensor<f32>) -> !row
  return %1 : !row
}

// CHECK-LABEL: @padding
// CHECK-NEXT: "tfl.conv_2d"(%arg0, %arg1) <{padding = "SAME"
func.func @padding(%x: tensor<1x4x4x1xf32>, %w: tensor<1x3x3x1xf32>) -> tensor<1x2x2x1xf32> {
  %p = "tfl.pseudo_const"() <{value = dense<[[0, 0], [0, 1], [0, 1], [0, 0]]> : tensor<4x2xi32>}> : () -> tensor<4x2xi32>
  %0 = "tfl.pad"(%x, %p) : (tensor<1x4x4x1xf32>, tensor<4x2xi32>) -> tensor<1x5x5x1xf32>
  %1 = "tfl.conv_2d"(%0, %w) <{padding = "VALID", stride_h = 2 : i32, stride_w = 2 : i32}> : (tensor<1x5x5x1xf32>, tensor<1x3x3x1xf32>) -> tensor<1x2x2x1xf32>
  return %1 : tensor<1x2x2x1xf32>
}

// CHECK-LABEL: @movement_goes_into_its_neighbours
// CHECK: %[[MEAN:.*]] = "tfl.mean"(%arg0, %{{.*}}) <{keep_dims = true}>
// CHECK-NEXT: "tfl.batch_matmul"(%[[MEAN]], %arg0) <{adj_y = true}>
func.func @movement_goes_into_its_neighbours(%x: tensor<2x3xf32>) -> tensor<1x2xf32> {
  %axis = "tfl.pseudo_const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shape = "tfl.pseudo_const"() <{value = dense<[1, 3]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %swap = "tfl.pseudo_const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = tfl.mean(%x, %axis) : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<3xf32>
  %1 = tfl.reshape(%0, %shape) : (tensor<3xf32>, tensor<2xi32>) -> tensor<1x3xf32>
  %2 = tfl.transpose(%x, %swap) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %3 = tfl.batch_matmul(%1, %2) : (tensor<1x3xf32>, tensor<3x2xf32>) -> tensor<1x2xf32>
  return %3 : tensor<1x2xf32>
}

// CHECK-LABEL: @scale_that_broadcasts_a_scalar_is_kept
// CHECK: tfl.mul
// CHECK: tfl.fully_connected
func.func @scale_that_broadcasts_a_scalar_is_kept(%x: tensor<f32>) -> !row {
  %w = "tfl.pseudo_const"() <{value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %k = "tfl.pseudo_const"() <{value = dense<[[2.0, 3.0]]> : !row}> : () -> !row
  %none = "tfl.no_value"() <{value}> : () -> none
  %0 = tfl.mul(%x, %k) : (tensor<f32>, !row) -> !row
  %1 = "tfl.fully_connected"(%0, %w, %none) : (!row, tensor<2x2xf32>, none) -> !row
  return %1 : !row
}
