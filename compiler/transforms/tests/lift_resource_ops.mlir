// RUN: weir-opt -tf-resource-op-lifting -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @reads_go_before_and_the_last_write_after
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[R:.*]]:2 = "tf_device.cluster"
// CHECK-NEXT: %[[A:.*]] = "tf.Neg"(%[[OLD]])
// CHECK-NEXT: %[[B:.*]] = "tf.Exp"(%[[A]])
// CHECK-NEXT: tf_device.return %[[A]], %[[B]]
// CHECK-NEXT: {note}
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[R]]#1)
func.func @reads_go_before_and_the_last_write_after(%v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %r = "tf_device.cluster"() ({
    %same = "tf.Identity"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
    %old = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %a = "tf.Neg"(%old) : (tensor<f32>) -> tensor<f32>
    "tf.AssignVariableOp"(%v, %a) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    %again = "tf.ReadVariableOp"(%same) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %b = "tf.Exp"(%again) : (tensor<f32>) -> tensor<f32>
    "tf.AssignVariableOp"(%v, %b) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    tf_device.return %again : tensor<f32>
  }) {note} : () -> tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: @other_uses_and_own_handles_pin_a_variable
// CHECK-NEXT: "tf_device.cluster"
// CHECK-NEXT: "tf.AssignVariableOp"
// CHECK-NEXT: dense<true>
// CHECK-NEXT: "tf.Unknown"
// CHECK-NEXT: "tf.VarHandleOp"
// CHECK-NEXT: "tf.AssignVariableOp"
func.func @other_uses_and_own_handles_pin_a_variable(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>) {
  "tf_device.cluster"() ({
    "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    %ready = "tf.VarIsInitializedOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<i1>
    "tf.Unknown"(%v, %ready) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<i1>) -> ()
    %own = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
    "tf.AssignVariableOp"(%own, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    tf_device.return
  }) : () -> ()
  return
}

// -----

// CHECK-LABEL: @through_a_loop
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[NEW:.*]] = "tf_device.cluster"
// CHECK-NEXT: "tf.While"(%[[OLD]]){{.*}} -> tensor<f32>
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: @body(%[[X:.*]]: tensor<f32>)
// CHECK-NEXT: %[[Y:.*]] = "tf.Neg"(%[[X]])
// CHECK-NEXT: return %[[Y]]
func.func @through_a_loop(%v: tensor<!tf_type.resource<tensor<f32>>>, %unused: tensor<!tf_type.resource<tensor<f32>>>) {
  "tf_device.cluster"() ({
    %r:2 = "tf.While"(%unused, %v) {cond = @cond, body = @body, is_stateless = false} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>)
    tf_device.return
  }) : () -> ()
  return
}
func.func private @cond(%unused: tensor<!tf_type.resource<tensor<f32>>>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32> {
  %x = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  return %x : tensor<f32>
}
func.func private @body(%unused: tensor<!tf_type.resource<tensor<f32>>>, %v: tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) {
  %x = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %y) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return %unused, %v : tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>
}

// -----

