// RUN: weir-opt %s | weir-opt | FileCheck %s

// CHECK-LABEL: @every_form
func.func @every_form(%x: tensor<2xf32>, %p: tensor<i1>, %i: tensor<i32>) -> tensor<*xf32> {
  %r = tf_executor.graph {
    // CHECK: %[[C:.*]] = tf_executor.island wraps "tf.A"()
    %c = tf_executor.island wraps "tf.A"() : () -> ()
    // CHECK: tf_executor.island(%[[C]]) {
    // CHECK-NEXT: tf_executor.yield %arg0 : tensor<2xf32>
    // CHECK-NEXT: } {note}
    %y:2 = tf_executor.island(%c) {
      tf_executor.yield %x : tensor<2xf32>
    } {note}
    // CHECK: tf_executor.Switch %arg0, %arg1, %[[C]] : tensor<2xf32> {T = f32}
    %s:3 = tf_executor.Switch %x, %p, %c : tensor<2xf32> {T = f32}
    // CHECK: tf_executor._SwitchN %arg0, %arg2 of 3 (%[[C]]) : tensor<2xf32>
    %n:4 = tf_executor._SwitchN %x, %i of 3 (%c) : tensor<2xf32>
    // CHECK: tf_executor.Enter %arg0, %[[C]] frame "a/b" parallel_iterations 3 constant : tensor<2xf32>
    %e:2 = tf_executor.Enter %x, %c frame "a/b" parallel_iterations 3 constant : tensor<2xf32>
    // CHECK: %{{.*}}, %[[TOKEN:.*]], %{{.*}} = tf_executor.NextIteration.Source : tensor<2xf32>
    %back:3 = tf_executor.NextIteration.Source : tensor<2xf32>
    // CHECK: tf_executor.Merge %arg0, %arg0, %[[C]] : tensor<2xf32>
    %m:3 = tf_executor.Merge %x, %x, %c : tensor<2xf32>
    // CHECK: tf_executor.Merge %arg0 : (tensor<2xf32>) -> (tensor<*xf32>, tensor<i32>, !tf_executor.control)
    %w:3 = tf_executor.Merge %x : (tensor<2xf32>) -> (tensor<*xf32>, tensor<i32>, !tf_executor.control)
    // CHECK: tf_executor.LoopCond %arg1 : tensor<i1>
    %l:2 = tf_executor.LoopCond %p : tensor<i1>
    // CHECK: tf_executor.NextIteration.Sink[%[[TOKEN]]] %arg0, %[[C]] : tensor<2xf32>
    tf_executor.NextIteration.Sink [%back#1] %x, %c : tensor<2xf32>
    // CHECK: tf_executor.Exit %arg0 : tensor<2xf32>
    %o:2 = tf_executor.Exit %x : tensor<2xf32>
    // CHECK: tf_executor.ControlTrigger %[[C]]
    %t = tf_executor.ControlTrigger %c
    tf_executor.fetch %w#0, %t : tensor<*xf32>, !tf_executor.control
  }
  return %r : tensor<*xf32>
}
