// RUN: weir-opt %s --tfl-quantize | FileCheck %s

!f = tensor<1x2xf32>
!in = tensor<1x2x!quant.uniform<u8:f32, 0.5:130>>
!out = tensor<1x2x!quant.uniform<i8:f32, 0.25:-128>>

// CHECK-LABEL: @a_layer_takes_the_ranges_around_it
// CHECK: %[[X:.*]] = "tfl.quantize"(%arg0) {{.*}}uniform<i8:f32, 5.000000e-01:2>
// CHECK: %[[W:.*]] = "tfl.pseudo_qconst"{{.*}}<i8:f32:0, {1.000000e+00,2.000000e+00}>{{.*}}[127, -3], [5, 127]
// CHECK: %[[B:.*]] = "tfl.pseudo_qconst"{{.*}}<i32:f32:0, {5.000000e-01,1.000000e+00}>{{.*}}dense<[8, -7]>
// CHECK: %[[Y:.*]] = "tfl.fully_connected"(%[[X]], %[[W]], %[[B]]) {{.*}} -> tensor<1x2x!quant.uniform<i8:f32, 2.500000e-01:-128>>
// CHECK-NEXT: "tfl.dequantize"(%[[Y]])
// CHECK-NEXT: return
func.func @a_layer_takes_the_ranges_around_it(%x: !f) -> !f {
  %w = "tfl.pseudo_const"() {value = dense<[[127.0, -3.0], [10.0, 254.0]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %b = "tfl.pseudo_const"() {value = dense<[4.0, -7.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = "tfl.quantize"(%x) : (!f) -> !in
  %1 = "tfl.dequantize"(%0) : (!in) -> !f
  %2 = "tfl.fully_connected"(%1, %w, %b) : (!f, tensor<2x2xf32>, tensor<2xf32>) -> !f
  %3 = "tfl.quantize"(%2) : (!f) -> !out
  %4 = "tfl.dequantize"(%3) : (!out) -> !f
  return %4 : !f
}

// CHECK-LABEL: @some_kernels_dictate_their_scheme
// CHECK: "tfl.reverse_v2"{{.*}} -> tensor<1x2x!quant.uniform<i8:f32, 5.000000e-01:2>>
// CHECK-NEXT: "tfl.softmax"{{.*}} -> tensor<1x2x!quant.uniform<i8:f32, 3.906250e-03:-128>>
func.func @some_kernels_dictate_their_scheme(%x: !f, %axis: tensor<1xi32>) -> !f {
  %0 = "tfl.quantize"(%x) : (!f) -> !in
  %1 = "tfl.dequantize"(%0) : (!in) -> !f
  %2 = "tfl.reverse_v2"(%1, %axis) : (!f, tensor<1xi32>) -> !f
  %3 = "tfl.softmax"(%2) {beta = 1.0 : f32} : (!f) -> !f
  return %3 : !f
}

// CHECK-LABEL: @an_op_without_a_range_keeps_its_rounded_input
// CHECK-NEXT: "tfl.quantize"
// CHECK-NEXT: "tfl.dequantize"
// CHECK-NEXT: "tfl.exp"{{.*}} -> tensor<1x2xf32>
func.func @an_op_without_a_range_keeps_its_rounded_input(%x: !f) -> !f {
  %0 = "tfl.quantize"(%x) : (!f) -> !in
  %1 = "tfl.dequantize"(%0) : (!in) -> !f
  %2 = "tfl.exp"(%1) : (!f) -> !f
  return %2 : !f
}

// CHECK-LABEL: @what_is_joined_is_rescaled_first
// CHECK: %[[A:.*]] = "tfl.quantize"(%{{[0-9]+}}) {{.*}} -> tensor<1x2x!quant.uniform<i8:f32, 2.500000e-01:-128>>
// CHECK: "tfl.concatenation"(%[[A]], %[[A]])
func.func @what_is_joined_is_rescaled_first(%x: !f) -> tensor<2x2xf32> {
  %0 = "tfl.quantize"(%x) : (!f) -> !in
  %1 = "tfl.dequantize"(%0) : (!in) -> !f
  %2 = "tfl.concatenation"(%1, %1) {axis = 0 : i32} : (!f, !f) -> tensor<2x2xf32>
  %3 = "tfl.quantize"(%2) : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8:f32, 0.25:-128>>
  %4 = "tfl.dequantize"(%3) : (tensor<2x2x!quant.uniform<i8:f32, 0.25:-128>>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}

// CHECK-LABEL: @what_becomes_an_index_stays_in_float
// CHECK: "tfl.tanh"{{.*}} -> tensor<1x2xf32>
func.func @what_becomes_an_index_stays_in_float(%x: !f) -> tensor<1x2xi32> {
  %0 = "tfl.quantize"(%x) : (!f) -> !in
  %1 = "tfl.dequantize"(%0) : (!in) -> !f
  %2 = "tfl.tanh"(%1) : (!f) -> !f
  %3 = "tfl.cast"(%2) : (!f) -> tensor<1x2xi32>
  return %3 : tensor<1x2xi32>
}
