// RUN: weir-opt %s --split-input-file --verify-diagnostics --stablehlo-decompose-ops | FileCheck %s

// CHECK-LABEL: @a_map_becomes_its_body
// CHECK-NEXT: %[[RESULT:.*]] = stablehlo.multiply %arg0, %arg0 : tensor<4xf32>
// CHECK-NEXT: return %[[RESULT]]
func.func @a_map_becomes_its_body(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "stablehlo.map"(%x) <{dimensions = array<i64: 0>}> ({
  ^bb0(%element: tensor<f32>):
    %square = chlo.square %element : tensor<f32> -> tensor<f32>
    stablehlo.return %square : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @an_expectation_becomes_a_check_that_names_it
// CHECK-NEXT: %[[OK:.*]] = stablehlo.compare EQ, %arg0, %arg1
// CHECK-NEXT: @weir.check(%[[OK]]) {{.*}}(check.expect_eq): an element is not the expected one
func.func @an_expectation_becomes_a_check_that_names_it(%a: tensor<4xi32>, %b: tensor<4xi32>) {
  check.expect_eq %a, %b : tensor<4xi32>
  return
}

// CHECK-LABEL: @a_long_transform_splits_into_short_products
// CHECK-COUNT-2: stablehlo.dot_general {{.*}} tensor<32x32xcomplex<f32>>)
// CHECK-NOT: stablehlo.dot_general
func.func @a_long_transform_splits_into_short_products(%z: tensor<1024xcomplex<f32>>)
    -> tensor<1024xcomplex<f32>> {
  %0 = stablehlo.fft %z, type = FFT, length = [1024]
      : (tensor<1024xcomplex<f32>>) -> tensor<1024xcomplex<f32>>
  return %0 : tensor<1024xcomplex<f32>>
}

// -----

// expected-error @below {{a compiled program runs as one process}}
func.func @a_collective_of_several_processes_is_refused(%x: tensor<4xf32>) {
  %0 = "stablehlo.collective_broadcast"(%x) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}>
      : (tensor<4xf32>) -> tensor<4xf32>
  return
}
