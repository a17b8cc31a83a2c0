// RUN: weir-opt -tf-tensor-array-ops-decomposition -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

!handle = tensor<2x!tf_type.resource>

// The read is given the old flow, but comes after the write.
// CHECK-LABEL: @program_order_decides_what_is_read
// CHECK: %[[ZEROS:.*]] = "tf.BroadcastTo"{{.*}} -> tensor<5x3xf32>
// CHECK: %[[ITEMS:.*]] = "tf.TensorScatterUpdate"(%[[ZEROS]], %{{.*}}, %arg1)
// CHECK: %[[Y:.*]] = "tf.GatherV2"(%[[ITEMS]], %arg0
// CHECK: return %[[Y]]
// CHECK-NOT: func private
func.func @program_order_decides_what_is_read(%i: tensor<i32>, %x: tensor<3xf32>) -> tensor<3xf32> {
  %n = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %h, %flow = "tf.TensorArrayV3"(%n) {dtype = f32} : (tensor<i32>) -> (!handle, tensor<f32>)
  "tf.StatefulPartitionedCall"(%h, %i, %x, %flow) {f = @write} : (!handle, tensor<i32>, tensor<3xf32>, tensor<f32>) -> ()
  %y = "tf.TensorArrayReadV3"(%h, %i, %flow) : (!handle, tensor<i32>, tensor<f32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
func.func private @write(%h: !handle, %i: tensor<i32>, %x: tensor<3xf32>, %flow: tensor<f32>) {
  %next = "tf.TensorArrayWriteV3"(%h, %i, %x, %flow) : (!handle, tensor<i32>, tensor<3xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

!handle = tensor<2x!tf_type.resource>

// CHECK-LABEL: @split_and_concat
// CHECK: %[[ITEMS:.*]] = "tf.Reshape"(%arg0{{.*}} -> tensor<2x3x4xf32>
// CHECK: "tf.Reshape"(%[[ITEMS]]{{.*}} -> tensor<6x4xf32>
// CHECK: dense<3> : tensor<i64>
// CHECK: "tf.BroadcastTo"{{.*}} -> tensor<2xi64>
func.func @split_and_concat(%x: tensor<6x4xf32>) -> (tensor<6x4xf32>, tensor<2xi64>) {
  %n = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %lengths = "tf.Const"() {value = dense<3> : tensor<2xi64>} : () -> tensor<2xi64>
  %h, %f0 = "tf.TensorArrayV3"(%n) {dtype = f32} : (tensor<i32>) -> (!handle, tensor<f32>)
  %f1 = "tf.TensorArraySplitV3"(%h, %x, %lengths, %f0) : (!handle, tensor<6x4xf32>, tensor<2xi64>, tensor<f32>) -> tensor<f32>
  %r:2 = "tf.TensorArrayConcatV3"(%h, %f1) : (!handle, tensor<f32>) -> (tensor<6x4xf32>, tensor<2xi64>)
  return %r#0, %r#1 : tensor<6x4xf32>, tensor<2xi64>
}

// -----

func.func @unknown_items(%n: tensor<i32>) {
  // expected-error @+1 {{cannot be decomposed: the shape of its items is unknown}}
  %h, %flow = "tf.TensorArrayV3"(%n) {dtype = f32} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>)
  return
}
