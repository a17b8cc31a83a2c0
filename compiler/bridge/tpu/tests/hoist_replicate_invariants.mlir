// RUN: weir-opt -tf-replicate-invariant-op-hoisting -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @shapes_come_from_the_first_replica
// CHECK-NEXT: %[[A:.*]] = "tf.Shape"(%arg0)
// CHECK-NEXT: %[[B:.*]] = "tf.VariableShape"(%arg2)
// CHECK-NEXT: "tf.Compile"(%[[A]], %[[B]])
// CHECK-NEXT: tf_device.replicate
// CHECK-NEXT: "tf.ReadVariableOp"
// CHECK-NEXT: "tf._TPUDeviceOrdinalPlaceholder"
// CHECK-NEXT: "tf.OnEach"
func.func @shapes_come_from_the_first_replica(%a: tensor<f32>, %b: tensor<f32>, %v: tensor<!tf_type.resource<tensor<f32>>>) {
  tf_device.replicate([%a, %b] as %x: tensor<f32>, %v as %p: tensor<!tf_type.resource<tensor<f32>>>) {n = 2 : i32, devices = {CORE = ["/TPU:0", "/TPU:1"]}} {
    %y = "tf.ReadVariableOp"(%p) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %s = "tf.Shape"(%x) : (tensor<f32>) -> tensor<0xi32>
    %t = "tf.Shape"(%y) : (tensor<f32>) -> tensor<0xi32>
    "tf.Compile"(%s, %t) : (tensor<0xi32>, tensor<0xi32>) -> ()
    %o = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 0} : () -> tensor<i64>
    "tf.OnEach"() {device = "CORE"} : () -> ()
    tf_device.return
  }
  return
}
