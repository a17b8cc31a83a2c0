// RUN: weir-opt %s --split-input-file --stablehlo-spmd-partition | FileCheck %s

// CHECK-LABEL: @contraction(%arg0: tensor<4x3xf32> {{.*}}, %arg1: tensor<3x8xf32>
// CHECK-NEXT: stablehlo.dot {{.*}} -> tensor<4x8xf32>
// CHECK-NEXT: stablehlo.all_reduce
func.func @contraction(%x: tensor<4x6xf32> {mhlo.sharding = "{devices=[1,2]0,1}"},
                       %w: tensor<6x8xf32>) -> tensor<4x8xf32> {
  %0 = stablehlo.dot %x, %w : (tensor<4x6xf32>, tensor<6x8xf32>) -> tensor<4x8xf32>
  return %0 : tensor<4x8xf32>
}

// The padding of the short tile is masked, and each partition gets only its part of the sum.
// CHECK-LABEL: @uneven_sum(%arg0: tensor<3x8xf32>
// CHECK: stablehlo.select
// CHECK: stablehlo.reduce(
// CHECK-NEXT: stablehlo.reduce_scatter
// CHECK: return {{.*}} : tensor<4xf32>
func.func @uneven_sum(%x: tensor<5x8xf32> {mhlo.sharding = "{devices=[2,1]0,1}"})
    -> (tensor<8xf32> {mhlo.sharding = "{devices=[2]0,1}"}) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0]
      : (tensor<5x8xf32>, tensor<f32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @resharding
// CHECK-NEXT: stablehlo.all_to_all
// CHECK-NEXT: stablehlo.collective_permute
// CHECK-NEXT: stablehlo.all_gather
// CHECK-NEXT: return {{.*}} : tensor<4x2xf32>, tensor<2x4xf32>, tensor<4x4xf32>
func.func @resharding(%x: tensor<4x4xf32> {mhlo.sharding = "{devices=[2,1]0,1}"})
    -> (tensor<4x4xf32> {mhlo.sharding = "{devices=[1,2]0,1}"},
        tensor<4x4xf32> {mhlo.sharding = "{devices=[2,1]1,0}"},
        tensor<4x4xf32> {mhlo.sharding = "{replicated}"}) {
  return %x, %x, %x : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>
}

// Only the rows at the borders of the tiles are sent.
// CHECK-LABEL: @halos
// CHECK-NOT: all_gather
// CHECK-COUNT-2: stablehlo.collective_permute{{.*}} -> tensor<1x1x2xf32>
// CHECK: stablehlo.convolution{{.*}} (tensor<1x6x2xf32>, tensor<3x2x2xf32>) -> tensor<1x4x2xf32>
func.func @halos(%x: tensor<1x8x2xf32> {mhlo.sharding = "{devices=[1,2,1]0,1}"},
                 %w: tensor<3x2x2xf32>) -> tensor<1x8x2xf32> {
  %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
      window = {pad = [[1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x8x2xf32>, tensor<3x2x2xf32>) -> tensor<1x8x2xf32>
  return %0 : tensor<1x8x2xf32>
}

// An op that needs a whole dimension is resharded around.
// CHECK-LABEL: @needs_all
// CHECK-NEXT: stablehlo.all_gather
// CHECK-NEXT: stablehlo.reverse {{.*}} : tensor<8xf32>
func.func @needs_all(%x: tensor<8xf32> {mhlo.sharding = "{devices=[2]0,1}"}) -> tensor<8xf32> {
  %0 = stablehlo.reverse %x, dims = [0] : tensor<8xf32>
  return %0 : tensor<8xf32>
}
