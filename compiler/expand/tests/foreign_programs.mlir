// Self-checking programs that the reference engine can run only once they have been expanded.

!matrix = tensor<2x2xf32>
!halves = tensor<3x!quant.uniform<i8:f32, 0.5:10>>
!per_axis = tensor<3x!quant.uniform<u8:f32:0, {1.0, 2.0, 4.0:100}>>

func.func @quantized_arithmetic_rounds_and_saturates() {
  %x = stablehlo.constant dense<[0.75, -3.0, 40.0]> : tensor<3xf32>
  %q = stablehlo.uniform_quantize %x : (tensor<3xf32>) -> !halves
  %sum = stablehlo.add %q, %q : !halves
  %0 = stablehlo.uniform_dequantize %sum : (!halves) -> tensor<3xf32>
  check.expect_eq_const %0, dense<[2.0, -6.0, 58.5]> : tensor<3xf32>
  %other = stablehlo.uniform_quantize %q : (!halves) -> !per_axis
  %1 = stablehlo.bitcast_convert %other : (!per_axis) -> tensor<3xui8>
  check.expect_eq_const %1, dense<[1, 0, 110]> : tensor<3xui8>
  return
}

func.func @lu_swaps_rows_and_reports_a_singular_step() {
  %a = stablehlo.constant dense<[[1.0, 2.0], [2.0, 4.0]]> : !matrix
  %0:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%a) : (!matrix) -> (!matrix, tensor<2xi32>, tensor<i32>)
  check.expect_eq_const %0#0, dense<[[2.0, 4.0], [0.5, 0.0]]> : !matrix
  check.expect_eq_const %0#1, dense<2> : tensor<2xi32>
  check.expect_eq_const %0#2, dense<2> : tensor<i32>
  return
}

func.func @qr_packs_its_reflections() {
  %a = stablehlo.constant dense<[[3.0, 5.0], [4.0, 0.0]]> : !matrix
  %0:2 = stablehlo.custom_call @lapack_sgeqrf_ffi(%a) : (!matrix) -> (!matrix, tensor<2xf32>)
  check.expect_almost_eq_const %0#0, dense<[[-5.0, -3.0], [0.5, -4.0]]> : !matrix
  %q = stablehlo.custom_call @lapack_sorgqr_ffi(%0#0, %0#1) : (!matrix, tensor<2xf32>) -> !matrix
  check.expect_almost_eq_const %q, dense<[[-0.6, -0.8], [-0.8, 0.6]]> : !matrix
  return
}

func.func @lapack_takes_its_options_as_letters() {
  %a = stablehlo.constant dense<[[4.0, 2.0], [2.0, 10.0]]> : !matrix
  %0:2 = stablehlo.custom_call @lapack_spotrf_ffi(%a) {mhlo.backend_config = {uplo = 76 : ui8}}
      : (!matrix) -> (!matrix, tensor<i32>)
  check.expect_eq_const %0#1, dense<0> : tensor<i32>
  %1 = stablehlo.custom_call @lapack_strsm_ffi(%0#0, %a)
      {mhlo.backend_config = {diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}}
      : (!matrix, !matrix) -> !matrix
  check.expect_almost_eq_const %1, dense<[[2.0, 1.0], [0.0, 3.0]]> : !matrix
  return
}

func.func @eigenvalues_ascend_and_singular_values_descend() {
  %a = stablehlo.constant dense<[[1.0, 9.0], [2.0, -2.0]]> : !matrix
  %0:3 = stablehlo.custom_call @lapack_ssyevd_ffi(%a) {mhlo.backend_config = {uplo = 76 : ui8}}
      : (!matrix) -> (!matrix, tensor<2xf32>, tensor<i32>)
  check.expect_almost_eq_const %0#1, dense<[-3.0, 2.0]> : tensor<2xf32>
  %b = stablehlo.constant dense<[[3.0, 6.0], [4.0, 8.0]]> : !matrix
  %1:5 = stablehlo.custom_call @lapack_sgesdd_ffi(%b) {mhlo.backend_config = {mode = 65 : ui8}}
      : (!matrix) -> (!matrix, tensor<2xf32>, !matrix, !matrix, tensor<i32>)
  check.expect_almost_eq_const %1#1, dense<[11.18034, 0.0]> : tensor<2xf32>
  %sizes = stablehlo.abs %1#2 : !matrix
  check.expect_almost_eq_const %sizes, dense<[[0.6, 0.8], [0.8, 0.6]]> : !matrix
  return
}

func.func private @sum(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.add %a, %b : tensor<f32>
  return %0 : tensor<f32>
}

!size = tensor<1xi32>

func.func @a_window_may_have_a_computed_size() {
  %x = stablehlo.constant dense<[1.0, 2.0, 4.0]> : tensor<3xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %one = stablehlo.constant dense<1> : !size
  %two = stablehlo.add %one, %one : !size
  %padding = stablehlo.constant dense<0> : tensor<1x2xi32>
  %0 = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %zero, %two, %one, %one, %one, %padding)
      {called_computations = [@sum]}
      : (tensor<3xf32>, tensor<f32>, !size, !size, !size, !size, tensor<1x2xi32>) -> tensor<?xf32>
  %expected = stablehlo.constant dense<[3.0, 6.0]> : tensor<2xf32>
  stablehlo.custom_call @check.expect_eq(%0, %expected) : (tensor<?xf32>, tensor<2xf32>) -> ()
  return
}
