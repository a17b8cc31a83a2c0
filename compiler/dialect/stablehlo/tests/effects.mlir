// MLIR's own passes know which ops are pure, equal and safe to inline.
// RUN: weir-opt %s --inline --cse | FileCheck %s

func.func private @flip(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.reverse %x, dims = [0] : tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: @merges_only_ops_with_equal_attributes
// CHECK-NEXT: %[[ROWS:.*]] = stablehlo.reverse %arg0, dims = [0]
// CHECK-NEXT: %[[COLUMNS:.*]] = stablehlo.reverse %arg0, dims = [1]
// CHECK-NEXT: return %[[ROWS]], %[[ROWS]], %[[COLUMNS]]
func.func @merges_only_ops_with_equal_attributes(%x: tensor<2x2xf32>)
    -> (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>) {
  %0 = call @flip(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.reverse %x, dims = [0] : tensor<2x2xf32>
  %2 = stablehlo.reverse %x, dims = [1] : tensor<2x2xf32>
  return %0, %1, %2 : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: @keeps_a_check_inside_an_unused_op
// CHECK-NEXT: stablehlo.case
// CHECK-NEXT: @weir.check
func.func @keeps_a_check_inside_an_unused_op(%i: tensor<i32>, %ok: tensor<i1>) {
  %unused = stablehlo.not %ok : tensor<i1>
  "stablehlo.case"(%i) ({
    stablehlo.custom_call @weir.check(%ok) {has_side_effect = true, weir.message = "no"} : (tensor<i1>) -> ()
    stablehlo.return
  }) : (tensor<i32>) -> ()
  return
}
