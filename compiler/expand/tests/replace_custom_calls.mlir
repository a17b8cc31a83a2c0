// RUN: weir-opt %s --split-input-file --verify-diagnostics --stablehlo-replace-custom-calls | FileCheck %s

// CHECK-LABEL: @calls_become_ops
// CHECK-NEXT: %[[ERF:.*]] = chlo.erf %arg0
// CHECK-NEXT: chlo.top_k(%[[ERF]], k = 2)
// CHECK: @weir.check(%arg1) {{.*}}b must be even
func.func @calls_become_ops(%x: tensor<4xf32>, %ok: tensor<i1>) -> tensor<2xf32> {
  %0 = stablehlo.custom_call @mhlo.erf(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1:2 = stablehlo.custom_call @mhlo.topk(%0) {mhlo.attributes = {k = 2}}
      : (tensor<4xf32>) -> (tensor<2xf32>, tensor<2xi32>)
  stablehlo.custom_call @shape_assertion(%ok) {error_message = "b must be even"} : (tensor<i1>) -> ()
  return %1#0 : tensor<2xf32>
}

// -----

// expected-error @below {{(mhlo.topk): the parameter 'k' is missing}}
func.func @a_malformed_call_is_refused(%x: tensor<4xf32>) {
  %0:2 = stablehlo.custom_call @mhlo.topk(%x) : (tensor<4xf32>) -> (tensor<2xf32>, tensor<2xi32>)
  return
}
