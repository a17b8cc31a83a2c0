// RUN: split-file %s %t
// RUN: weir-opt -xla-legalize-tf %t/good.mlir | FileCheck %s
// RUN: not weir-opt -xla-legalize-tf %t/bad.mlir 2>&1 | FileCheck %s --check-prefix=ERROR

//--- good.mlir

// CHECK-LABEL: @broadcasts_explicitly
// CHECK-NEXT: %[[Y:.*]] = stablehlo.broadcast_in_dim %arg1, dims = [1]
// CHECK-NEXT: stablehlo.add %arg0, %[[Y]]
func.func @broadcasts_explicitly(%x: tensor<2x3xf32>, %y: tensor<3xf32>) -> tensor<*xf32> {
  %0 = "tf.AddV2"(%x, %y) : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @lists_its_guards
// CHECK-SAME: weir.guards = ["{{.*}} == 0"]
// CHECK: stablehlo.dynamic_reshape
func.func @lists_its_guards(%x: tensor<?xf32>) -> tensor<?x2xf32> {
  %shape = "tf.Const"() {value = dense<[-1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.Reshape"(%x, %shape) : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: @a_loop_carries_only_what_changes
// CHECK: stablehlo.while(%[[X:[a-zA-Z_0-9]*]] = %arg0) : tensor<f32>
// CHECK: stablehlo.subtract %[[X]], %arg1
// CHECK-NOT: func.func
func.func @a_loop_carries_only_what_changes(%x: tensor<f32>, %step: tensor<f32>) -> tensor<f32> {
  %0:2 = "tf.While"(%x, %step) {cond = @cond, body = @body, is_stateless = true}
      : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %0#0 : tensor<f32>
}

func.func private @cond(%x: tensor<f32>, %step: tensor<f32>) -> tensor<i1> {
  %0 = "tf.Greater"(%x, %step) : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %0 : tensor<i1>
}

func.func private @body(%x: tensor<f32>, %step: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.Sub"(%x, %step) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0, %step : tensor<f32>, tensor<f32>
}

//--- bad.mlir

// ERROR: node 'mystery' (NoSuchOp): the op is not supported
func.func @names_an_unknown_op(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.NoSuchOp"(%x) : (tensor<2xf32>) -> tensor<2xf32> loc("mystery")
  return %0 : tensor<2xf32>
}
