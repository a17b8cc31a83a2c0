// RUN: weir-opt %s -tf-saved-model-fold-initial-assignments | FileCheck %s

// CHECK: sym_name = "assigned", {{.*}}dense<2.0
// CHECK: sym_name = "also_read", {{.*}}dense<0.0
// CHECK: "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1
// CHECK-NOT: AssignVariableOp
!v = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@start]} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "assigned", type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "also_read", type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()
  func.func @start(%a: !v {tf_saved_model.bound_input = @assigned}, %b: !v {tf_saved_model.bound_input = @also_read}) attributes {tf_saved_model.exported_names = ["start"]} {
    %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
    %0 = "tf.ReadVariableOp"(%b) : (!v) -> tensor<f32>
    "tf.AssignVariableOp"(%b, %two) : (!v, tensor<f32>) -> ()
    "tf.AssignVariableOp"(%a, %two) : (!v, tensor<f32>) -> ()
    return
  }
}
