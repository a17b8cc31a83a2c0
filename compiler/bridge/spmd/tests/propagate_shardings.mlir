// RUN: weir-opt %s --split-input-file --verify-diagnostics --stablehlo-propagate-shardings \
// RUN:   | FileCheck %s

// Splits travel both ways, and follow their dimensions.
// CHECK-LABEL: @both_ways(%arg0: tensor<4x6xf32> {mhlo.sharding = "{devices=[2,1]0,1}"})
// CHECK: stablehlo.transpose {{.*}}{devices=[1,2]0,1}
// CHECK: stablehlo.reshape {{.*}}{devices=[1,1,2,1]0,1}
func.func @both_ways(%x: tensor<4x6xf32>) -> tensor<2x3x2x2xf32> {
  %0 = stablehlo.tanh %x {mhlo.sharding = "{devices=[2,1]0,1}"} : tensor<4x6xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<4x6xf32>) -> tensor<6x4xf32>
  %2 = stablehlo.reshape %1 : (tensor<6x4xf32>) -> tensor<2x3x2x2xf32>
  return %2 : tensor<2x3x2x2xf32>
}

// -----

// A product takes its rows' split from one side and its columns' from the other.
// CHECK-LABEL: @merges
// CHECK: stablehlo.dot {{.*}}{devices=[2,2]0,1,2,3}
sdy.mesh @mesh = <["x"=2, "y"=2]>
func.func @merges(%a: tensor<4x3xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}, {}]>},
                  %b: tensor<3x6xf32>) -> tensor<4x6xf32> {
  %0 = sdy.sharding_constraint %b <@mesh, [{}, {"y"}]> : tensor<3x6xf32>
  %1 = stablehlo.dot %a, %0 : (tensor<4x3xf32>, tensor<3x6xf32>) -> tensor<4x6xf32>
  return %1 : tensor<4x6xf32>
}

// -----

// expected-error @+1 {{is for a tensor of rank 2, not one of shape [4]}}
module {
  func.func @wrong_rank(%x: tensor<4xf32> {mhlo.sharding = "{devices=[2,1]0,1}"}) {
    return
  }
}
