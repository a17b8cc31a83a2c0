// RUN: weir-opt %s -split-input-file -tf-saved-model-lower-to-init | FileCheck %s

// CHECK-LABEL: module @init_assigns_and_then_calls {
// CHECK-NEXT: func.func @main() -> tensor<f32> {
// CHECK-NEXT: "tf.VarHandleOp"() {{.*}}shared_name = "v"
// CHECK: func.func private @fill() {
// CHECK-NEXT: "tf.Const"() <{value = dense<"assets/words.txt">
// CHECK: func.func @init() {
// CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"() {{.*}}shared_name = "v"
// CHECK-NEXT: %[[VALUE:.*]] = "tf.Const"() <{value = dense<1.0
// CHECK-NEXT: "tf.AssignVariableOp"(%[[V]], %[[VALUE]])
// CHECK-NEXT: "tf.StatefulPartitionedCall"() <{f = @fill}>
!v = tensor<!tf_type.resource<tensor<f32>>>
module @init_assigns_and_then_calls attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@fill]} : () -> ()
  "tf_saved_model.asset"() {filename = "assets/words.txt", sym_name = "words"} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  func.func @main(%v: !v {tf_saved_model.bound_input = @v}) -> (tensor<f32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["main"]} {
    %0 = "tf.ReadVariableOp"(%v) : (!v) -> tensor<f32>
    return %0 : tensor<f32>
  }
  func.func @fill(%path: tensor<!tf_type.string> {tf_saved_model.bound_input = @words}) attributes {tf_saved_model.exported_names = ["fill"]} {
    "tf.Use"(%path) : (tensor<!tf_type.string>) -> ()
    return
  }
}

// -----

// CHECK-LABEL: module @no_state_needs_no_init {
// CHECK-NOT: @{{init|idle}}
module @no_state_needs_no_init attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@idle]} : () -> ()
  func.func @idle() attributes {tf_saved_model.exported_names = ["idle"]} {
    "tf.NoOp"() : () -> ()
    return
  }
  func.func @main() attributes {tf_saved_model.exported_names = ["main"]} {
    return
  }
}
