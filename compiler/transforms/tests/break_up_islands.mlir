// RUN: weir-opt -tf-executor-break-up-islands=fewest-edges -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s
// RUN: weir-opt -tf-executor-break-up-islands -split-input-file %s | FileCheck %s -check-prefix=FULL

!variable = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: @effects_become_control_edges
// CHECK: %[[A:.*]], %[[READ_A:.*]] = tf_executor.island wraps "tf.ReadVariableOp"(%arg0)
// CHECK: %{{.*}}, %[[READ_AGAIN:.*]] = tf_executor.island wraps "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEG:.*]], %{{.*}} = tf_executor.island wraps "tf.Neg"(%[[A]])
// CHECK: %[[WRITE_A:.*]] = tf_executor.island(%[[READ_A]], %[[READ_AGAIN]]) wraps "tf.AssignVariableOp"(%arg0, %[[NEG]])
// CHECK: %[[WRITE_B:.*]] = tf_executor.island wraps "tf.AssignVariableOp"(%arg1
// CHECK: %[[UNKNOWN:.*]] = tf_executor.island(%[[WRITE_A]], %[[WRITE_B]]) wraps "tf.Unknown"
// CHECK: tf_executor.fetch %[[NEG]], %[[UNKNOWN]]
// FULL: %[[UNKNOWN:.*]] = tf_executor.island({{.*}}) wraps "tf.Unknown"
// FULL-NEXT: tf_executor.fetch %{{.*}}, %[[UNKNOWN]]
func.func @effects_become_control_edges(%a: !variable, %b: !variable) -> tensor<f32> {
  %r = tf_executor.graph {
    %out, %c = tf_executor.island {
      %x = "tf.ReadVariableOp"(%a) : (!variable) -> tensor<f32>
      %y = "tf.ReadVariableOp"(%a) : (!variable) -> tensor<f32>
      %z = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      "tf.AssignVariableOp"(%a, %z) : (!variable, tensor<f32>) -> ()
      "tf.AssignVariableOp"(%b, %y) : (!variable, tensor<f32>) -> ()
      "tf.Unknown"() : () -> ()
      tf_executor.yield %z : tensor<f32>
    }
    tf_executor.fetch %out : tensor<f32>
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: @parameters_of_a_callee_may_be_one_variable
// CHECK: %[[FIRST:.*]] = tf_executor.island wraps "tf.AssignVariableOp"(%arg0
// CHECK: tf_executor.island(%[[FIRST]]) wraps "tf.AssignVariableOp"(%arg1
// FULL: tf_executor.island wraps "tf.AssignVariableOp"(%arg0
// FULL-NEXT: tf_executor.island wraps "tf.AssignVariableOp"(%arg1
// FULL-NEXT: "tf.NoOp"
func.func private @parameters_of_a_callee_may_be_one_variable(%a: !variable, %b: !variable, %x: tensor<f32>) {
  tf_executor.graph {
    %c = tf_executor.island {
      "tf.AssignVariableOp"(%a, %x) : (!variable, tensor<f32>) -> ()
      "tf.AssignVariableOp"(%b, %x) : (!variable, tensor<f32>) -> ()
      tf_executor.yield
    }
    tf_executor.fetch %c : !tf_executor.control
  }
  return
}

// CHECK-LABEL: @edges_of_the_island_reach_its_first_and_last_ops
// CHECK: %[[BEFORE:.*]] = tf_executor.island wraps "tf.Before"
// CHECK: %{{.*}}, %[[NEG:.*]] = tf_executor.island(%[[BEFORE]]) wraps "tf.Neg"
// CHECK: %[[X:.*]], %[[PASSED:.*]] = tf_executor.island(%[[BEFORE]]) wraps "tf.Identity"(%arg0)
// CHECK: %[[DONE:.*]] = tf_executor.island(%[[NEG]], %[[PASSED]]) wraps "tf.NoOp"
// CHECK: tf_executor.island(%[[DONE]]) wraps "tf.After"(%[[X]])
func.func @edges_of_the_island_reach_its_first_and_last_ops(%x: tensor<f32>) {
  tf_executor.graph {
    %before = tf_executor.island wraps "tf.Before"() : () -> ()
    %out, %c = tf_executor.island(%before) {
      %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      tf_executor.yield %x : tensor<f32>
    }
    %after = tf_executor.island(%c) wraps "tf.After"(%out) : (tensor<f32>) -> ()
    tf_executor.fetch
  }
  return
}
