// Functions whose results expansion must not change. The test makes up their arguments.

#rows = affine_map<()[s0] -> (s0, 3)>
!x = tensor<?x3xf32, #rows>
!i = tensor<?x3xi32, #rows>
!z = tensor<?x3xcomplex<f32>, #rows>
!signal = tensor<?x1200xf32, affine_map<()[s0] -> (s0, 1200)>>
!spectrum = tensor<?x601xcomplex<f32>, affine_map<()[s0] -> (s0, 601)>>
!square = tensor<2x?x?xcomplex<f64>, affine_map<()[s0] -> (2, s0, s0)>>

func.func @complex_arithmetic(%a: !z, %b: !z)
    -> (!z, !z, !z, !z, !z, !z, !z, !x) {
  %0 = stablehlo.subtract %a, %b : !z
  %1 = stablehlo.multiply %a, %b : !z
  %2 = stablehlo.divide %a, %b : !z
  %3 = stablehlo.power %a, %b : !z
  %4 = stablehlo.atan2 %a, %b : !z
  %5 = stablehlo.maximum %a, %b : !z
  %6 = stablehlo.clamp %a, %b, %a : !z
  %7 = stablehlo.abs %a : (!z) -> !x
  return %0, %1, %2, %3, %4, %5, %6, %7
      : !z, !z, !z, !z, !z, !z, !z, !x
}

func.func @complex_functions(%a: !z)
    -> (!z, !z, !z, !z, !z, !z, !z, !z, !z, !z) {
  %0 = stablehlo.cbrt %a : !z
  %1 = stablehlo.cosine %a : !z
  %2 = stablehlo.exponential %a : !z
  %3 = stablehlo.logistic %a : !z
  %4 = stablehlo.rsqrt %a : !z
  %5 = stablehlo.sign %a : !z
  %6 = stablehlo.sine %a : !z
  %7 = stablehlo.tan %a : !z
  %8 = chlo.asinh %a : !z -> !z
  %9 = chlo.conj %a : !z -> !z
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9
      : !z, !z, !z, !z, !z, !z, !z, !z, !z, !z
}

func.func @complex_bodies(%a: !z, %v: tensor<complex<f32>>)
    -> (tensor<3xcomplex<f32>>, !z, tensor<3x3xcomplex<f32>>) {
  %0 = stablehlo.reduce(%a init: %v) applies stablehlo.multiply across dimensions = [0]
      : (!z, tensor<complex<f32>>) -> tensor<3xcomplex<f32>>
  %1 = "stablehlo.sort"(%a) ({
  ^bb0(%p: tensor<complex<f32>>, %q: tensor<complex<f32>>):
    %r = stablehlo.compare LE, %p, %q : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }) : (!z) -> !z
  %2 = stablehlo.dot_general %a, %a, contracting_dims = [0] x [0]
      : (!z, !z) -> tensor<3x3xcomplex<f32>>
  return %0, %1, %2
      : tensor<3xcomplex<f32>>, !z, tensor<3x3xcomplex<f32>>
}

func.func @transforms_that_split(%x: !signal)
    -> (!spectrum) {
  %0 = stablehlo.fft %x, type = RFFT, length = [1200] : (!signal) -> !spectrum
  return %0
      : !spectrum
}

func.func @transforms_of_prime_lengths(%z: tensor<37x263xcomplex<f64>>)
    -> (tensor<37x263xcomplex<f64>>) {
  %0 = stablehlo.fft %z, type = IFFT, length = [37, 263]
      : (tensor<37x263xcomplex<f64>>) -> tensor<37x263xcomplex<f64>>
  return %0
      : tensor<37x263xcomplex<f64>>
}

func.func @inverse_real_transforms(%z: tensor<2x3x4xcomplex<f32>>)
    -> (tensor<2x3x6xf32>, tensor<2x3x7xf32>) {
  %0 = stablehlo.fft %z, type = IRFFT, length = [3, 6]
      : (tensor<2x3x4xcomplex<f32>>) -> tensor<2x3x6xf32>
  %1 = stablehlo.fft %z, type = IRFFT, length = [2, 3, 7]
      : (tensor<2x3x4xcomplex<f32>>) -> tensor<2x3x7xf32>
  return %0, %1
      : tensor<2x3x6xf32>, tensor<2x3x7xf32>
}

