// RUN: weir-opt -tf-executor-to-functional-conversion -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// CHECK-LABEL: @control_edges_become_program_order
// CHECK-NEXT: "tf.First"(%arg0)
// CHECK-NEXT: %[[A:.*]] = "tf.Second"(%arg0)
// CHECK-NEXT: %[[B:.*]] = "tf.Third"(%[[A]])
// CHECK-NEXT: return %[[B]], %arg0
func.func @control_edges_become_program_order(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %r:2 = tf_executor.graph {
    %first = tf_executor.island wraps "tf.First"(%x) : (tensor<f32>) -> ()
    %y:2, %c = tf_executor.island(%first) {
      %a = "tf.Second"(%x) : (tensor<f32>) -> tensor<f32>
      %b = "tf.Third"(%a) : (tensor<f32>) -> tensor<f32>
      tf_executor.yield %b, %x : tensor<f32>, tensor<f32>
    }
    tf_executor.fetch %y#0, %y#1, %c : tensor<f32>, tensor<f32>, !tf_executor.control
  }
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}

// -----

func.func @refuses_dataflow_control(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error @+1 {{'tf_executor.Switch' op is not supported for lifting out of tf_executor.graph}}
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    tf_executor.fetch
  }
  return
}
