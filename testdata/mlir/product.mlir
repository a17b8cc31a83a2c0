// Sums the rows of a padded matrix product.
func.func @main(%x: tensor<2x3xf32>) -> tensor<4xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.pad %0, %zero, low = [1, 0], high = [0, 1], interior = [1, 0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<4x3xf32>
  %2 = stablehlo.reduce(%1 init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x3xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