// CHECK-LABEL: @through_a_branch_and_a_call
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: "tf.If"(%arg1, %[[OLD]])
// CHECK: private @then(%[[X:.*]]: tensor<f32>) -> tensor<f32>
// CHECK-NEXT: "tf.StatefulPartitionedCall"(%[[X]]) {{.*}}@negate_resource_lifted
// CHECK: private @else(%[[X:.*]]: tensor<f32>) -> tensor<f32>
// CHECK-NEXT: return %[[X]]
func.func @through_a_branch_and_a_call(%v: tensor<!tf_type.resource<tensor<f32>>>, %b: tensor<i1>) -> tensor<f32> {
  %r = "tf_device.cluster"() ({
    %same = "tf.If"(%b, %v) {then_branch = @then, else_branch = @else, is_stateless = false} : (tensor<i1>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
    %x = "tf.ReadVariableOp"(%same) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    tf_device.return %x : tensor<f32>
  }) : () -> tensor<f32>
  return %r : tensor<f32>
}
func.func private @then(%v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>> {
  "tf.StatefulPartitionedCall"(%v) {f = @negate, config = "", config_proto = "", executor_type = ""} : (tensor<!tf_type.resource<tensor<f32>>>) -> ()
  return %v : tensor<!tf_type.resource<tensor<f32>>>
}
func.func private @else(%v: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>> {
  return %v : tensor<!tf_type.resource<tensor<f32>>>
}
func.func private @negate(%v: tensor<!tf_type.resource<tensor<f32>>>) {
  %x = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %y) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}

// -----

// CHECK-LABEL: @through_regions
// CHECK-NEXT: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: "tf.WhileRegion"(%[[OLD]])
// CHECK: %[[NEXT:.*]] = "tf.IfRegion"
// CHECK: "tf.Yield"(%[[NEXT]])
func.func @through_regions(%v: tensor<!tf_type.resource<tensor<f32>>>, %b: tensor<i1>, %x: tensor<f32>) {
  "tf_device.cluster"() ({
    %r = "tf.WhileRegion"(%v) ({
    ^bb0(%p: tensor<!tf_type.resource<tensor<f32>>>):
      "tf.Yield"(%b) : (tensor<i1>) -> ()
    }, {
    ^bb0(%p: tensor<!tf_type.resource<tensor<f32>>>):
      "tf.IfRegion"(%b) ({
        "tf.AssignVariableOp"(%p, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
        "tf.Yield"() : () -> ()
      }, {
        "tf.Yield"() : () -> ()
      }) {is_stateless = false} : (tensor<i1>) -> ()
      "tf.Yield"(%p) : (tensor<!tf_type.resource<tensor<f32>>>) -> ()
    }) {is_stateless = false} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
    tf_device.return
  }) : () -> ()
  return
}

// -----

func.func @a_loop_swaps_its_variables(%v: tensor<!tf_type.resource<tensor<f32>>>, %w: tensor<!tf_type.resource<tensor<f32>>>, %b: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{Result #1 is not tied to arg #1 of the body}}
    %r:2 = "tf.WhileRegion"(%v, %w) ({
    ^bb0(%p: tensor<!tf_type.resource<tensor<f32>>>, %q: tensor<!tf_type.resource<tensor<f32>>>):
      "tf.Yield"(%b) : (tensor<i1>) -> ()
    }, {
    ^bb0(%p: tensor<!tf_type.resource<tensor<f32>>>, %q: tensor<!tf_type.resource<tensor<f32>>>):
      "tf.Yield"(%q, %p) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> ()
    }) {is_stateless = false} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>)
    tf_device.return
  }) : () -> ()
  return
}

// -----

func.func @a_condition_assigns(%v: tensor<!tf_type.resource<tensor<f32>>>, %b: tensor<i1>, %x: tensor<f32>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{found resource write in loop condition.}}
    "tf.WhileRegion"() ({
      "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      "tf.Yield"(%b) : (tensor<i1>) -> ()
    }, {
      "tf.Yield"() : () -> ()
    }) {is_stateless = false} : () -> ()
    tf_device.return
  }) : () -> ()
  return
}

// -----

func.func @branches_return_different_variables(%v: tensor<!tf_type.resource<tensor<f32>>>, %w: tensor<!tf_type.resource<tensor<f32>>>, %b: tensor<i1>) {
  "tf_device.cluster"() ({
    // expected-error @+1 {{result #0 is not tied to the same argument across all branches}}
    %r = "tf.If"(%b, %v, %w) {then_branch = @first, else_branch = @second, is_stateless = false} : (tensor<i1>, tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>>
    tf_device.return
  }) : () -> ()
  return
}
func.func private @first(%v: tensor<!tf_type.resource<tensor<f32>>>, %w: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>> {
  return %v : tensor<!tf_type.resource<tensor<f32>>>
}
func.func private @second(%v: tensor<!tf_type.resource<tensor<f32>>>, %w: tensor<!tf_type.resource<tensor<f32>>>) -> tensor<!tf_type.resource<tensor<f32>>> {
  return %w : tensor<!tf_type.resource<tensor<f32>>>
}
