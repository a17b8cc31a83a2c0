// RUN: weir-opt -tf-tensor-arrays-to-lists -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

!handle = tensor<2x!tf_type.resource>

// CHECK-LABEL: @loop_carries_only_the_list_that_it_writes
// CHECK: %[[EMPTY:.*]] = "tf.TensorListReserve"(%{{.*}}, %arg0) {element_dtype = f32}
// CHECK: %[[IN:.*]] = "tf.TensorListScatterIntoExistingList"(%[[EMPTY]], %arg2, %arg1)
// CHECK: %[[OUT:.*]] = "tf.TensorListReserve"
// CHECK: %[[LOOP:.*]]:4 = "tf.While"(%arg0, %{{.*}}, %[[OUT]], %[[IN]]) <{body = @while_body, cond = @while_cond, is_stateless = true, parallel_iterations = 10 : i64}>
// CHECK: "tf.TensorListGather"(%[[LOOP]]#2, %arg1
// CHECK-NOT: TensorArray
// CHECK: @while_body(%[[I:.*]]: tensor<i32>, %{{.*}}: tensor<f32>, %[[OUT:.*]]: tensor<!tf_type.variant<tensor<3xf32>>>, %[[IN:.*]]: tensor<!tf_type.variant<tensor<*xf32>>>)
// CHECK: %[[X:.*]] = "tf.TensorListGetItem"(%[[IN]], %[[I]]
// CHECK: "tf.TensorListSetItem"(%[[OUT]], %[[I]], %[[X]])
func.func @loop_carries_only_the_list_that_it_writes(%n: tensor<i32>, %at: tensor<?xi32>, %xs: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %in, %f0 = "tf.TensorArrayV3"(%n) {dtype = f32} : (tensor<i32>) -> (!handle, tensor<f32>)
  %f1 = "tf.TensorArrayScatterV3"(%in, %at, %xs, %f0) : (!handle, tensor<?xi32>, tensor<?x3xf32>, tensor<f32>) -> tensor<f32>
  %out, %f2 = "tf.TensorArrayV3"(%n) {dtype = f32, element_shape = #tf_type.shape<3>} : (tensor<i32>) -> (!handle, tensor<f32>)
  %r:4 = "tf.While"(%n, %f2, %in, %out) {cond = @cond, body = @body, is_stateless = false}
      : (tensor<i32>, tensor<f32>, !handle, !handle) -> (tensor<i32>, tensor<f32>, !handle, !handle)
  %ys = "tf.TensorArrayGatherV3"(%r#3, %at, %r#1) : (!handle, tensor<?xi32>, tensor<f32>) -> tensor<?x3xf32>
  return %ys : tensor<?x3xf32>
}
func.func private @cond(%i: tensor<i32>, %flow: tensor<f32>, %in: !handle, %out: !handle) -> tensor<i32> {
  return %i : tensor<i32>
}
func.func private @body(%i: tensor<i32>, %flow: tensor<f32>, %in: !handle, %out: !handle) -> (tensor<i32>, tensor<f32>, !handle, !handle) {
  %alias = "tf.Identity"(%in) : (!handle) -> !handle
  %x = "tf.TensorArrayReadV3"(%alias, %i, %flow) : (!handle, tensor<i32>, tensor<f32>) -> tensor<3xf32>
  %next = "tf.TensorArrayWriteV3"(%out, %i, %x, %flow) : (!handle, tensor<i32>, tensor<3xf32>, tensor<f32>) -> tensor<f32>
  return %i, %next, %alias, %out : tensor<i32>, tensor<f32>, !handle, !handle
}

// -----

!handle = tensor<2x!tf_type.resource>

// CHECK-LABEL: @arrays_that_stay
// CHECK-NOT: TensorList
// CHECK-COUNT-3: "tf.TensorArrayV3"
// CHECK-NOT: TensorList
func.func @arrays_that_stay(%n: tensor<i32>, %p: tensor<i1>) -> !handle {
  %grows, %f0 = "tf.TensorArrayV3"(%n) {dtype = f32, dynamic_size = true} : (tensor<i32>) -> (!handle, tensor<f32>)
  %leaves, %f1 = "tf.TensorArrayV3"(%n) {dtype = f32} : (tensor<i32>) -> (!handle, tensor<f32>)
  %tested, %f2 = "tf.TensorArrayV3"(%n) {dtype = f32} : (tensor<i32>) -> (!handle, tensor<f32>)
  "tf.WhileRegion"() ({
    %a = "tf.TensorArrayWriteV3"(%tested, %n, %f0, %f0) : (!handle, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<f32>
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
    %a = "tf.TensorArraySizeV3"(%grows, %f0) : (!handle, tensor<f32>) -> tensor<i32>
    %b = "tf.TensorArraySizeV3"(%leaves, %f1) : (!handle, tensor<f32>) -> tensor<i32>
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : () -> ()
  return %leaves : !handle
}
