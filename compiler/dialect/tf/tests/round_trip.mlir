// RUN: weir-opt %s | weir-opt | FileCheck %s

// CHECK-LABEL: @declared_attributes_are_properties
// CHECK-NEXT: <{transpose_a = true, transpose_b = true}> {T = f32, device = ""}
// CHECK-NEXT: "tf.Unknown"() <{a}> {b}
func.func @declared_attributes_are_properties(%x: tensor<2x2xf32>) {
  %y = "tf.MatMul"(%x, %x) <{transpose_a = true}> {T = f32, device = "", transpose_b = true}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  "tf.Unknown"() <{a}> {b} : () -> ()
  return
}

// CHECK-LABEL: @types_tell_the_attributes_left_out
// CHECK-NEXT: "tf.VarHandleOp"
// CHECK-NEXT: "tf.TensorListReserve"
func.func @types_tell_the_attributes_left_out(%n: tensor<i32>) {
  %v = "tf.VarHandleOp"() <{container = "", shared_name = "v"}> : () -> tensor<!tf_type.resource<tensor<2xf32>>>
  %list = "tf.TensorListReserve"(%n, %n) : (tensor<i32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  return
}
