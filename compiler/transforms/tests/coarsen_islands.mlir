// RUN: weir-opt -tf-executor-island-coarsening -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// CHECK-LABEL: @plain_graph_becomes_one_island
// CHECK: %[[OUT:.*]], %[[DONE:.*]] = tf_executor.island {
// CHECK-NEXT: %[[A:.*]] = "tf.A"(%arg0)
// CHECK-NEXT: "tf.B"
// CHECK-NEXT: %[[C:.*]] = "tf.C"(%[[A]])
// CHECK-NEXT: tf_executor.yield %[[C]] :
// CHECK: tf_executor.fetch %[[OUT]], %[[DONE]] :
func.func @plain_graph_becomes_one_island(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %a, %c0 = tf_executor.island wraps "tf.A"(%x) : (tensor<f32>) -> tensor<f32>
    %b = tf_executor.island wraps "tf.B"() : () -> ()
    %c, %c1 = tf_executor.island(%b) wraps "tf.C"(%a) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %c, %b, %c1 : tensor<f32>, !tf_executor.control, !tf_executor.control
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: @branches_stay_apart
// CHECK-DAG: %[[F:.*]], %[[T:.*]], %{{.*}} = tf_executor.Switch
// CHECK-DAG: tf_executor.island wraps "tf.Always"
// CHECK: tf_executor.island wraps "tf.OnFalse"(%[[F]])
// CHECK: tf_executor.island {
// CHECK-NEXT: "tf.OnTrue"(%[[T]])
// CHECK-NEXT: "tf.OnTrueToo"
// CHECK: tf_executor.Merge
func.func @branches_stay_apart(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    %t, %c0 = tf_executor.island wraps "tf.OnTrue"(%s#1) : (tensor<f32>) -> tensor<f32>
    %a, %c1 = tf_executor.island wraps "tf.Always"() : () -> tensor<f32>
    %f, %c2 = tf_executor.island wraps "tf.OnFalse"(%s#0) : (tensor<f32>) -> tensor<f32>
    %u, %c3 = tf_executor.island wraps "tf.OnTrueToo"(%t, %a) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %m:3 = tf_executor.Merge %f, %u : tensor<f32>
    tf_executor.fetch %m#0 : tensor<f32>
  }
  return %r : tensor<f32>
}
