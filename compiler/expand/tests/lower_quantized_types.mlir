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
