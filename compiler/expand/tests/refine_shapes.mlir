// RUN: weir-opt %s --split-input-file --verify-diagnostics --stablehlo-refine-shapes | FileCheck %s

// CHECK-LABEL: @sizes_follow_from_shapes
// CHECK-SAME: -> tensor<6xf32>
// CHECK: %[[SIZE:.*]] = stablehlo.constant dense<6>
// CHECK-NEXT: stablehlo.dynamic_iota %[[SIZE]], dim = 0 : (tensor<1xi32>) -> tensor<6xf32>
func.func @sizes_follow_from_shapes(%x: tensor<3xf32>) -> tensor<?xf32> {
  %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<3xf32>) -> tensor<i32>
  %1 = stablehlo.reshape %0 : (tensor<i32>) -> tensor<1xi32>
  %2 = stablehlo.add %1, %1 : tensor<1xi32>
  %3 = stablehlo.dynamic_iota %2, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  %4 = stablehlo.negate %3 : tensor<?xf32>
  return %4 : tensor<?xf32>
}

// CHECK-LABEL: @a_gather_becomes_static
// CHECK: "stablehlo.gather"(%arg0, %arg1) {{.*}} slice_sizes = array<i64: 2>{{.*}} -> tensor<2xf32>
func.func @a_gather_becomes_static(%x: tensor<3xf32>, %i: tensor<i32>) -> tensor<?xf32> {
  %sizes = stablehlo.constant dense<2> : tensor<1xi32>
  %0 = "stablehlo.dynamic_gather"(%x, %i, %sizes)
      <{dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0]>}>
      : (tensor<3xf32>, tensor<i32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @a_slice_of_known_size_may_move
// CHECK: stablehlo.dynamic_slice %arg0, %{{.*}}, sizes = [2]
func.func @a_slice_of_known_size_may_move(%x: tensor<5xf32>, %start: tensor<1xi32>) -> tensor<?xf32> {
  %size = stablehlo.constant dense<2> : tensor<1xi32>
  %stride = stablehlo.constant dense<1> : tensor<1xi32>
  %limit = stablehlo.add %start, %size : tensor<1xi32>
  %0 = stablehlo.real_dynamic_slice %x, %start, %limit, %stride
      : (tensor<5xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

// expected-error @below {{the numbers of elements differ: 3 and 4}}
func.func @sizes_that_do_not_fit_are_refused(%x: tensor<3xf32>) {
  %sizes = stablehlo.constant dense<4> : tensor<1xi32>
  %0 = stablehlo.dynamic_reshape %x, %sizes : (tensor<3xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}
