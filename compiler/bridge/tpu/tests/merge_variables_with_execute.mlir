// RUN: weir-opt -tf-tpu-merge-variables-with-execute -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @only_variables_on_the_device
// CHECK-NEXT: %[[FAR:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK-NEXT: %[[R:.*]] = "tf_device.launch"
// CHECK-NEXT: "tf.TPUExecuteAndUpdateVariables"(%arg0, %arg1, %[[FAR]], %arg3) <{device_var_reads_indices = [0, 1], device_var_updates_indices = [1, -1]}>
// CHECK: "tf.AssignVariableOp"(%arg2, %[[R]])
// CHECK-NEXT: return
func.func @only_variables_on_the_device(%u: tensor<!tf_type.resource<tensor<f32>>> {tf.device = "/TPU:0"}, %v: tensor<!tf_type.resource<tensor<f32>>> {tf.device = "/device:COMPOSITE:0"}, %w: tensor<!tf_type.resource<tensor<f32>>> {tf.device = "/CPU:0"}, %key: tensor<3x!tf_type.string>) {
  %a = "tf.ReadVariableOp"(%u) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %b = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %c = "tf.ReadVariableOp"(%w) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %r:2 = "tf_device.launch"() ({
    %e:2 = "tf.TPUExecute"(%a, %b, %c, %key) : (tensor<f32>, tensor<f32>, tensor<f32>, tensor<3x!tf_type.string>) -> (tensor<f32>, tensor<f32>)
    tf_device.return %e#0, %e#1 : tensor<f32>, tensor<f32>
  }) {device = "/TPU:0"} : () -> (tensor<f32>, tensor<f32>)
  "tf.AssignVariableOp"(%w, %r#0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%u, %r#1) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}

// CHECK-LABEL: @other_uses_in_between
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"
// CHECK: "tf.TPUExecuteAndUpdateVariables"(%[[OLD]], {{.*}} <{device_var_reads_indices = [1], device_var_updates_indices = [-1]}>
// CHECK: "tf.AssignVariableOp"
func.func @other_uses_in_between(%u: tensor<!tf_type.resource<tensor<f32>>>, %v: tensor<!tf_type.resource<tensor<f32>>>, %key: tensor<3x!tf_type.string>) {
  tf_device.replicate([%u, %u] as %p: tensor<!tf_type.resource<tensor<f32>>>, [%v, %v] as %q: tensor<!tf_type.resource<tensor<f32>>>) {n = 2 : i32} {
    %a = "tf.ReadVariableOp"(%p) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    %b = "tf.ReadVariableOp"(%q) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    "tf.AssignVariableOp"(%p, %b) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    %r = "tf_device.launch"() ({
      %e = "tf.TPUExecute"(%a, %b, %key) : (tensor<f32>, tensor<f32>, tensor<3x!tf_type.string>) -> tensor<f32>
      tf_device.return %e : tensor<f32>
    }) {device = "CORE"} : () -> tensor<f32>
    %c = "tf.ReadVariableOp"(%q) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
    "tf.AssignVariableOp"(%q, %r) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
    tf_device.return
  }
  return
}

// CHECK-LABEL: @each_core_has_its_own
// CHECK-NEXT: %[[R:.*]] = "tf_device.parallel_execute"
// CHECK: "tf.TPUExecuteAndUpdateVariables"(%arg0, %arg2)
// CHECK: "tf.TPUExecuteAndUpdateVariables"(%arg1, %arg2)
// CHECK-NOT: tf.AssignVariableOp
// CHECK: return %[[R]] :
func.func @each_core_has_its_own(%u: tensor<!tf_type.resource<tensor<f32>>> {tf.device = "/TPU:0"}, %v: tensor<!tf_type.resource<tensor<f32>>> {tf.device = "/TPU:1"}, %key: tensor<3x!tf_type.string>) -> tensor<f32> {
  %a = "tf.ReadVariableOp"(%u) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %b = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %r:3 = "tf_device.parallel_execute"() ({
    %l = "tf_device.launch"() ({
      %e = "tf.TPUExecute"(%a, %key) : (tensor<f32>, tensor<3x!tf_type.string>) -> tensor<f32>
      tf_device.return %e : tensor<f32>
    }) {device = "/TPU:0"} : () -> tensor<f32>
    tf_device.return %l : tensor<f32>
  }, {
    %l:2 = "tf_device.launch"() ({
      %e:2 = "tf.TPUExecute"(%b, %key) : (tensor<f32>, tensor<3x!tf_type.string>) -> (tensor<f32>, tensor<f32>)
      tf_device.return %e#0, %e#1 : tensor<f32>, tensor<f32>
    }) {device = "/TPU:1"} : () -> (tensor<f32>, tensor<f32>)
    tf_device.return %l#0, %l#1 : tensor<f32>, tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>, tensor<f32>)
  "tf.AssignVariableOp"(%u, %r#0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  "tf.AssignVariableOp"(%v, %r#1) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return %r#2 : tensor<f32>
}

// -----

func.func @a_handle_that_was_not_lifted(%u: tensor<!tf_type.resource<tensor<f32>>> {tf.device = "/TPU:0"}, %v: tensor<!tf_type.resource<tensor<f32>>>, %key: tensor<3x!tf_type.string>) {
  %a = "tf.ReadVariableOp"(%u) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  "tf_device.launch"() ({
    // expected-error @+1 {{operand #1 is a resource that was neither read nor written to}}
    "tf.TPUExecute"(%a, %v, %key) : (tensor<f32>, tensor<!tf_type.resource<tensor<f32>>>, tensor<3x!tf_type.string>) -> ()
    tf_device.return
  }) {device = "/TPU:0"} : () -> ()
  return
}
