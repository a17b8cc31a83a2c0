// RUN: weir-opt -tf-promote-resources-to-args -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

!variable = tensor<!tf_type.resource<tensor<f32>>>

// CHECK: @main(%arg0: tensor<f32> {tf.aliasing_output = 1 : i64}, %arg1: tensor<f32> {tf.resource_name = "read"})
// CHECK-SAME: -> (tensor<f32>, tensor<f32>, tensor<f32> {tf.resource_name = "written"})
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%arg0, %arg1)
// CHECK-NEXT: return %[[SUM]], %[[SUM]], %arg1
func.func @main(%given: !variable) -> tensor<f32> {
  %read = "tf.VarHandleOp"() {container = "", shared_name = "read"} : () -> !variable
  %written = "tf.VarHandleOp"() {container = "", shared_name = "written"} : () -> !variable
  %unused = "tf.VarHandleOp"() {container = "", shared_name = "unused"} : () -> !variable
  %a = "tf.ReadVariableOp"(%given) : (!variable) -> tensor<f32>
  %b = "tf.ReadVariableOp"(%read) : (!variable) -> tensor<f32>
  %sum = "tf.AddV2"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%given, %sum) : (!variable, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%written, %b) : (!variable, tensor<f32>) -> ()
  %c = "tf.ReadVariableOp"(%given) : (!variable) -> tensor<f32>
  return %c : tensor<f32>
}

// -----

func.func @main(%v: tensor<!tf_type.resource<tensor<f32>>>) {
  // expected-error @+1 {{node (Unknown): uses a variable other than by reading or assigning it}}
  "tf.Unknown"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> ()
  return
}
