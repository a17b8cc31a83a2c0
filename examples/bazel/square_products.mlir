func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %square = "tf.Mul"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %cube = "tf.Mul"(%square, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %cube : tensor<4xf32>
}
