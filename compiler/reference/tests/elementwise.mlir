// Elementwise ops at the edges of their domains.

func.func @integer_division_never_traps() {
  %a = stablehlo.constant dense<[7, -7, 5, -128]> : tensor<4xi8>
  %b = stablehlo.constant dense<[-2, 2, 0, -1]> : tensor<4xi8>
  %0 = stablehlo.divide %a, %b : tensor<4xi8>
  check.expect_eq_const %0, dense<[-3, -3, -1, -128]> : tensor<4xi8>
  %1 = stablehlo.remainder %a, %b : tensor<4xi8>
  check.expect_eq_const %1, dense<[1, -1, 5, 0]> : tensor<4xi8>
  return
}

func.func @integer_powers_wrap_and_truncate() {
  %a = stablehlo.constant dense<[3, 2, -1, 0]> : tensor<4xi8>
  %b = stablehlo.constant dense<[5, -1, -3, 0]> : tensor<4xi8>
  %0 = stablehlo.power %a, %b : tensor<4xi8>
  check.expect_eq_const %0, dense<[-13, 0, -1, 1]> : tensor<4xi8>
  return
}

func.func @bit_ops_see_only_the_width_of_the_type() {
  %a = stablehlo.constant dense<[-8, -8, 1]> : tensor<3xi8>
  %b = stablehlo.constant dense<[1, 8, -1]> : tensor<3xi8>
  %0 = stablehlo.shift_left %a, %b : tensor<3xi8>
  check.expect_eq_const %0, dense<[-16, 0, 0]> : tensor<3xi8>
  %1 = stablehlo.shift_right_logical %a, %b : tensor<3xi8>
  check.expect_eq_const %1, dense<[124, 0, 0]> : tensor<3xi8>
  %2 = stablehlo.shift_right_arithmetic %a, %b : tensor<3xi8>
  check.expect_eq_const %2, dense<[-4, -1, 0]> : tensor<3xi8>
  %3 = stablehlo.popcnt %a : tensor<3xi8>
  check.expect_eq_const %3, dense<[5, 5, 1]> : tensor<3xi8>
  %4 = stablehlo.count_leading_zeros %a : tensor<3xi8>
  check.expect_eq_const %4, dense<[0, 0, 7]> : tensor<3xi8>
  return
}

func.func @unsigned_numbers_have_no_sign() {
  %a = stablehlo.constant dense<18446744073709551615> : tensor<ui64>
  %b = stablehlo.constant dense<2> : tensor<ui64>
  %0 = stablehlo.divide %a, %b : tensor<ui64>
  check.expect_eq_const %0, dense<9223372036854775807> : tensor<ui64>
  %1 = stablehlo.minimum %a, %b : tensor<ui64>
  check.expect_eq_const %1, dense<2> : tensor<ui64>
  %2 = chlo.mulhi %a, %a : tensor<ui64>, tensor<ui64> -> tensor<ui64>
  check.expect_eq_const %2, dense<18446744073709551614> : tensor<ui64>
  return
}

func.func @conversion_to_integers_saturates() {
  %a = stablehlo.constant dense<[-1.9, 300.0, -300.0, 0x7FC00000]> : tensor<4xf32>
  %0 = stablehlo.convert %a : (tensor<4xf32>) -> tensor<4xi8>
  check.expect_eq_const %0, dense<[-1, 127, -128, 0]> : tensor<4xi8>
  %1 = stablehlo.convert %a : (tensor<4xf32>) -> tensor<4xui8>
  check.expect_eq_const %1, dense<[0, 255, 0, 0]> : tensor<4xui8>
  %2 = stablehlo.convert %a : (tensor<4xf32>) -> tensor<4xi1>
  check.expect_eq_const %2, dense<true> : tensor<4xi1>
  return
}

func.func @half_precision_rounds_after_each_op() {
  %a = stablehlo.constant dense<[256.0, 258.0]> : tensor<2xbf16>
  %b = stablehlo.constant dense<1.0> : tensor<2xbf16>
  %0 = stablehlo.add %a, %b : tensor<2xbf16>
  check.expect_eq_const %0, dense<[256.0, 260.0]> : tensor<2xbf16>
  return
}

func.func @ties_round_as_the_op_says() {
  %a = stablehlo.constant dense<[0.5, 1.5, -2.5]> : tensor<3xf32>
  %0 = stablehlo.round_nearest_even %a : tensor<3xf32>
  check.expect_eq_const %0, dense<[0.0, 2.0, -2.0]> : tensor<3xf32>
  %1 = stablehlo.round_nearest_afz %a : tensor<3xf32>
  check.expect_eq_const %1, dense<[1.0, 2.0, -3.0]> : tensor<3xf32>
  return
}

