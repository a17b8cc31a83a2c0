// RUN: weir-opt %s --stablehlo-lower-quantized-types | FileCheck %s

!q = tensor<2x!quant.uniform<i8:f32, 0.5:3>>

// CHECK-LABEL: @movement_stays_on_the_integers(%arg0: tensor<2xi8>) -> tensor<2xi8>
// CHECK-NEXT: stablehlo.reverse %arg0, dims = [0] : tensor<2xi8>
func.func @movement_stays_on_the_integers(%x: !q) -> !q {
  %0 = stablehlo.reverse %x, dims = [0] : !q
  return %0 : !q
}

// CHECK-LABEL: @arithmetic_is_done_in_floats
// CHECK: stablehlo.convert %arg0 : (tensor<2xi8>) -> tensor<2xf32>
// CHECK: stablehlo.tanh %{{.*}} : tensor<2xf32>
// CHECK: stablehlo.round_nearest_even
// CHECK: stablehlo.convert %{{.*}} : (tensor<2xf32>) -> tensor<2xi8>
func.func @arithmetic_is_done_in_floats(%x: !q) -> !q {
  %0 = stablehlo.tanh %x : !q
  return %0 : !q
}

// CHECK-LABEL: @sums_and_choices_at_one_scale_stay_in_integers
// CHECK-NOT: f32
// CHECK: stablehlo.maximum %{{.*}} : tensor<2xi8>
func.func @sums_and_choices_at_one_scale_stay_in_integers(%x: !q) -> !q {
  %0 = stablehlo.add %x, %x : !q
  %1 = stablehlo.maximum %0, %x : !q
  return %1 : !q
}

!image = tensor<1x3x1x!quant.uniform<i8:f32, 0.5:3>>
!filter = tensor<3x1x1x!quant.uniform<i8:f32, 0.25>>

// CHECK-LABEL: @a_convolution_is_padded_with_the_zero_point
// CHECK: %[[PADDED:.*]] = stablehlo.pad %arg0
// CHECK: stablehlo.convolution(%[[PADDED]], %arg1){{.*}} -> tensor<1x3x1xi32>
// CHECK: stablehlo.round_nearest_even
func.func @a_convolution_is_padded_with_the_zero_point(%x: !image, %w: !filter) -> !image {
  %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 1]]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (!image, !filter) -> !image
  return %0 : !image
}
