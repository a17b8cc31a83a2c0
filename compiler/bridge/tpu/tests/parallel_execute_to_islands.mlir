// RUN: weir-opt -tf-parallel-execute-to-islands -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @control_edges_reach_every_branch
// CHECK: %[[BEFORE:.*]] = tf_executor.island wraps "tf.Before"
// CHECK-NEXT: %[[A:.*]] = tf_executor.island(%[[BEFORE]])
// CHECK: %[[R:.*]], %[[B:.*]] = tf_executor.island(%[[BEFORE]])
// CHECK: %[[JOIN:.*]] = tf_executor.island(%[[A]], %[[B]])
// CHECK: tf_executor.fetch %[[R]], %[[JOIN]]
func.func @control_edges_reach_every_branch() -> tensor<f32> {
  %g = tf_executor.graph {
    %before = tf_executor.island wraps "tf.Before"() : () -> ()
    %i, %done = tf_executor.island(%before) {
      %r = "tf_device.parallel_execute"() ({
        "tf.A"() : () -> ()
        tf_device.return
      }, {
        %b = "tf.B"() : () -> tensor<f32>
        tf_device.return %b : tensor<f32>
      }) : () -> tensor<f32>
      tf_executor.yield %r : tensor<f32>
    }
    tf_executor.fetch %i, %done : tensor<f32>, !tf_executor.control
  }
  return %g : tensor<f32>
}