func.func @nan_propagates_and_has_a_place_in_the_total_order() {
  %a = stablehlo.constant dense<[1.0, 0x7FC00000, -0.0]> : tensor<3xf32>
  %b = stablehlo.constant dense<[0x7FC00000, 1.0, 0.0]> : tensor<3xf32>
  %0 = stablehlo.maximum %a, %b : tensor<3xf32>
  check.expect_almost_eq_const %0, dense<[0x7FC00000, 0x7FC00000, 0.0]> : tensor<3xf32>, tolerance = 1.0e-6
  %1 = stablehlo.compare LT, %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %1, dense<false> : tensor<3xi1>
  %2 = stablehlo.compare LT, %a, %b, TOTALORDER : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %2, dense<[true, false, true]> : tensor<3xi1>
  return
}

func.func @reduced_precision_rounds_and_overflows() {
  %a = stablehlo.constant dense<[2049.0, 2051.0, 65520.0, 1.0e-5]> : tensor<4xf32>
  %0 = stablehlo.reduce_precision %a, format = e5m10 : (tensor<4xf32>) -> tensor<4xf32>
  check.expect_eq_const %0, dense<[2048.0, 2052.0, 0x7F800000, 0.0]> : tensor<4xf32>
  return
}

func.func @bitcasts_are_little_endian() {
  %a = stablehlo.constant dense<1.0> : tensor<f32>
  %b = stablehlo.constant dense<[1, 2]> : tensor<2xui8>
  %0 = stablehlo.bitcast_convert %a : (tensor<f32>) -> tensor<4xui8>
  check.expect_eq_const %0, dense<[0, 0, 128, 63]> : tensor<4xui8>
  %1 = stablehlo.bitcast_convert %b : (tensor<2xui8>) -> tensor<i16>
  check.expect_eq_const %1, dense<513> : tensor<i16>
  return
}

func.func @complex_functions() {
  %z = stablehlo.constant dense<[(0.500000000000, -1.500000000000), (-2.000000000000, 0.250000000000)]> : tensor<2xcomplex<f64>>
  %0 = stablehlo.sqrt %z : tensor<2xcomplex<f64>>
  check.expect_almost_eq_const %0, dense<[(1.020083043209, -0.735234258616), (0.088216883516, 1.416962320790)]> : tensor<2xcomplex<f64>>, tolerance = 1.0e-10
  %1 = stablehlo.log %z : tensor<2xcomplex<f64>>
  check.expect_almost_eq_const %1, dense<[(0.458145365937, -1.249045772398), (0.700899273828, 3.017237659043)]> : tensor<2xcomplex<f64>>, tolerance = 1.0e-10
  %2 = stablehlo.tanh %z : tensor<2xcomplex<f64>>
  check.expect_almost_eq_const %2, dense<[(2.124799127743, -0.255149221814), (-0.968214572184, 0.017009461385)]> : tensor<2xcomplex<f64>>, tolerance = 1.0e-10
  %3 = stablehlo.exponential_minus_one %z : tensor<2xcomplex<f64>>
  check.expect_almost_eq_const %3, dense<[(-0.883374070981, -1.644591201831), (-0.868871962976, 0.033482484900)]> : tensor<2xcomplex<f64>>, tolerance = 1.0e-10
  %4 = stablehlo.log_plus_one %z : tensor<2xcomplex<f64>>
  check.expect_almost_eq_const %4, dense<[(0.752038698388, -0.785398163397), (0.030312310908, 2.896613990463)]> : tensor<2xcomplex<f64>>, tolerance = 1.0e-10
  %5 = stablehlo.power %z, %z : tensor<2xcomplex<f64>>
  check.expect_almost_eq_const %5, dense<[(0.049468487646, -0.186666255002), (0.105526156992, 0.047623996114)]> : tensor<2xcomplex<f64>>, tolerance = 1.0e-10
  return
}

func.func @special_functions() {
  %x = stablehlo.constant dense<[0.5, -0.25]> : tensor<2xf64>
  %n = stablehlo.constant dense<2.0> : tensor<2xf64>
  %far = stablehlo.constant dense<[1.0, -30.0]> : tensor<2xf64>
  %0 = chlo.digamma %x : tensor<2xf64> -> tensor<2xf64>
  check.expect_almost_eq_const %0, dense<[-1.963510026021, 2.914139120213]> : tensor<2xf64>, tolerance = 1.0e-10
  %1 = chlo.erf_inv %x : tensor<2xf64> -> tensor<2xf64>
  check.expect_almost_eq_const %1, dense<[0.476936276204, -0.225312055012]> : tensor<2xf64>, tolerance = 1.0e-10
  %2 = chlo.zeta %n, %x : tensor<2xf64>, tensor<2xf64> -> tensor<2xf64>
  check.expect_almost_eq_const %2, dense<[4.934802200545, 18.541879647672]> : tensor<2xf64>, tolerance = 1.0e-10
  %3 = chlo.bessel_i1e %far : tensor<2xf64> -> tensor<2xf64>
  check.expect_almost_eq_const %3, dense<[0.207910415350, -0.071916330599]> : tensor<2xf64>, tolerance = 1.0e-10
  return
}
