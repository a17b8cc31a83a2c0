// RUN: weir-opt -tf-executor-graph-pruning=ops-to-preserve=tf.Precious %s | FileCheck %s

// CHECK-LABEL: @follows_data_and_control_edges
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: "tf.Before"
// CHECK-NEXT: "tf.Fetched"
// CHECK-NEXT: "tf.Target"
// CHECK-NEXT: tf_executor.fetch
func.func @follows_data_and_control_edges() -> tensor<f32> {
  %r = tf_executor.graph {
    %before = tf_executor.island wraps "tf.Before"() : () -> ()
    %x, %c0 = tf_executor.island(%before) wraps "tf.Fetched"() : () -> tensor<f32>
    %y, %c1 = tf_executor.island wraps "tf.Unused"(%x) : (tensor<f32>) -> tensor<f32>
    %c2 = tf_executor.island wraps "tf.UsesUnused"(%y) : (tensor<f32>) -> ()
    %target = tf_executor.island wraps "tf.Target"() : () -> ()
    tf_executor.fetch %x, %target : tensor<f32>, !tf_executor.control
  }
  return %r : tensor<f32>
}

// CHECK-LABEL: @keeps_back_edge_of_needed_variable_only
// CHECK-COUNT-1: NextIteration.Source
// CHECK-NOT: NextIteration.Source
// CHECK: "tf.Step"
// CHECK-NEXT: NextIteration.Sink
// CHECK-NEXT: tf_executor.fetch
func.func @keeps_back_edge_of_needed_variable_only(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %a:3 = tf_executor.NextIteration.Source : tensor<f32>
    %b:3 = tf_executor.NextIteration.Source : tensor<f32>
    %m:3 = tf_executor.Merge %x, %a#0 : tensor<f32>
    %next, %c = tf_executor.island wraps "tf.Step"(%m#0) : (tensor<f32>) -> tensor<f32>
    tf_executor.NextIteration.Sink[%a#1] %next : tensor<f32>
    tf_executor.NextIteration.Sink[%b#1] %b#0 : tensor<f32>
    tf_executor.fetch %m#0 : tensor<f32>
  }
  return %r : tensor<f32>
}

// DIFFERS: TensorFlow drops a node that is marked `_must_execute`.
// CHECK-LABEL: @keeps_what_it_is_told_to
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: "tf.Precious"
// CHECK-NEXT: "tf.Marked"
// CHECK-NEXT: tf_executor.fetch
func.func @keeps_what_it_is_told_to() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.Precious"() : () -> ()
    %b = tf_executor.island wraps "tf.Marked"() {_must_execute = true} : () -> ()
    %c = tf_executor.island wraps "tf.Marked"() {_must_execute = false} : () -> ()
    tf_executor.fetch
  }
  return
}

// CHECK-LABEL: @main
// CHECK: "tf.NotYetChosen"
func.func @main() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.NotYetChosen"() : () -> ()
    tf_executor.fetch
  }
  return
}
