// RUN: not weir-opt %s -tfl-legalize-hlo 2>&1 | FileCheck %s

// CHECK: it needs stablehlo.custom_call, which TensorFlow Lite lacks
func.func @op_without_operands_or_results(%x: tensor<f32>) -> tensor<f32> {
  stablehlo.custom_call @log() {has_side_effect = true} : () -> ()
  return %x : tensor<f32>
}
