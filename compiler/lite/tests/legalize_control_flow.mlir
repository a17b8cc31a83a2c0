// RUN: weir-opt %s -tfl-legalize-tf-while | FileCheck %s

// CHECK-LABEL: func @loop
// CHECK: "tfl.while"(%arg0)
// CHECK: call @count
// CHECK: call @step
func.func @loop(%n: tensor<i32>) -> tensor<i32> {
  %0 = "tf.While"(%n) <{cond = @count, body = @step, is_stateless = true}> : (tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: func private @count({{.*}}) -> tensor<i1>
// CHECK: tfl.not_equal
func.func private @count(%n: tensor<i32>) -> tensor<i32> {
  return %n : tensor<i32>
}

func.func private @step(%n: tensor<i32>) -> tensor<i32> {
  %0 = "tfl.neg"(%n) : (tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

func.func private @same(%n: tensor<i32>) -> tensor<i32> {
  return %n : tensor<i32>
}

// The last branch is the default.
// CHECK-LABEL: func @choice
// CHECK: %[[FIRST:.*]] = "tfl.equal"(%arg0,
// CHECK: "tfl.if"(%[[FIRST]], %arg1, %arg0)
// CHECK: call @step
// CHECK: call @cases
// CHECK: func private @cases
// CHECK: call @step
// CHECK: call @same
func.func @choice(%i: tensor<i32>, %x: tensor<i32>) -> tensor<i32> {
  %0 = "tf.Case"(%i, %x) <{branches = [@step, @step, @same], is_stateless = true}> : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}
