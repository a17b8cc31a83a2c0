// Ops that move elements.

func.func @rearrangements() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %0, dense<[[1, 4], [2, 5], [3, 6]]> : tensor<3x2xi32>
  %1 = stablehlo.reverse %x, dims = [1] : (tensor<2x3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %1, dense<[[3, 2, 1], [6, 5, 4]]> : tensor<2x3xi32>
  %2 = stablehlo.slice %x [1:2, 0:3:2] : (tensor<2x3xi32>) -> tensor<1x2xi32>
  check.expect_eq_const %2, dense<[[4, 6]]> : tensor<1x2xi32>
  %3 = stablehlo.broadcast_in_dim %x, dims = [2, 0] : (tensor<2x3xi32>) -> tensor<3x1x2xi32>
  check.expect_eq_const %3, dense<[[[1, 4]], [[2, 5]], [[3, 6]]]> : tensor<3x1x2xi32>
  return
}

func.func @negative_padding_crops_between_elements() {
  %x = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %v = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.pad %x, %v, low = [-1], high = [1], interior = [1]
      : (tensor<3xi32>, tensor<i32>) -> tensor<5xi32>
  check.expect_eq_const %0, dense<[0, 2, 0, 3, 0]> : tensor<5xi32>
  %1 = stablehlo.pad %x, %v, low = [4], high = [-5], interior = [0]
      : (tensor<3xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %1, dense<0> : tensor<2xi32>
  return
}

func.func @empty_tensors_take_no_room() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %none = stablehlo.constant dense<> : tensor<2x0xi32>
  %0 = stablehlo.concatenate %none, %x, %none, dim = 1
      : (tensor<2x0xi32>, tensor<2x3xi32>, tensor<2x0xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %0, dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  return
}

func.func @dynamic_starts_are_clamped() {
  %x = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %u = stablehlo.constant dense<0> : tensor<2xi32>
  %low = stablehlo.constant dense<-1> : tensor<i32>
  %high = stablehlo.constant dense<18446744073709551615> : tensor<ui64>
  %0 = stablehlo.dynamic_slice %x, %high, sizes = [2]
      : (tensor<4xi32>, tensor<ui64>) -> tensor<2xi32>
  check.expect_eq_const %0, dense<[3, 4]> : tensor<2xi32>
  %1 = stablehlo.dynamic_update_slice %x, %u, %low
      : (tensor<4xi32>, tensor<2xi32>, tensor<i32>) -> tensor<4xi32>
  check.expect_eq_const %1, dense<[0, 0, 3, 4]> : tensor<4xi32>
  return
}

func.func @gather_pairs_batches_and_clamps() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %i = stablehlo.constant dense<[9, 0]> : tensor<2xi32>
  %0 = "stablehlo.gather"(%x, %i) <{slice_sizes = array<i64: 1, 2>,
      dimension_numbers = #stablehlo.gather<offset_dims = [1], operand_batching_dims = [0],
          start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>}>
      : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %0, dense<[[2, 3], [4, 5]]> : tensor<2x2xi32>
  return
}

func.func @scatter_drops_elements_that_fall_outside() {
  %x = stablehlo.constant dense<0> : tensor<3xi32>
  %i = stablehlo.constant dense<[-1, 0, 9223372036854775807]> : tensor<3xi64>
  %u = stablehlo.constant dense<[[1, 2], [4, 8], [16, 32]]> : tensor<3x2xi32>
  %0 = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<
      update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<3xi32>, tensor<3xi64>, tensor<3x2xi32>) -> tensor<3xi32>
  check.expect_eq_const %0, dense<[6, 8, 0]> : tensor<3xi32>
  return
}

func.func @sizes_may_be_operands() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %shape = stablehlo.constant dense<[3, 2]> : tensor<2xi32>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %0, dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %1 = stablehlo.dynamic_iota %shape, dim = 1 : (tensor<2xi32>) -> tensor<3x2xf32>
  check.expect_eq_const %1, dense<[[0.0, 1.0], [0.0, 1.0], [0.0, 1.0]]> : tensor<3x2xf32>
  return
}
