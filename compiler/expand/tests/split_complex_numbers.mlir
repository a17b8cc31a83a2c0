// RUN: weir-opt %s --stablehlo-split-complex-numbers | FileCheck %s

!z = tensor<4xcomplex<f32>>

// CHECK-LABEL: @arguments_and_results_hold_pairs
// CHECK-SAME: (%arg0: tensor<f32>, %arg1: tensor<4x2xf32>) -> tensor<4x2xf32>
// CHECK-SAME: weir.complex_args = array<i64: 1>, weir.complex_results = array<i64: 0>
// CHECK-COUNT-2: stablehlo.reverse %{{.*}} : tensor<4xf32>
func.func @arguments_and_results_hold_pairs(%x: tensor<f32>, %z: !z) -> !z {
  %0 = stablehlo.reverse %z, dims = [0] : !z
  return %0 : !z
}

// CHECK-LABEL: @parts_are_never_joined_inside
// CHECK-NEXT: %[[REAL:.*]] = stablehlo.add %arg0, %arg0
// CHECK-NEXT: %[[IMAGINARY:.*]] = stablehlo.add %arg1, %arg1
// CHECK-NEXT: return %[[IMAGINARY]]
func.func @parts_are_never_joined_inside(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.complex %x, %y : !z
  %1 = stablehlo.add %0, %0 : !z
  %2 = stablehlo.imag %1 : (!z) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
