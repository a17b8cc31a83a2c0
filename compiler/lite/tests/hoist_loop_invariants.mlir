// RUN: weir-opt %s -tfl-hoist-loop-invariants | FileCheck %s

// CHECK: %[[LOOP:.*]] = "tf.WhileRegion"(%arg0)
// CHECK: "tf.Mul"(%{{.*}}, %arg1)
// CHECK: return %[[LOOP]], %arg1
func.func @main(%x: tensor<f32>, %w: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0:2 = "tf.WhileRegion"(%x, %w) <{is_stateless = true}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %more = "tf.Less"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %next = "tf.Mul"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.Yield"(%next, %b) : (tensor<f32>, tensor<f32>) -> ()
  }) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %0#0, %0#1 : tensor<f32>, tensor<f32>
}
