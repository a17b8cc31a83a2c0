// RUN: weir-opt %s -tfl-lower-static-tensor-list | FileCheck %s

!list = tensor<!tf_type.variant<tensor<*xf32>>>

// CHECK-LABEL: @items_give_the_shape
// CHECK: %[[ROWS:.*]] = "tf.Fill"{{.*}} -> tensor<?x3xf32>
// CHECK: %[[SET:.*]] = "tf.TensorScatterUpdate"(%[[ROWS]],
// CHECK: "tf.GatherV2"(%[[SET]], %arg1,
func.func @items_give_the_shape(%n: tensor<i32>, %i: tensor<i32>, %x: tensor<3xf32>) -> tensor<*xf32> {
  %any = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.TensorListReserve"(%any, %n) {element_dtype = f32} : (tensor<i32>, tensor<i32>) -> !list
  %1 = "tf.TensorListSetItem"(%0, %i, %x) : (!list, tensor<i32>, tensor<3xf32>) -> !list
  %2 = "tf.TensorListGetItem"(%1, %i, %any) : (!list, tensor<i32>, tensor<i32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}

// CHECK-LABEL: @ragged_list_stays
// CHECK: "tf.EmptyTensorList"{{.*}}tfl.obstacle = "the items of its list differ in shape
func.func @ragged_list_stays(%x: tensor<3xf32>, %y: tensor<4xf32>) -> tensor<i32> {
  %any = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.EmptyTensorList"(%any, %any) {element_dtype = f32} : (tensor<i32>, tensor<i32>) -> !list
  %1 = "tf.TensorListPushBack"(%0, %x) : (!list, tensor<3xf32>) -> !list
  %2 = "tf.TensorListPushBack"(%1, %y) : (!list, tensor<4xf32>) -> !list
  %3 = "tf.TensorListLength"(%2) : (!list) -> tensor<i32>
  return %3 : tensor<i32>
}
