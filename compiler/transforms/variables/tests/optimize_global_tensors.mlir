// RUN: weir-opt %s -split-input-file -tf-saved-model-optimize-global-tensors | FileCheck %s

// CHECK-LABEL: module @only_written_variables_stay_mutable
// CHECK-NEXT: global_tensor"() <{sym_name = "read"
// CHECK-NEXT: global_tensor"() <{is_mutable, sym_name = "written"
// CHECK-NOT: unused
!v = tensor<!tf_type.resource<tensor<f32>>>
module @only_written_variables_stay_mutable attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "read", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "written", type = tensor<f32>, value = dense<2.0> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "unused", type = tensor<f32>, value = dense<3.0> : tensor<f32>} : () -> ()
  func.func @f(%r: !v {tf_saved_model.bound_input = @read}, %w: !v {tf_saved_model.bound_input = @written}, %u: !v {tf_saved_model.bound_input = @unused}) attributes {tf_saved_model.exported_names = ["f"]} {
    "tf.StatefulPartitionedCall"(%r, %w) {f = @copy} : (!v, !v) -> ()
    return
  }
  func.func private @copy(%from: !v, %to: !v) {
    %0 = "tf.ReadVariableOp"(%from) : (!v) -> tensor<f32>
    "tf.AssignVariableOp"(%to, %0) : (!v, tensor<f32>) -> ()
    return
  }
}

// -----

// CHECK-LABEL: module @a_handle_of_the_same_name_may_write
// CHECK-NEXT: is_mutable
!v = tensor<!tf_type.resource<tensor<f32>>>
module @a_handle_of_the_same_name_may_write attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  func.func @f(%v: !v {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} {
    %0 = "tf.ReadVariableOp"(%v) : (!v) -> tensor<f32>
    %1 = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !v
    "tf.AssignAddVariableOp"(%1, %0) : (!v, tensor<f32>) -> ()
    return
  }
}

// -----

// CHECK-LABEL: module @a_user_may_write_an_exported_variable
// CHECK-NEXT: is_mutable
module @a_user_may_write_an_exported_variable attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", tf_saved_model.exported_names = ["v"], type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
}

// -----

// CHECK-LABEL: module @an_immutable_variable_takes_the_shape_of_its_value
// CHECK-NEXT: <{sym_name = "v", type = tensor<2xf32>
// CHECK-NEXT: @f(%arg0: tensor<!tf_type.resource<tensor<2xf32>>>
!v = tensor<!tf_type.resource<tensor<?xf32>>>
module @an_immutable_variable_takes_the_shape_of_its_value attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<?xf32>, value = dense<1.0> : tensor<2xf32>} : () -> ()
  func.func @f(%v: !v {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} {
    %0 = "tf.ReadVariableOp"(%v) : (!v) -> tensor<?xf32>
    return
  }
}
