// RUN: weir-opt %s --tfl-quantize-weights | FileCheck %s --check-prefixes=CHECK,INT8
// RUN: weir-opt %s --tfl-quantize-float16 | FileCheck %s --check-prefixes=CHECK,HALF

!x = tensor<1x512xf32>

// CHECK-LABEL: @large_weights
// INT8: "tfl.pseudo_qconst"{{.*}}<i8:f32:0, {2.000000e+00,2.000000e+00}>{{.*}}dense<127>
// INT8-NEXT: "tfl.fully_connected"{{.*}}asymmetric_quantize_inputs = true{{.*}} -> tensor<1x2xf32>
// HALF: dense<2.540000e+02> : tensor<2x512xf16>
// HALF-NEXT: "tfl.dequantize"
func.func @large_weights(%x: !x) -> tensor<1x2xf32> {
  %w = "tfl.pseudo_const"() {value = dense<254.0> : tensor<2x512xf32>} : () -> tensor<2x512xf32>
  %0 = "tfl.fully_connected"(%x, %w) : (!x, tensor<2x512xf32>) -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}

// CHECK-LABEL: @a_table
// INT8: "tfl.gather"{{.*}} -> tensor<1x512x!quant.uniform<i8:f32, 2.000000e+00>>
// INT8-NEXT: "tfl.dequantize"
func.func @a_table(%row: tensor<1xi32>) -> !x {
  %w = "tfl.pseudo_const"() {value = dense<254.0> : tensor<2x512xf32>} : () -> tensor<2x512xf32>
  %0 = "tfl.gather"(%w, %row) : (tensor<2x512xf32>, tensor<1xi32>) -> !x
  return %0 : !x
}

// CHECK-LABEL: @what_would_be_lost_stays
// CHECK-NOT: tfl.dequantize
func.func @what_would_be_lost_stays(%x: !x) -> !x {
  %mask = "tfl.pseudo_const"() {value = dense<-1.0e9> : !x} : () -> !x
  %epsilon = "tfl.pseudo_const"() {value = dense<1.0e-12> : !x} : () -> !x
  %0 = tfl.add %x, %mask : !x
  %1 = tfl.add %0, %epsilon : !x
  return %1 : !x
}
