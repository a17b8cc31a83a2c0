// RUN: weir-opt %s --split-input-file --verify-diagnostics

func.func @mixed_element_types(%v: tensor<4xf32>, %i: tensor<i32>) {
  // expected-error @below {{differ in element type}}
  %0 = stablehlo.add %v, %i : (tensor<4xf32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @mixed_shapes(%v: tensor<4xf32>, %m: tensor<4x4xf32>) {
  // expected-error @below {{the operands' shapes differ: [4] and [4,4]}}
  %0 = stablehlo.add %v, %m : (tensor<4xf32>, tensor<4x4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @integer_operand_of_sine(%i: tensor<i32>) {
  // expected-error @below {{does not take an operand of type tensor<i32>}}
  %0 = stablehlo.sine %i : tensor<i32>
  return
}

// -----

func.func @missing_operand(%v: tensor<4xf32>) {
  // expected-error @below {{takes 2 operands, not 1}}
  %0 = "stablehlo.add"(%v) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @missing_attribute(%v: tensor<4xf32>) {
  // expected-error @below {{needs the attribute 'permutation'}}
  %0 = "stablehlo.transpose"(%v) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @attribute_of_wrong_type(%v: tensor<4xf32>) {
  // expected-error @below {{'permutation' must be an array<i64>}}
  %0 = "stablehlo.transpose"(%v) <{permutation = 0}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @unknown_property(%v: tensor<4xf32>) {
  // expected-error @below {{unknown property "order"}}
  %0 = "stablehlo.transpose"(%v) <{order = 0}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @unknown_keyword(%v: tensor<4xf32>) {
  // expected-error @below {{unknown keyword 'axes'}}
  %0 = stablehlo.reverse %v, axes = [0] : tensor<4xf32>
  return
}

// -----

func.func @repeated_axis(%m: tensor<4x4xf32>) {
  // expected-error @below {{permutation has 0 twice}}
  %0 = stablehlo.transpose %m, dims = [0, 0] : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @wrong_result_shape(%v: tensor<4xf32>) {
  // expected-error @below {{result 0 must be [8] of f32}}
  %0 = stablehlo.concatenate %v, %v, dim = 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @reshape_that_loses_elements(%m: tensor<4x4xf32>) {
  // expected-error @below {{numbers of elements differ}}
  %0 = stablehlo.reshape %m : (tensor<4x4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @slice_out_of_bounds(%v: tensor<4xf32>) {
  // expected-error @below {{the range 1:5 is outside dimension 0}}
  %0 = stablehlo.slice %v [1:5] : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @padding_that_overflows(%v: tensor<4xf32>, %s: tensor<f32>) {
  // expected-error @below {{a size overflows}}
  %0 = stablehlo.pad %v, %s, low = [0], high = [0], interior = [4611686018427387904] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @symbolic_size_of_a_static_result(%v: tensor<4xf32>, %i: tensor<i32>) {
  // expected-error @below {{a slice of -1 does not fit}}
  %0 = stablehlo.dynamic_slice %v, %i, sizes = [-1] : (tensor<4xf32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @gather_of_too_long_a_slice(%v: tensor<4xf32>, %i: tensor<i32>) {
  // expected-error @below {{a slice of 5 does not fit}}
  %0 = "stablehlo.gather"(%v, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0]>, slice_sizes = array<i64: 5>}> : (tensor<4xf32>, tensor<i32>) -> tensor<5xf32>
  return
}

// -----

func.func @scatter_of_too_many_updates(%v: tensor<4xf32>, %i: tensor<i32>, %long: tensor<5xf32>) {
  // expected-error @below {{does not fit in the inputs}}
  %0 = "stablehlo.scatter"(%v, %i, %long) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0]>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) : (tensor<4xf32>, tensor<i32>, tensor<5xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @unequal_contracting_dimensions(%v: tensor<4xf32>, %long: tensor<5xf32>) {
  // expected-error @below {{contracting dimensions differ: 4 and 5}}
  %0 = stablehlo.dot_general %v, %long, contracting_dims = [0] x [0] : (tensor<4xf32>, tensor<5xf32>) -> tensor<f32>
  return
}

// -----

func.func @indivisible_groups(%m: tensor<4x4xf32>) {
  // expected-error @below {{cannot be split into 3 groups}}
  %0 = stablehlo.convolution(%m, %m) dim_numbers = [b, f]x[i, o]->[b, f], window = {} {batch_group_count = 1, feature_group_count = 3} : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @window_without_a_stride(%v: tensor<4xf32>, %s: tensor<f32>) {
  // expected-error @below {{window_strides must be positive}}
  %0 = "stablehlo.reduce_window"(%v, %s) <{window_dimensions = array<i64: 1>, window_strides = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

func.func @comparator_that_is_no_predicate(%v: tensor<4xf32>) {
  // expected-error @below {{region 0 must return tensor<i1>}}
  %0 = "stablehlo.sort"(%v) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @branches_that_disagree(%s: tensor<f32>, %i: tensor<i32>) {
  // expected-error @below {{branch 0 must return tensor<4xf32>}}
  %0 = "stablehlo.case"(%i) ({
    stablehlo.return %s : tensor<f32>
  }) : (tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @process_in_two_groups(%v: tensor<4xf32>) {
  // expected-error @below {{replica_groups has an id twice}}
  %0 = "stablehlo.collective_broadcast"(%v) <{replica_groups = dense<0> : tensor<2x1xi64>}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @endless_groups(%v: tensor<4xf32>) {
  // expected-error @below {{replica_groups has more than 1048576 ids}}
  %0 = "stablehlo.collective_broadcast"(%v) <{replica_groups = dense<-1> : tensor<1000000x1000000xi64>}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @check_of_floats(%v: tensor<4xf32>) {
  // expected-error @below {{must test one tensor of i1}}
  stablehlo.custom_call @weir.check(%v) {weir.message = "no"} : (tensor<4xf32>) -> ()
  return
}
