// RUN: weir-opt %s -split-input-file -verify-diagnostics -tf-saved-model-freeze-global-tensors | FileCheck %s
// RUN: weir-opt %s -split-input-file -tf-saved-model-freeze-global-tensors=allow-mutable-tensors=true | FileCheck %s --check-prefix=MUTABLE

// CHECK-LABEL: module @reads_become_ops_on_the_value
// CHECK-NEXT: func.func @f(%[[INDICES:[^:]*]]: tensor<1xi32> {tf_saved_model.index_path = [0]}) attributes
// CHECK-NEXT: %[[V:.*]] = "tf.Const"() <{value = dense<[1.0{{.*}}, 2.0{{.*}}]>
// CHECK-NEXT: "tf.Identity"(%[[V]])
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"() <{value = dense<0>
// CHECK-NEXT: "tf.GatherV2"(%[[V]], %[[INDICES]], %[[AXIS]])
// CHECK-NEXT: "tf.GatherNd"(%[[V]], %[[INDICES]])
// CHECK-NEXT: "tf.Shape"(%[[V]])
// CHECK: "tf.Const"() <{value = dense<true>
!v = tensor<!tf_type.resource<tensor<2xf32>>>
module @reads_become_ops_on_the_value attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<2xf32>, value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> ()
  func.func @f(%i: tensor<1xi32> {tf_saved_model.index_path = [0]}, %v: !v {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} {
    %0 = "tf.ReadVariableOp"(%v) : (!v) -> tensor<2xf32>
    %1 = "tf.ResourceGather"(%v, %i) : (!v, tensor<1xi32>) -> tensor<1xf32>
    %2 = "tf.ResourceGatherNd"(%v, %i) : (!v, tensor<1xi32>) -> tensor<f32>
    %3 = "tf.VariableShape"(%v) : (!v) -> tensor<1xi32>
    %4 = "tf.VarIsInitializedOp"(%v) : (!v) -> tensor<i1>
    return
  }
}

// -----

// CHECK-LABEL: module @the_value_goes_through_a_loop
// CHECK: "tf.While"(%{{.*}}) {{.*}} : (tensor<i1>) -> tensor<i1>
// CHECK: @cond(%[[V:.*]]: tensor<i1>) -> tensor<i1>
// CHECK-NEXT: "tf.Identity"(%[[V]])
// CHECK: @body(%{{.*}}: tensor<i1>) -> tensor<i1>
!v = tensor<!tf_type.resource<tensor<i1>>>
module @the_value_goes_through_a_loop attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<i1>, value = dense<false> : tensor<i1>} : () -> ()
  func.func @f(%v: !v {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} {
    %0 = "tf.While"(%v) {body = @body, cond = @cond, is_stateless = false} : (!v) -> !v
    return
  }
  func.func private @cond(%v: !v) -> tensor<i1> {
    %0 = "tf.ReadVariableOp"(%v) : (!v) -> tensor<i1>
    return %0 : tensor<i1>
  }
  func.func private @body(%v: !v) -> !v {
    return %v : !v
  }
}

// -----

// CHECK-LABEL: module @the_value_goes_through_a_switch
// CHECK: tf_executor.graph {
// CHECK-NEXT: %[[V:.*]], %{{.*}} = tf_executor.island wraps "tf.Const"()
// CHECK-NEXT: tf_executor.Switch %[[V]], %arg0 : tensor<f32>
// CHECK-NEXT: island wraps "tf.Identity"
!v = tensor<!tf_type.resource<tensor<f32>>>
module @the_value_goes_through_a_switch attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  func.func @f(%p: tensor<i1> {tf_saved_model.index_path = [0]}, %v: !v {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} {
    tf_executor.graph {
      %0:3 = tf_executor.Switch %v, %p : !v
      %1:2 = tf_executor.island wraps "tf.ReadVariableOp"(%0#1) : (!v) -> tensor<f32>
      tf_executor.fetch
    }
    return
  }
}

// -----

// MUTABLE-LABEL: module @a_mutable_variable_is_refused_or_left
// MUTABLE-NEXT: is_mutable
module @a_mutable_variable_is_refused_or_left attributes {tf_saved_model.semantics} {
  // expected-error @below {{is not immutable}}
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
}
