// RUN: weir-opt %s --split-input-file --verify-diagnostics --stablehlo-inline-calls | FileCheck %s

// CHECK-LABEL: @calls_composites_and_hints_go
// CHECK-NEXT: %[[RESULT:.*]] = stablehlo.negate %arg0
// CHECK-NEXT: return %[[RESULT]]
func.func @calls_composites_and_hints_go(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.composite "my.op" %x {decomposition = @outer} : (tensor<f32>) -> tensor<f32>
  %1 = stablehlo.optimization_barrier %0 : tensor<f32>
  %2 = stablehlo.custom_call @Sharding(%1) : (tensor<f32>) -> tensor<f32>
  return %2 : tensor<f32>
}

func.func private @outer(%x: tensor<f32>) -> tensor<f32> {
  %0 = call @inner(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

func.func private @inner(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.negate %x : tensor<f32>
  return %0 : tensor<f32>
}

// -----

// expected-error @below {{the calls are recursive}}
func.func @recursion_is_refused() {
  call @forever() : () -> ()
  return
}

func.func private @forever() {
  call @forever() : () -> ()
  call @forever() : () -> ()
  return
}
