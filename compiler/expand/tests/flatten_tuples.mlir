// RUN: weir-opt %s --split-input-file --verify-diagnostics --stablehlo-flatten-tuples | FileCheck %s

!pair = tuple<tensor<i1>, tensor<f32>>

// CHECK-LABEL: @a_loop_carries_the_elements
// CHECK-NEXT: %[[LOOP:.*]]:2 = stablehlo.while(%[[MORE:.*]] = %arg0, %{{.*}} = %arg1)
// CHECK-NEXT: cond
// CHECK-NEXT: stablehlo.return %[[MORE]]
// CHECK: return %[[LOOP]]#1
func.func @a_loop_carries_the_elements(%p: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.tuple %p, %x : !pair
  %1 = stablehlo.while(%state = %0) : !pair
  cond {
    %more = stablehlo.get_tuple_element %state[0] : (!pair) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    stablehlo.return %state : !pair
  }
  %2 = stablehlo.get_tuple_element %1[1] : (!pair) -> tensor<f32>
  return %2 : tensor<f32>
}

// -----

// expected-error @below {{(stablehlo.outfeed): a compiled program has no channels or feeds}}
func.func @a_feed_is_refused(%x: tensor<f32>) {
  %0 = stablehlo.create_token : !stablehlo.token
  %1 = "stablehlo.outfeed"(%x, %0) : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}
