// Each op prints as it is written here, also after a trip through the generic form or bytecode.
// RUN: weir-opt %s | FileCheck %s
// RUN: weir-opt %s --mlir-print-op-generic | weir-opt | FileCheck %s
// RUN: weir-opt %s --emit-bytecode | weir-opt | FileCheck %s

// CHECK-LABEL: @elementwise
func.func @elementwise(%v: tensor<4xf32>, %s: tensor<f32>, %m: tensor<4x4xf32>, %i: tensor<i32>) {
  // CHECK: stablehlo.add {{%.*}}, {{%.*}} : tensor<4xf32>
  %0 = stablehlo.add %v, %v : tensor<4xf32>
  // CHECK: stablehlo.convert {{%.*}} : (tensor<4xf32>) -> tensor<4xbf16>
  %1 = stablehlo.convert %v : (tensor<4xf32>) -> tensor<4xbf16>
  // CHECK: stablehlo.compare LT, {{%.*}}, {{%.*}}, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %2 = stablehlo.compare LT, %v, %0, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  // CHECK: stablehlo.select {{%.*}}, {{%.*}}, {{%.*}} : tensor<4xi1>, tensor<4xf32>
  %3 = stablehlo.select %2, %v, %0 : tensor<4xi1>, tensor<4xf32>
  // CHECK: stablehlo.clamp {{%.*}}, {{%.*}}, {{%.*}} : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %4 = stablehlo.clamp %s, %v, %s : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  // CHECK: stablehlo.complex {{%.*}}, {{%.*}} : tensor<4xcomplex<f32>>
  %5 = stablehlo.complex %v, %v : tensor<4xcomplex<f32>>
  // CHECK: stablehlo.reduce_precision {{%.*}}, format = e5m10 : tensor<4xf32>
  %6 = stablehlo.reduce_precision %v, format = e5m10 : tensor<4xf32>
  // CHECK: stablehlo.exponential {{%.*}} {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
  %7 = stablehlo.exponential %v {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
  return
}

// CHECK-LABEL: @movement
func.func @movement(%v: tensor<4xf32>, %s: tensor<f32>, %m: tensor<4x4xf32>, %i: tensor<i32>) {
  // CHECK: stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %0 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  // CHECK: stablehlo.iota dim = 1 : tensor<4x4xf32>
  %1 = stablehlo.iota dim = 1 : tensor<4x4xf32>
  // CHECK: stablehlo.broadcast_in_dim {{%.*}}, dims = [1] : (tensor<4xf32>) -> tensor<4x4xf32>
  %2 = stablehlo.broadcast_in_dim %v, dims = [1] : (tensor<4xf32>) -> tensor<4x4xf32>
  // CHECK: stablehlo.concatenate {{%.*}}, {{%.*}}, dim = 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %3 = stablehlo.concatenate %v, %v, dim = 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  // CHECK: stablehlo.pad {{%.*}}, {{%.*}}, low = [-1], high = [2], interior = [1] : (tensor<4xf32>, tensor<f32>) -> tensor<8xf32>
  %4 = stablehlo.pad %v, %s, low = [-1], high = [2], interior = [1] : (tensor<4xf32>, tensor<f32>) -> tensor<8xf32>
  // CHECK: stablehlo.slice {{%.*}} [0:4:3, 1:2] : (tensor<4x4xf32>) -> tensor<2x1xf32>
  %5 = stablehlo.slice %m [0:4:3, 1:2] : (tensor<4x4xf32>) -> tensor<2x1xf32>
  // CHECK: stablehlo.dynamic_slice {{%.*}}, {{%.*}}, sizes = [2] : (tensor<4xf32>, tensor<i32>) -> tensor<2xf32>
  %6 = stablehlo.dynamic_slice %v, %i, sizes = [2] : (tensor<4xf32>, tensor<i32>) -> tensor<2xf32>
  // CHECK: "stablehlo.gather"({{%.*}}, {{%.*}}) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (tensor<4xf32>, tensor<2xi32>) -> tensor<2xf32>
  %7 = "stablehlo.gather"(%v, %0) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1>}> : (tensor<4xf32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// CHECK-LABEL: @contractions
func.func @contractions(%v: tensor<4xf32>, %s: tensor<f32>, %m: tensor<4x4xf32>, %i: tensor<i32>, %x: tensor<1x4x4xf32>) {
  // CHECK: stablehlo.dot_general {{%.*}}, {{%.*}}, batching_dims = [0] x [1], contracting_dims = [1] x [0], precision = [DEFAULT, HIGHEST] : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4xf32>
  %0 = stablehlo.dot_general %m, %m, batching_dims = [0] x [1], contracting_dims = [1] x [0], precision = [DEFAULT, HIGHEST] : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4xf32>
  // CHECK: stablehlo.dot_general {{%.*}}, {{%.*}}, contracting_dims = [] x [] : (tensor<4xf32>, tensor<4xf32>) -> tensor<4x4xf32>
  %1 = stablehlo.dot_general %v, %v, contracting_dims = [] x [] : (tensor<4xf32>, tensor<4xf32>) -> tensor<4x4xf32>
  // CHECK: stablehlo.convolution({{%.*}}, {{%.*}}) dim_numbers = [b, 0, f]x[0, i, o]->[f, b, 0], window = {stride = [2], pad = {{\[\[}}1, 0]], rhs_dilate = [3], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4xf32>, tensor<1x4x4xf32>) -> tensor<4x1x3xf32>
  %2 = stablehlo.convolution(%x, %x) dim_numbers = [b, 0, f]x[0, i, o]->[f, b, 0], window = {stride = [2], pad = [[1, 0]], rhs_dilate = [3], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4xf32>, tensor<1x4x4xf32>) -> tensor<4x1x3xf32>
  // CHECK: stablehlo.fft {{%.*}}, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  %3 = stablehlo.fft %v, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  // CHECK: stablehlo.cholesky {{%.*}}, lower = true : tensor<4x4xf32>
  %4 = stablehlo.cholesky %m, lower = true : tensor<4x4xf32>
  return
}

// CHECK-LABEL: @regions
func.func @regions(%v: tensor<4xf32>, %s: tensor<f32>, %m: tensor<4x4xf32>, %i: tensor<i32>) {
  // CHECK: stablehlo.reduce({{%.*}} init: {{%.*}}) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %0 = stablehlo.reduce(%v init: %s) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  // CHECK: stablehlo.reduce({{%.*}} init: {{%.*}}), ({{%.*}} init: {{%.*}}) across dimensions = [0] : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %1:2 = stablehlo.reduce(%v init: %s), (%v init: %s) across dimensions = [0] : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
   // CHECK: reducer({{%.*}}: tensor<f32>, {{%.*}}: tensor<f32>) ({{%.*}}: tensor<f32>, {{%.*}}: tensor<f32>) {
   reducer(%a: tensor<f32>, %c: tensor<f32>) (%b: tensor<f32>, %d: tensor<f32>) {
    // CHECK: stablehlo.return {{%.*}}, {{%.*}} : tensor<f32>, tensor<f32>
    stablehlo.return %a, %d : tensor<f32>, tensor<f32>
  }
  // CHECK: stablehlo.while({{%.*}} = {{%.*}}, {{%.*}} = {{%.*}}) : tensor<i32>, tensor<4xf32>
  %2:2 = stablehlo.while(%n = %i, %x = %v) : tensor<i32>, tensor<4xf32>
  cond {
    // CHECK: stablehlo.compare NE, {{%.*}}, {{%.*}} : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %more = stablehlo.compare NE, %n, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    // CHECK: stablehlo.return {{%.*}} : tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    // CHECK: stablehlo.return {{%.*}}, {{%.*}} : tensor<i32>, tensor<4xf32>
    stablehlo.return %n, %x : tensor<i32>, tensor<4xf32>
  }
  return
}

// CHECK-LABEL: @structure
func.func @structure(%v: tensor<4xf32>, %s: tensor<f32>, %m: tensor<4x4xf32>, %i: tensor<i32>) {
  // CHECK: stablehlo.tuple {{%.*}}, {{%.*}} : tuple<tensor<4xf32>, tensor<i32>>
  %0 = stablehlo.tuple %v, %i : tuple<tensor<4xf32>, tensor<i32>>
  // CHECK: stablehlo.get_tuple_element {{%.*}}[1] : (tuple<tensor<4xf32>, tensor<i32>>) -> tensor<i32>
  %1 = stablehlo.get_tuple_element %0[1] : (tuple<tensor<4xf32>, tensor<i32>>) -> tensor<i32>
  // CHECK: stablehlo.optimization_barrier {{%.*}}, {{%.*}} : tensor<4xf32>, tensor<i32>
  %2:2 = stablehlo.optimization_barrier %v, %i : tensor<4xf32>, tensor<i32>
  // CHECK: stablehlo.create_token : !stablehlo.token
  %3 = stablehlo.create_token : !stablehlo.token
  // CHECK: stablehlo.custom_call @my.call({{%.*}}) {has_side_effect = true} : (tensor<4xf32>) -> tensor<4xf32>
  %4 = stablehlo.custom_call @my.call(%v) {has_side_effect = true} : (tensor<4xf32>) -> tensor<4xf32>
  // CHECK: stablehlo.composite "my.op" {{%.*}}, {{%.*}}, {{%.*}}, {{%.*}} {decomposition = @movement} : (tensor<4xf32>, tensor<f32>, tensor<4x4xf32>, tensor<i32>) -> ()
  stablehlo.composite "my.op" %v, %s, %m, %i {decomposition = @movement} : (tensor<4xf32>, tensor<f32>, tensor<4x4xf32>, tensor<i32>) -> ()
  // CHECK: "stablehlo.all_gather"({{%.*}}) <{all_gather_dim = 0 : i64, replica_groups = dense<{{\[\[}}0, 1]]> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<8xf32>
  %5 = "stablehlo.all_gather"(%v) <{all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<8xf32>
  // CHECK: stablehlo.uniform_quantize {{%.*}} : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01>>
  %6 = stablehlo.uniform_quantize %v : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01>>
  return
}

// CHECK-LABEL: @other_dialects
func.func @other_dialects(%v: tensor<4xf32>, %s: tensor<f32>, %m: tensor<4x4xf32>, %i: tensor<i32>) {
  // CHECK: chlo.zeta {{%.*}}, {{%.*}} : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  %0 = chlo.zeta %v, %v : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  // CHECK: chlo.top_k({{%.*}}, k = 2) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
  %1:2 = chlo.top_k(%v, k = 2) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
  // CHECK: sdy.sharding_constraint {{%.*}} <@mesh, [{"x", ?}, {}]> : tensor<4x4xf32>
  %2 = sdy.sharding_constraint %m <@mesh, [{"x", ?}, {}]> : tensor<4x4xf32>
  // CHECK: check.expect_close {{%.*}}, {{%.*}}, max_ulp_difference = 2 : tensor<4xf32>, tensor<4xf32>
  check.expect_close %v, %0, max_ulp_difference = 2 : tensor<4xf32>, tensor<4xf32>
  // CHECK: check.expect_almost_eq_const {{%.*}}, dense<1.000000e+00> : tensor<f32>, tolerance = 5.000000e-01
  check.expect_almost_eq_const %s, dense<1.000000e+00> : tensor<f32>, tolerance = 5.000000e-01
  return
}

// CHECK: sdy.mesh @mesh = <["x"=2]>
sdy.mesh @mesh = <["x"=2]>

// CHECK-LABEL: @reads_a_byte_for_each_boolean
func.func @reads_a_byte_for_each_boolean() {
  // CHECK: dense<[true, false, true]>
  %0 = stablehlo.constant dense<"0x010001"> : tensor<3xi1>
  return
}

#rows = affine_map<()[s0] -> (s0, 4)>

// CHECK-LABEL: @takes_a_symbolic_slice_size
func.func @takes_a_symbolic_slice_size(%x: tensor<?x4xf32, #rows>, %i: tensor<i32>) {
  // CHECK: sizes = [-1, 4]
  %0 = stablehlo.dynamic_slice %x, %i, %i, sizes = [-1, 4]
      : (tensor<?x4xf32, #rows>, tensor<i32>, tensor<i32>) -> tensor<?x4xf32, #rows>
  return
}
