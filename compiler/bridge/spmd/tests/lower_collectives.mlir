// RUN: weir-opt %s --stablehlo-lower-collectives | FileCheck %s

module attributes {mhlo.num_replicas = 4 : i32} {
  // CHECK-LABEL: @pairs
  // CHECK-NEXT: @weir.exchange(%arg0) {weir.scatters = false,
  // CHECK-SAME{LITERAL}: [[0, 2], [1, 3], [0, 2], [1, 3]]
  // CHECK-SAME: -> tensor<2x8192xf32>
  // CHECK: stablehlo.maximum
  func.func @pairs(%x: tensor<8192xf32>) -> tensor<8192xf32> {
    %0 = "stablehlo.all_reduce"(%x) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %1 = stablehlo.maximum %a, %b : tensor<f32>
      stablehlo.return %1 : tensor<f32>
    }) {replica_groups = dense<[[0, 2], [1, 3]]> : tensor<2x2xi64>}
        : (tensor<8192xf32>) -> tensor<8192xf32>
    return %0 : tensor<8192xf32>
  }

  // In a larger group each device sums a part, and then all gather the sums.
  // CHECK-LABEL: @two_rounds
  // CHECK: @weir.exchange{{.*}}weir.scatters = true{{.*}} -> tensor<4x2048xf32>
  // CHECK-COUNT-3: stablehlo.add {{.*}} : tensor<2048xf32>
  // CHECK-NEXT: @weir.exchange{{.*}}weir.scatters = false{{.*}} -> tensor<4x2048xf32>
  func.func @two_rounds(%x: tensor<8191xf32>) -> tensor<8191xf32> {
    %0 = "stablehlo.all_reduce"(%x) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %1 = stablehlo.add %a, %b : tensor<f32>
      stablehlo.return %1 : tensor<f32>
    }) {replica_groups = dense<[[0, 1, 2, 3]]> : tensor<1x4xi64>}
        : (tensor<8191xf32>) -> tensor<8191xf32>
    return %0 : tensor<8191xf32>
  }
}