func.func @triangular_systems(%a: !square, %b: !square)
    -> (!square, !square, !square, !square) {
  %0 = "stablehlo.triangular_solve"(%a, %b) <{left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}>
      : (!square, !square) -> !square
  %1 = "stablehlo.triangular_solve"(%a, %b) <{left_side = true, lower = false,
      unit_diagonal = true, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (!square, !square) -> !square
  %2 = "stablehlo.triangular_solve"(%a, %b) <{left_side = false, lower = true,
      unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (!square, !square) -> !square
  %3 = "stablehlo.triangular_solve"(%a, %b) <{left_side = false, lower = false,
      unit_diagonal = false, transpose_a = #stablehlo<transpose TRANSPOSE>}>
      : (!square, !square) -> !square
  return %0, %1, %2, %3
      : !square, !square, !square, !square
}

func.func @cholesky_factors(%x: !square)
    -> (!square, !square) {
  %conjugate = chlo.conj %x : !square -> !square
  %a = stablehlo.dot_general %x, %conjugate, batching_dims = [0] x [0], contracting_dims = [2] x [2] : (!square, !square) -> !square
  %0 = stablehlo.cholesky %a, lower = true : (!square) -> !square
  %1 = stablehlo.cholesky %a : !square
  return %0, %1
      : !square, !square
}

func.func @batch_norms(%x: !x, %dy: !x, %a: tensor<3xf32>, %b: tensor<3xf32>, %c: tensor<3xf32>)
    -> (!x, !x, tensor<3xf32>, tensor<3xf32>, !x, tensor<3xf32>, tensor<3xf32>) {
  %0 = "stablehlo.batch_norm_inference"(%x, %a, %b, %c, %a)
      <{epsilon = 3.0 : f32, feature_index = 1}>
      : (!x, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> !x
  %1:3 = "stablehlo.batch_norm_training"(%x, %a, %b)
      <{epsilon = 3.0 : f32, feature_index = 1}>
      : (!x, tensor<3xf32>, tensor<3xf32>) -> (!x, tensor<3xf32>, tensor<3xf32>)
  %2:3 = "stablehlo.batch_norm_grad"(%x, %a, %b, %c, %dy)
      <{epsilon = 3.0 : f32, feature_index = 1}>
      : (!x, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, !x) -> (!x, tensor<3xf32>, tensor<3xf32>)
  return %0, %1#0, %1#1, %1#2, %2#0, %2#1, %2#2
      : !x, !x, tensor<3xf32>, tensor<3xf32>, !x, tensor<3xf32>, tensor<3xf32>
}

func.func @pooling_gradients(%x: !x, %dy: !x, %v: tensor<f32>)
    -> (!x) {
  %0 = "stablehlo.select_and_scatter"(%x, %dy, %v) <{window_dimensions = array<i64: 2, 3>,
      padding = dense<[[1, 0], [1, 1]]> : tensor<2x2xi64>}> ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %r = stablehlo.compare GE, %p, %q : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }, {
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %r = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) : (!x, !x, tensor<f32>) -> !x
  return %0
      : !x
}

func.func @batch_groups(%x: tensor<2x5x6xf32>, %k: tensor<2x2x6xf32>)
    -> (tensor<2x4x6xf32>) {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [f, 0, b]x[0, i, o]->[b, 0, f], window = {}
      {feature_group_count = 1, batch_group_count = 3}
      : (tensor<2x5x6xf32>, tensor<2x2x6xf32>) -> tensor<2x4x6xf32>
  return %0
      : tensor<2x4x6xf32>
}

func.func @promotions(%a: tensor<2x3xi8>, %v: tensor<i8>, %b: tensor<3xf32>)
    -> (tensor<2xi32>, tensor<2xf32>, tensor<2xf32>) {
  %0 = "stablehlo.reduce"(%a, %v) <{dimensions = array<i64: 1>}> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.multiply %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<2x3xi8>, tensor<i8>) -> tensor<2xi32>
  %1 = stablehlo.dot %a, %b : (tensor<2x3xi8>, tensor<3xf32>) -> tensor<2xf32>
  %2 = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0]
      : (tensor<2x3xi8>, tensor<3xf32>) -> tensor<2xf32>
  return %0, %1, %2
      : tensor<2xi32>, tensor<2xf32>, tensor<2xf32>
}

func.func @bits(%x: tensor<9xf64>, %i: tensor<2x8xi64>, %p: tensor<2x8xi1>)
    -> (tensor<9x4xi16>, tensor<2xui8>, tensor<9x64xi1>, tensor<9xf64>, tensor<2x8xi64>) {
  %0 = stablehlo.bitcast_convert %x : (tensor<9xf64>) -> tensor<9x4xi16>
  %1 = stablehlo.bitcast_convert %p : (tensor<2x8xi1>) -> tensor<2xui8>
  %2 = stablehlo.bitcast_convert %x : (tensor<9xf64>) -> tensor<9x64xi1>
  %3 = stablehlo.reduce_precision %x, format = e2m3 : (tensor<9xf64>) -> tensor<9xf64>
  %4 = chlo.mulhi %i, %i : tensor<2x8xi64>, tensor<2x8xi64> -> tensor<2x8xi64>
  return %0, %1, %2, %3, %4
      : tensor<9x4xi16>, tensor<2xui8>, tensor<9x64xi1>, tensor<9xf64>, tensor<2x8xi64>
}

func.func @random_bits(%two: tensor<4xui32>, %three: tensor<3xui64>)
    -> (tensor<4xui32>, tensor<3x5x3xui8>, tensor<4xui32>, tensor<3xui64>, tensor<4xui32>, tensor<ui32>, tensor<3xui64>, tensor<5xi64>) {
  %0:2 = stablehlo.rng_bit_generator %two, algorithm = THREE_FRY
      : (tensor<4xui32>) -> (tensor<4xui32>, tensor<3x5x3xui8>)
  %1:2 = stablehlo.rng_bit_generator %two, algorithm = THREE_FRY
      : (tensor<4xui32>) -> (tensor<4xui32>, tensor<3xui64>)
  %2:2 = stablehlo.rng_bit_generator %two, algorithm = DEFAULT
      : (tensor<4xui32>) -> (tensor<4xui32>, tensor<ui32>)
  %3:2 = stablehlo.rng_bit_generator %three, algorithm = PHILOX
      : (tensor<3xui64>) -> (tensor<3xui64>, tensor<5xi64>)
  return %0#0, %0#1, %1#0, %1#1, %2#0, %2#1, %3#0, %3#1
      : tensor<4xui32>, tensor<3x5x3xui8>, tensor<4xui32>, tensor<3xui64>, tensor<4xui32>, tensor<ui32>, tensor<3xui64>, tensor<5xi64>
}

func.func @special_functions(%x: !x, %y: !x)
    -> (!x, !x, !x, !x, !x, !x, !x, !x, !x, !x, !x, !i) {
  %0 = chlo.atan %x : !x -> !x
  %1 = chlo.cosh %x : !x -> !x
  %2 = chlo.sinh %x : !x -> !x
  %3 = chlo.erf %x : !x -> !x
  %4 = chlo.erfc %x : !x -> !x
  %5 = chlo.lgamma %x : !x -> !x
  %6 = chlo.digamma %x : !x -> !x
  %7 = chlo.bessel_i1e %x : !x -> !x
  %8 = chlo.square %x : !x -> !x
  %9 = chlo.next_after %x, %y : !x, !x -> !x
  %10:2 = chlo.top_k(%x, k = 3) : !x -> (!x, !i)
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10#0, %10#1
      : !x, !x, !x, !x, !x, !x, !x, !x, !x, !x, !x, !i
}
