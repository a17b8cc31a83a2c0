// RUN: weir-opt %s -tf-references-to-resources | FileCheck %s --implicit-check-not=f32ref --implicit-check-not=stringref

!ref = tensor<2x!tf_type.f32ref>

// CHECK-LABEL: @an_update_yields_the_variable
// CHECK-NEXT: %[[V:.*]] = "tf.VarHandleOp"() {{.*}}shared_name = "v"{{.*}}resource<tensor<2xf32>>
// CHECK-NEXT: "tf.AssignAddVariableOp"(%[[V]], %arg0)
// CHECK-NEXT: %[[ALIAS:.*]] = "tf.Identity"(%[[V]])
// CHECK-NEXT: %[[VALUE:.*]] = "tf.ReadVariableOp"(%[[ALIAS]])
// CHECK-NEXT: return %[[VALUE]]
func.func @an_update_yields_the_variable(%x: tensor<2xf32>) -> !ref {
  %v = "tf.VariableV2"() : () -> !ref loc("v")
  %0 = "tf.AssignAdd"(%v, %x) : (!ref, tensor<2xf32>) -> !ref
  return %0 : !ref
}

// CHECK-LABEL: @an_identity_sees_later_updates
// CHECK: "tf.ResourceScatterSub"
// CHECK: %[[VALUE:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: "tf.Neg"(%[[VALUE]])
func.func @an_identity_sees_later_updates(%i: tensor<i32>, %x: tensor<f32>) -> tensor<2xf32> {
  %v = "tf.VariableV2"() {shared_name = "v"} : () -> !ref
  %snapshot = "tf.Identity"(%v) : (!ref) -> tensor<2xf32>
  %0 = "tf.ScatterSub"(%v, %i, %x) : (!ref, tensor<i32>, tensor<f32>) -> !ref
  %1 = "tf.Neg"(%snapshot) : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @only_a_ref_switch_forwards_the_handle
// CHECK: %[[V:.*]], %{{.*}} = tf_executor.island wraps "tf.VarHandleOp"
// CHECK-NEXT: tf_executor.Switch %[[V]]
// CHECK-NEXT: %[[VALUE:.*]], %{{.*}} = tf_executor.island wraps "tf.ReadVariableOp"(%[[V]])
// CHECK-NEXT: tf_executor.Enter %[[VALUE]]
func.func @only_a_ref_switch_forwards_the_handle(%p: tensor<i1>) {
  tf_executor.graph {
    %v:2 = tf_executor.island wraps "tf.VariableV2"() {shared_name = "v"} : () -> !ref
    %0:3 = tf_executor.Switch %v#0, %p : !ref
    %1:2 = tf_executor.Enter %v#0 frame "loop" : (!ref) -> (tensor<2xf32>, !tf_executor.control)
    tf_executor.fetch
  }
  return
}

// CHECK-LABEL: @an_old_table_keeps_its_string_handle
// CHECK-NEXT: "tf.HashTable"() {{.*}} -> tensor<2x!tf_type.string>
func.func @an_old_table_keeps_its_string_handle() {
  %0 = "tf.HashTable"() {key_dtype = i64, value_dtype = i64} : () -> tensor<2x!tf_type.stringref>
  return
}
