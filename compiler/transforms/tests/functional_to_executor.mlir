// RUN: weir-opt -tf-functional-to-executor-conversion -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// CHECK-LABEL: @results_are_fetched
// CHECK-NEXT: %[[GRAPH:.*]]:2 = tf_executor.graph
// CHECK-NEXT: %[[OUT:.*]]:2, %{{.*}} = tf_executor.island
// CHECK-NEXT: %[[Y:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: tf_executor.yield %[[Y]], %arg0
// CHECK: tf_executor.fetch %[[OUT]]#0, %[[OUT]]#1 :
// CHECK: return %[[GRAPH]]#0, %[[GRAPH]]#1
func.func @results_are_fetched(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %y, %x : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @without_results_the_control_edge_is_fetched
// CHECK: %[[DONE:.*]] = tf_executor.island
// CHECK: tf_executor.fetch %[[DONE]]
func.func @without_results_the_control_edge_is_fetched() {
  "tf.Effect"() : () -> ()
  return
}

// CHECK-LABEL: @a_graph_stays
// CHECK-NOT: island
func.func @a_graph_stays() {
  tf_executor.graph {
    tf_executor.fetch
  }
  return
}
