// RUN: weir-opt %s --convert-tf-quant-ops-to-stablehlo | FileCheck %s
// RUN: weir-opt %s --convert-tf-quant-ops-to-stablehlo --stablehlo-legalize-quant-to-math \
// RUN:   | FileCheck %s --check-prefix=MATH --implicit-check-not=quant.uniform

// CHECK-LABEL: @product
// CHECK: %[[X:.*]] = stablehlo.uniform_quantize %arg0 : {{.*}} -> tensor<2x3x!quant.uniform<i8:f32, 5.000000e-01:3>>
// CHECK: %[[W:.*]] = stablehlo.bitcast_convert %arg1 : {{.*}} -> tensor<3x2x!quant.uniform<i8<-127:127>:f32:1, {2.500000e-01,2.000000e+00}>>
// CHECK: %[[Y:.*]] = stablehlo.dot_general %[[X]], %[[W]], {{.*}} -> tensor<2x2x!quant.uniform<i32:f32:1, {1.250000e-01,1.000000e+00}>>
// CHECK: stablehlo.uniform_dequantize %[[Y]]
// MATH-LABEL: @product
// MATH: stablehlo.dot_general {{.*}} : (tensor<2x3xi8>, tensor<3x2xi8>) -> tensor<2x2xi32>
// MATH-NOT: round_nearest_even
func.func @product(%x: tensor<2x3xf32>, %w: tensor<3x2x!tf_type.qint8>) -> tensor<2x2xf32> {
  %x_scale = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %x_zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %w_scales = "tf.Const"() {value = dense<[0.25, 2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y_scales = "tf.Const"() {value = dense<[0.125, 1.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %zeros = "tf.Const"() {value = dense<0> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.UniformQuantize"(%x, %x_scale, %x_zero) {quantization_min_val = -128, quantization_max_val = 127}
      : (tensor<2x3xf32>, tensor<f32>, tensor<i32>) -> tensor<2x3x!tf_type.qint8>
  %1 = "tf.UniformQuantizedDot"(%0, %w, %x_scale, %x_zero, %w_scales, %zeros, %y_scales, %zeros) {
      lhs_quantization_min_val = -128, lhs_quantization_max_val = 127,
      rhs_quantization_axis = 1, rhs_quantization_min_val = -127, rhs_quantization_max_val = 127,
      output_quantization_axis = 1, output_quantization_min_val = -2147483648, output_quantization_max_val = 2147483647}
      : (tensor<2x3x!tf_type.qint8>, tensor<3x2x!tf_type.qint8>, tensor<f32>, tensor<i32>, tensor<2xf32>, tensor<2xi32>,
         tensor<2xf32>, tensor<2xi32>) -> tensor<2x2x!tf_type.qint32>
  %2 = "tf.UniformDequantize"(%1, %y_scales, %zeros) {
      quantization_axis = 1, quantization_min_val = -2147483648, quantization_max_val = 2147483647}
      : (tensor<2x2x!tf_type.qint32>, tensor<2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// MATH-LABEL: @hybrid
// CHECK-LABEL: @hybrid
// CHECK: stablehlo.convolution{{.*}} : (tensor<1x1x3x3xf32>, tensor<2x1x2x2x!quant.uniform<i8:f32, 5.000000e-01>>) -> tensor<1x2x2x2xf32>
func.func @hybrid(%x: tensor<1x1x3x3xf32>, %w: tensor<2x1x2x2x!tf_type.qint8>) -> tensor<1x2x2x2xf32> {
  %scale = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.UniformQuantizedConvolutionHybrid"(%x, %w, %scale, %zero) {
      padding = "VALID", rhs_quantization_min_val = -128, rhs_quantization_max_val = 127}
      : (tensor<1x1x3x3xf32>, tensor<2x1x2x2x!tf_type.qint8>, tensor<f32>, tensor<i32>) -> tensor<1x2x2x2xf32>
  return %0 : tensor<1x2x2x2xf32>
}

// CHECK-LABEL: @a_scale_that_is_no_constant
// CHECK-NOT: quant.uniform
// CHECK: stablehlo.floor
func.func @a_scale_that_is_no_constant(%x: tensor<2xf32>, %scale: tensor<f32>, %zero: tensor<i32>) -> tensor<2x!tf_type.qint8> {
  %0 = "tf.UniformQuantize"(%x, %scale, %zero) {quantization_min_val = -128, quantization_max_val = 127}
      : (tensor<2xf32>, tensor<f32>, tensor<i32>) -> tensor<2x!tf_type.qint8>
  return %0 : tensor<2x!tf_type.qint8>
}

// CHECK-LABEL: @weights_that_are_not_folded
// CHECK: stablehlo.uniform_quantize
// CHECK: stablehlo.dot_general
func.func @weights_that_are_not_folded(%x: tensor<1x2xf32>) -> tensor<1x1xf32> {
  %real = "tf.Const"() {value = dense<[[1.0], [2.0]]> : tensor<2x1xf32>} : () -> tensor<2x1xf32>
  %scale = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %w = "tf.UniformQuantize"(%real, %scale, %zero) {quantization_min_val = -128, quantization_max_val = 127}
      : (tensor<2x1xf32>, tensor<f32>, tensor<i32>) -> tensor<2x1x!tf_type.qint8>
  %0 = "tf.UniformQuantizedDotHybrid"(%x, %w, %scale, %zero) {rhs_quantization_min_val = -128, rhs_quantization_max_val = 127}
      : (tensor<1x2xf32>, tensor<2x1x!tf_type.qint8>, tensor<f32>, tensor<i32>) -> tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}
