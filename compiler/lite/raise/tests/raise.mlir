// RUN: weir-opt %s --tfl-raise-to-tf --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @an_activation_follows_its_op
// CHECK-SAME: tf.entry_function = {inputs = "x", outputs = "y"}
// CHECK: %[[SUM:.*]] = "tf.AddV2"(%arg0, %arg0)
// CHECK: "tf.Relu6"(%[[SUM]])
func.func @an_activation_follows_its_op(%x: tensor<2xf32> {tfl.name = "x"}) -> (tensor<2xf32> {tfl.name = "y"}) {
  %0 = tfl.add %x, %x {fused_activation_function = "RELU6"} : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

!x = tensor<1x2x!quant.uniform<i8:f32, 0.5:3>>
!w = tensor<1x2x!quant.uniform<i8:f32, 0.25>>
!y = tensor<1x1x!quant.uniform<i8:f32, 0.125:-100>>

// CHECK-LABEL: @a_product_stays_in_integers(%arg0: tensor<1x2xi8>, %arg1: tensor<1x2xi8>)
// CHECK-NOT: tf.Cast
// CHECK: "tf._LiteMatMul"
// CHECK-SAME: input_zero_point = 3 {{.*}}max = -52 {{.*}}min = -100 {{.*}}zero_point = -100
func.func @a_product_stays_in_integers(%x: !x, %w: !w) -> !y {
  %0 = "tfl.fully_connected"(%x, %w) {fused_activation_function = "RELU6"} : (!x, !w) -> !y
  return %0 : !y
}

// CHECK-LABEL: @padding_is_the_zero_point
// CHECK: %[[ZERO:.*]] = "tf.Const"() <{value = dense<3> : tensor<i8>}>
// CHECK: "tf.PadV2"(%arg0, %arg1, %[[ZERO]])
func.func @padding_is_the_zero_point(%x: !x, %margins: tensor<2x2xi32>) -> !x {
  %0 = "tfl.pad"(%x, %margins) : (!x, tensor<2x2xi32>) -> !x
  return %0 : !x
}

// CHECK-LABEL: @other_ops_go_through_floats
// CHECK: "tf.Cast"
// CHECK: "tf.Tanh"
// CHECK: "tf._LiteRound"
func.func @other_ops_go_through_floats(%x: !x) -> !w {
  %0 = "tfl.tanh"(%x) : (!x) -> !w
  return %0 : !w
}

// -----

// CHECK-LABEL: @state_is_a_variable
// CHECK: %[[HANDLE:.*]] = "tf.VarHandleOp"
// CHECK: "tf.ReadVariableOp"(%[[HANDLE]])
// CHECK: "tf._LiteRnn"
// CHECK: "tf.AssignVariableOp"(%[[HANDLE]]
// CHECK-LABEL: @init()
// CHECK: "tf.AssignVariableOp"
func.func @state_is_a_variable(%x: tensor<1x1xf32>, %bias: tensor<1xf32>) -> tensor<1x1xf32> {
  %h = "tfl.pseudo_const"() {tfl.state, value = dense<0.0> : tensor<1x1xf32>} : () -> tensor<1x1xf32>
  %0 = "tfl.rnn"(%x, %x, %x, %bias, %h)
      : (tensor<1x1xf32>, tensor<1x1xf32>, tensor<1x1xf32>, tensor<1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}

// -----

// CHECK-LABEL: @an_unknown_op_keeps_its_name
// CHECK: "tf.TFLite.edgetpu-custom-op"(%arg0)
func.func @an_unknown_op_keeps_its_name(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tfl.custom"(%x) {custom_code = "edgetpu-custom-op"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// expected-error @below {{node 'layer' (tfl.add): the activation SIGN_BIT is not supported}}
module {
  func.func @a_refusal_names_its_node(%x: tensor<2xf32>) -> tensor<2xf32> {
    %0 = tfl.add %x, %x {fused_activation_function = "SIGN_BIT"} : tensor<2xf32> loc("layer")
    return %0 : tensor<2xf32>
  }
}
