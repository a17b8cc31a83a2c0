// Contractions, reductions, windows and sorting.

func.func @long_sums_stay_accurate() {
  %x = stablehlo.constant dense<0.1> : tensor<1000000xf32>
  %one = stablehlo.constant dense<1.0> : tensor<1000000xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0]
      : (tensor<1000000xf32>, tensor<f32>) -> tensor<f32>
  check.expect_almost_eq_const %0, dense<100000.0> : tensor<f32>, tolerance = 0.05
  %1 = stablehlo.dot_general %x, %one, contracting_dims = [0] x [0]
      : (tensor<1000000xf32>, tensor<1000000xf32>) -> tensor<f32>
  check.expect_almost_eq_const %1, dense<100000.0> : tensor<f32>, tolerance = 0.05
  return
}

func.func @an_empty_reduction_gives_its_initial_value() {
  %x = stablehlo.constant dense<> : tensor<0x2xi32>
  %v = stablehlo.constant dense<7> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %v) applies stablehlo.maximum across dimensions = [0]
      : (tensor<0x2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %0, dense<7> : tensor<2xi32>
  return
}

func.func @products_widen_before_they_sum() {
  %a = stablehlo.constant dense<[[100, 100], [-100, 1]]> : tensor<2x2xi8>
  %0 = stablehlo.dot_general %a, %a, batching_dims = [0] x [1], contracting_dims = [1] x [0]
      : (tensor<2x2xi8>, tensor<2x2xi8>) -> tensor<2xi32>
  check.expect_eq_const %0, dense<[0, -9999]> : tensor<2xi32>
  return
}

func.func @convolution_dilates_pads_and_reverses() {
  %x = stablehlo.constant dense<[[[1], [2], [3]]]> : tensor<1x3x1xi32>
  %k = stablehlo.constant dense<[[[1]], [[10]]]> : tensor<2x1x1xi32>
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
      window = {pad = [[1, 0]], lhs_dilate = [2], reverse = [true]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x3x1xi32>, tensor<2x1x1xi32>) -> tensor<1x5x1xi32>
  check.expect_eq_const %0, dense<[[[1], [10], [2], [20], [3]]]> : tensor<1x5x1xi32>
  %1 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
      window = {pad = [[0, 2]], stride = [2], rhs_dilate = [2]}
      {feature_group_count = 1, batch_group_count = 1}
      : (tensor<1x3x1xi32>, tensor<2x1x1xi32>) -> tensor<1x2x1xi32>
  check.expect_eq_const %1, dense<[[[31], [3]]]> : tensor<1x2x1xi32>
  return
}

func.func @feature_groups_stay_apart() {
  %x = stablehlo.constant dense<[[[1, 2]]]> : tensor<1x1x2xi32>
  %k = stablehlo.constant dense<[[[1, 10, 100, 1000]]]> : tensor<1x1x4xi32>
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
      window = {}
      {feature_group_count = 2, batch_group_count = 1}
      : (tensor<1x1x2xi32>, tensor<1x1x4xi32>) -> tensor<1x1x4xi32>
  check.expect_eq_const %0, dense<[[[1, 10, 200, 2000]]]> : tensor<1x1x4xi32>
  return
}

func.func @batch_groups_become_features() {
  %x = stablehlo.constant dense<[[[1]], [[2]], [[3]], [[4]]]> : tensor<4x1x1xi32>
  %k = stablehlo.constant dense<[[[1, 10]]]> : tensor<1x1x2xi32>
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
      window = {}
      {feature_group_count = 1, batch_group_count = 2}
      : (tensor<4x1x1xi32>, tensor<1x1x2xi32>) -> tensor<2x1x2xi32>
  check.expect_eq_const %0, dense<[[[1, 30]], [[2, 40]]]> : tensor<2x1x2xi32>
  return
}

func.func @windows_are_padded_with_the_initial_value() {
  %x = stablehlo.constant dense<[-5, -1, -7, -3]> : tensor<4xi32>
  %v = stablehlo.constant dense<-6> : tensor<i32>
  %0 = "stablehlo.reduce_window"(%x, %v) <{window_dimensions = array<i64: 2>,
      window_dilations = array<i64: 2>, padding = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.maximum %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<4xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %0, dense<[-5, -1, -6]> : tensor<3xi32>
  return
}

func.func @the_first_maximum_takes_the_gradient_and_padding_never_does() {
  %x = stablehlo.constant dense<[-3.0, -1.0, -1.0, -2.0]> : tensor<4xf32>
  %s = stablehlo.constant dense<[1.0, 2.0, 4.0, 8.0, 16.0]> : tensor<5xf32>
  %v = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = "stablehlo.select_and_scatter"(%x, %s, %v)
      <{window_dimensions = array<i64: 2>, padding = dense<1> : tensor<1x2xi64>}> ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %r = stablehlo.compare GE, %p, %q : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }, {
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %r = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) : (tensor<4xf32>, tensor<5xf32>, tensor<f32>) -> tensor<4xf32>
  check.expect_eq_const %0, dense<[1.0, 6.0, 8.0, 16.0]> : tensor<4xf32>
  return
}

func.func @a_product_of_floats_into_integers_keeps_their_signs() {
  %x = stablehlo.constant dense<[-3.0, 4.0]> : tensor<2xf32>
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0]
      : (tensor<2xf32>, tensor<2xf32>) -> tensor<i32>
  check.expect_eq_const %0, dense<25> : tensor<i32>
  return
}

func.func @sorting_is_stable() {
  %k = stablehlo.constant dense<[2, 1, 2, 0, 1]> : tensor<5xi32>
  %v = stablehlo.constant dense<[0, 1, 2, 3, 4]> : tensor<5xi8>
  %0:2 = "stablehlo.sort"(%k, %v) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>, %u: tensor<i8>, %w: tensor<i8>):
    %r = stablehlo.compare LT, %p, %q : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }) : (tensor<5xi32>, tensor<5xi8>) -> (tensor<5xi32>, tensor<5xi8>)
  check.expect_eq_const %0#0, dense<[0, 1, 1, 2, 2]> : tensor<5xi32>
  check.expect_eq_const %0#1, dense<[3, 1, 4, 0, 2]> : tensor<5xi8>
  %1:2 = chlo.top_k(%k, k = 3) : tensor<5xi32> -> (tensor<3xi32>, tensor<3xi32>)
  check.expect_eq_const %1#0, dense<[2, 2, 1]> : tensor<3xi32>
  check.expect_eq_const %1#1, dense<[0, 2, 1]> : tensor<3xi32>
  return
}
