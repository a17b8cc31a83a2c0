// Linear algebra, Fourier transforms, batch normalisation and random bits.

func.func @cholesky_reads_one_triangle() {
  %a = stablehlo.constant dense<[[4.0, 6.0], [2.0, 10.0]]> : tensor<2x2xf32>
  %bad = stablehlo.constant dense<[[1.0, 2.0], [2.0, 1.0]]> : tensor<2x2xf32>
  %0 = stablehlo.cholesky %a, lower = true : (tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %0, dense<[[2.0, 0.0], [1.0, 3.0]]> : tensor<2x2xf32>, tolerance = 1.0e-5
  %1 = stablehlo.cholesky %a : tensor<2x2xf32>
  check.expect_almost_eq_const %1, dense<[[2.0, 3.0], [0.0, 1.0]]> : tensor<2x2xf32>, tolerance = 1.0e-5
  %2 = stablehlo.cholesky %bad, lower = true : (tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %2, dense<[[0x7FC00000, 0.0], [0x7FC00000, 0x7FC00000]]> : tensor<2x2xf32>, tolerance = 1.0e-5
  return
}

func.func @triangular_solve_takes_either_side() {
  %a = stablehlo.constant dense<[[2.0, 0x7FC00000], [1.0, 4.0]]> : tensor<2x2xf32>
  %b = stablehlo.constant dense<[[2.0, 4.0], [9.0, 8.0]]> : tensor<2x2xf32>
  %0 = "stablehlo.triangular_solve"(%a, %b) <{left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}>
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %0, dense<[[1.0, 2.0], [2.0, 1.5]]> : tensor<2x2xf32>, tolerance = 1.0e-5
  %1 = "stablehlo.triangular_solve"(%a, %b) <{left_side = false, lower = true,
      unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}>
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %1, dense<[[0.5, 1.0], [3.5, 2.0]]> : tensor<2x2xf32>, tolerance = 1.0e-5
  %2 = "stablehlo.triangular_solve"(%a, %b) <{left_side = false, lower = true,
      unit_diagonal = false, transpose_a = #stablehlo<transpose TRANSPOSE>}>
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %2, dense<[[1.0, 0.75], [4.5, 0.875]]> : tensor<2x2xf32>, tolerance = 1.0e-5
  return
}

func.func @transforms_of_an_odd_length() {
  %x = stablehlo.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %z = stablehlo.constant dense<[(6.0, 0.0), (-1.5, 0.8660254)]> : tensor<2xcomplex<f32>>
  %0 = stablehlo.fft %x, type = RFFT, length = [3] : (tensor<3xf32>) -> tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %0, dense<[(6.0, 0.0), (-1.5, 0.8660254)]> : tensor<2xcomplex<f32>>, tolerance = 1.0e-5
  %1 = stablehlo.fft %z, type = IRFFT, length = [3] : (tensor<2xcomplex<f32>>) -> tensor<3xf32>
  check.expect_almost_eq_const %1, dense<[1.0, 2.0, 3.0]> : tensor<3xf32>, tolerance = 1.0e-5
  return
}

func.func @batch_norm_training_gives_its_statistics() {
  %x = stablehlo.constant dense<[[1.0, 0.0], [3.0, 8.0]]> : tensor<2x2xf32>
  %scale = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %offset = stablehlo.constant dense<[0.0, 5.0]> : tensor<2xf32>
  %0:3 = "stablehlo.batch_norm_training"(%x, %scale, %offset)
      <{epsilon = 0.0 : f32, feature_index = 1}>
      : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %0#0, dense<[[-1.0, 3.0], [1.0, 7.0]]> : tensor<2x2xf32>, tolerance = 1.0e-5
  check.expect_almost_eq_const %0#1, dense<[2.0, 4.0]> : tensor<2xf32>, tolerance = 1.0e-5
  check.expect_almost_eq_const %0#2, dense<[1.0, 16.0]> : tensor<2xf32>, tolerance = 1.0e-5
  return
}

// The known answers that the generators' authors give for a key and a counter of zero.
func.func @random_bits() {
  %two = stablehlo.constant dense<0> : tensor<2xui64>
  %three = stablehlo.constant dense<0> : tensor<3xui64>
  %0:2 = stablehlo.rng_bit_generator %two, algorithm = THREE_FRY
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<2xui32>)
  check.expect_eq_const %0#0, dense<[0, 1]> : tensor<2xui64>
  check.expect_eq_const %0#1, dense<[0x6B200159, 0x99BA4EFE]> : tensor<2xui32>
  %1:2 = stablehlo.rng_bit_generator %three, algorithm = PHILOX
      : (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>)
  check.expect_eq_const %1#0, dense<[0, 1, 0]> : tensor<3xui64>
  check.expect_eq_const %1#1, dense<[0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]> : tensor<4xui32>
  return
}
