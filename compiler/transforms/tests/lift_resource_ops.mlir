// RUN: weir-opt -tf-resource-op-lifting -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

!variable = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: @reads_go_before_and_the_last_write_after
// CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%[[V]])
// CHECK-NEXT: %[[R:.*]]:2 = "tf_device.cluster"
// CHECK-NEXT: %[[A:.*]] = "tf.Neg"(%[[OLD]])
// CHECK-NEXT: %[[B:.*]] = "tf.Exp"(%[[A]])
// CHECK-NEXT: tf_device.return %[[A]], %[[B]]
// CHECK-NEXT: {note}
// CHECK-NEXT: "tf.AssignVariableOp"(%[[V]], %[[R]]#1)
func.func @reads_go_before_and_the_last_write_after() -> tensor<f32> {
  %r = "tf_device.cluster"() ({
    %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !variable
    %same = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !variable
    %old = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<f32>
    %a = "tf.Neg"(%old) : (tensor<f32>) -> tensor<f32>
    "tf.AssignVariableOp"(%v, %a) : (!variable, tensor<f32>) -> ()
    %again = "tf.ReadVariableOp"(%same) : (!variable) -> tensor<f32>
    %b = "tf.Exp"(%again) : (tensor<f32>) -> tensor<f32>
    "tf.AssignVariableOp"(%v, %b) : (!variable, tensor<f32>) -> ()
    tf_device.return %again : tensor<f32>
  }) {note} : () -> tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: @other_uses_pin_a_variable
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: "tf.Unknown"
func.func @other_uses_pin_a_variable(%v: !variable, %x: tensor<f32>) {
  "tf_device.cluster"() ({
    "tf.AssignVariableOp"(%v, %x) : (!variable, tensor<f32>) -> ()
    "tf.Unknown"(%v) : (!variable) -> ()
    tf_device.return
  }) : () -> ()
  return
}

// -----

!variable = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: @through_a_loop
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[NEW:.*]] = "tf_device.cluster"
// CHECK-NEXT: "tf.While"(%[[OLD]]){{.*}}is_stateless = true{{.*}} -> tensor<f32>
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: @while_body(%[[X:.*]]: tensor<f32>)
// CHECK-NEXT: %[[Y:.*]] = "tf.Neg"(%[[X]])
// CHECK-NEXT: return %[[Y]]
func.func @through_a_loop(%v: !variable) {
  "tf_device.cluster"() ({
    %r = "tf.While"(%v) {cond = @cond, body = @body, is_stateless = false} : (!variable) -> !variable
    tf_device.return
  }) : () -> ()
  return
}
func.func private @cond(%v: !variable) -> tensor<f32> {
  %x = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<f32>
  return %x : tensor<f32>
}
func.func private @body(%v: !variable) -> !variable {
  %x = "tf.ReadVariableOp"(%v) : (!variable) -> tensor<f32>
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %y) : (!variable, tensor<f32>) -> ()
  return %v : !variable
}
