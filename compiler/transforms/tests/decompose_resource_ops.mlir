// RUN: weir-opt -tf-device-decompose-resource-ops %s | FileCheck %s
// RUN: weir-opt -tf-device-decompose-resource-ops=keep-updates-in-place %s | FileCheck %s --check-prefix=KEEP

!var = tensor<!tf_type.resource<tensor<4x2xf32>>>
!any = tensor<*x!tf_type.resource>

// CHECK-LABEL: @addition_reads_and_assigns
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0) {{.*}} -> tensor<4x2xf32>
// CHECK-NEXT: %[[NEW:.*]] = "tf.AddV2"(%[[OLD]], %arg1)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[NEW]]) {{.*}}validate_shape = false
// CHECK-NEXT: return
// KEEP-LABEL: @addition_reads_and_assigns
// KEEP-NEXT: "tf.AssignAddVariableOp"
func.func @addition_reads_and_assigns(%var: !var, %x: tensor<4x2xf32>) {
  "tf.AssignAddVariableOp"(%var, %x) : (!var, tensor<4x2xf32>) -> ()
  return
}

// CHECK-LABEL: @dtype_of_a_bare_handle_follows_the_operand
// CHECK-NEXT: "tf.ReadVariableOp"(%arg0) {{.*}} -> tensor<*xi64>
// CHECK-NEXT: "tf.Sub"
func.func @dtype_of_a_bare_handle_follows_the_operand(%var: !any, %x: tensor<i64>) {
  "tf.AssignSubVariableOp"(%var, %x) : (!any, tensor<i64>) -> ()
  return
}

// CHECK-LABEL: @gather_uses_the_axis_after_the_batch
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"() {{.*}}dense<1>
// CHECK-NEXT: %[[R:.*]] = "tf.GatherV2"(%[[OLD]], %arg1, %[[AXIS]]) {{.*}}batch_dims = 1
// CHECK-NEXT: return %[[R]]
// KEEP-LABEL: @gather_uses_the_axis_after_the_batch
// KEEP: "tf.GatherV2"
func.func @gather_uses_the_axis_after_the_batch(%var: !var, %i: tensor<4x3xi32>) -> tensor<4x3xf32> {
  %r = "tf.ResourceGather"(%var, %i) {batch_dims = 1 : i64} : (!var, tensor<4x3xi32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}

// DIFFERS: TensorFlow decomposes fewer kinds of op.
// CHECK-LABEL: @scatter_addresses_rows
// CHECK: %[[I:.*]] = "tf.ExpandDims"(%arg1
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[NEW:.*]] = "tf.TensorScatterMax"(%[[OLD]], %[[I]], %arg2)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// KEEP-LABEL: @scatter_addresses_rows
// KEEP-NEXT: "tf.ResourceScatterMax"
func.func @scatter_addresses_rows(%var: !var, %i: tensor<3xi32>, %x: tensor<3x2xf32>) {
  "tf.ResourceScatterMax"(%var, %i, %x) : (!var, tensor<3xi32>, tensor<3x2xf32>) -> ()
  return
}

// CHECK-LABEL: @scalar_update_is_broadcast
// CHECK: %[[X:.*]] = "tf.BroadcastTo"(%arg2
// CHECK: "tf.TensorScatterUpdate"(%{{.*}}, %{{.*}}, %[[X]])
func.func @scalar_update_is_broadcast(%var: !var, %i: tensor<3xi32>, %x: tensor<f32>) {
  "tf.ResourceScatterUpdate"(%var, %i, %x) : (!var, tensor<3xi32>, tensor<f32>) -> ()
  return
}

// CHECK-LABEL: @product_has_no_pure_form
// CHECK-NEXT: "tf.ResourceScatterMul"
func.func @product_has_no_pure_form(%var: !var, %i: tensor<3xi32>, %x: tensor<3x2xf32>) {
  "tf.ResourceScatterMul"(%var, %i, %x) : (!var, tensor<3xi32>, tensor<3x2xf32>) -> ()
  return
}

// CHECK-LABEL: @slice_assignment_keeps_its_masks
// CHECK: "tf.TensorStridedSliceUpdate"(%{{.*}}, %arg1, %arg1, %arg1, %arg2) {{.*}}shrink_axis_mask = 1
func.func @slice_assignment_keeps_its_masks(%var: !var, %i: tensor<1xi32>, %x: tensor<2xf32>) {
  "tf.ResourceStridedSliceAssign"(%var, %i, %i, %i, %x) {shrink_axis_mask = 1 : i64}
      : (!var, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<2xf32>) -> ()
  return
}

// CHECK-LABEL: @momentum_steps_by_the_new_velocity
// CHECK-NEXT: %[[VAR:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT: %[[KEPT:.*]] = "tf.Mul"(%[[OLD]], %arg4)
// CHECK-NEXT: %[[NEW:.*]] = "tf.AddV2"(%[[KEPT]], %arg3)
// CHECK-NEXT: %[[STEP:.*]] = "tf.Mul"(%[[NEW]], %arg2)
// CHECK-NEXT: %[[NEXT:.*]] = "tf.Sub"(%[[VAR]], %[[STEP]])
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[NEXT]])
// CHECK-NEXT: "tf.AssignVariableOp"(%arg1, %[[NEW]])
// KEEP-LABEL: @momentum_steps_by_the_new_velocity
// KEEP: "tf.AssignVariableOp"{{.*}}validate_shape = true
func.func @momentum_steps_by_the_new_velocity(%var: !var, %accum: !var, %lr: tensor<f32>, %grad: tensor<4x2xf32>, %momentum: tensor<f32>) {
  "tf.ResourceApplyMomentum"(%var, %accum, %lr, %grad, %momentum)
      : (!var, !var, tensor<f32>, tensor<4x2xf32>, tensor<f32>) -> ()
  return
}

// CHECK-LABEL: @slot_that_does_not_change_is_not_assigned
// CHECK: "tf.AssignVariableOp"(%arg0
// CHECK-NEXT: return
func.func @slot_that_does_not_change_is_not_assigned(%var: !var, %accum: !var, %lr: tensor<f32>, %grad: tensor<4x2xf32>) {
  "tf.ResourceApplyAdagrad"(%var, %accum, %lr, %grad) {update_slots = false}
      : (!var, !var, tensor<f32>, tensor<4x2xf32>) -> ()
  return
}
