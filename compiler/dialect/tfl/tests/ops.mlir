// RUN: weir-opt %s -split-input-file -verify-diagnostics -cse | FileCheck %s

// CHECK-LABEL: @short_forms
// CHECK: "tfl.add"(%arg0, %arg0) <{fused_activation_function = "RELU"}>
// CHECK: "tfl.mul"(%0, %arg1) <{fused_activation_function = "NONE"}>
// CHECK: "tfl.mirror_pad"(%1, %arg2) <{mode = "REFLECT"}>
func.func @short_forms(%x: tensor<2xf32>, %s: tensor<f32>, %p: tensor<1x2xi32>) -> tensor<?xf32> {
  %0 = tfl.add %x, %x {fused_activation_function = "RELU"} : tensor<2xf32>
  %1 = tfl.mul(%0, %s) <{fused_activation_function = "NONE"}> : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  %2 = "tfl.mirror_pad"(%1, %p) <{mode = #tfl<mirror_pad_attr REFLECT>}> : (tensor<2xf32>, tensor<1x2xi32>) -> tensor<?xf32>
  return %2 : tensor<?xf32>
}

// -----

// CHECK-LABEL: @only_effects_survive
// CHECK-NEXT: tfl.random_uniform
// CHECK-NEXT: return
func.func @only_effects_survive(%n: tensor<1xi32>) {
  %0 = "tfl.abs"(%n) : (tensor<1xi32>) -> tensor<1xi32>
  %1 = "tfl.random_uniform"(%n) : (tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @operand_count(%x: tensor<2xf32>) {
  // expected-error @+1 {{has 1 operands, but takes (data weights bias?)}}
  %0 = "tfl.fully_connected"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @unknown_activation(%x: tensor<2xf32>) {
  // expected-error @+1 {{cannot have "SWISH" as its fused_activation_function}}
  %0 = tfl.add %x, %x {fused_activation_function = "SWISH"} : tensor<2xf32>
  return
}
