// RUN: weir-opt -tf-tensor-list-ops-decomposition -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

!list = tensor<!tf_type.variant<tensor<3xf32>>>

// CHECK-LABEL: @sum_of_a_list_and_its_zeros
// CHECK: %[[X:.*]] = "tf.Identity"(%arg0)
// CHECK: %[[ZEROS:.*]] = "tf.BroadcastTo"{{.*}} -> tensor<4x3xf32>
// CHECK: %[[AT:.*]] = "tf.ExpandDims"(%arg1
// CHECK: %[[SET:.*]] = "tf.TensorScatterUpdate"(%[[ZEROS]], %[[AT]], %arg2)
// CHECK: %[[SUM:.*]] = "tf.AddN"(%[[X]], %[[SET]])
// CHECK: %[[ITEM:.*]] = "tf.GatherV2"(%[[SUM]], %arg1
// CHECK: %[[ALL:.*]] = "tf.Identity"(%[[SUM]])
// CHECK: return %[[ITEM]], %[[ALL]]
func.func @sum_of_a_list_and_its_zeros(%xs: tensor<4x3xf32>, %i: tensor<i32>, %x: tensor<3xf32>, %shape: tensor<1xi32>) -> (tensor<3xf32>, tensor<4x3xf32>) {
  %a = "tf.TensorListFromTensor"(%xs, %shape) : (tensor<4x3xf32>, tensor<1xi32>) -> !list
  %zeros = "tf.ZerosLike"(%a) : (!list) -> !list
  %b = "tf.TensorListSetItem"(%zeros, %i, %x) : (!list, tensor<i32>, tensor<3xf32>) -> !list
  %sum = "tf.AddN"(%a, %b) : (!list, !list) -> !list
  %item = "tf.TensorListGetItem"(%sum, %i, %shape) : (!list, tensor<i32>, tensor<1xi32>) -> tensor<3xf32>
  %all = "tf.TensorListStack"(%sum, %shape) : (!list, tensor<1xi32>) -> tensor<4x3xf32>
  return %item, %all : tensor<3xf32>, tensor<4x3xf32>
}

// -----

!list = tensor<!tf_type.variant<tensor<3xf32>>>

// CHECK-LABEL: @loop_carries_the_size_and_stack_takes_only_that_many
// CHECK: %[[LOOP:.*]]:3 = "tf.While"{{.*}} -> (tensor<3xf32>, tensor<8x3xf32>, tensor<i32>)
// CHECK: %[[USED:.*]] = "tf.Range"(%{{.*}}, %[[LOOP]]#2,
// CHECK: "tf.GatherV2"(%[[LOOP]]#1, %[[USED]]
// CHECK-NOT: variant
// CHECK: func private @push_1
// CHECK: "tf.TensorScatterUpdate"
// CHECK: "tf.AddV2"
// CHECK-NOT: variant
func.func @loop_carries_the_size_and_stack_takes_only_that_many(%x: tensor<3xf32>, %shape: tensor<1xi32>) -> tensor<?x3xf32> {
  %most = "tf.Const"() {value = dense<8> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%shape, %most) : (tensor<1xi32>, tensor<i32>) -> !list
  %r:2 = "tf.While"(%x, %empty) {cond = @cond, body = @body, is_stateless = true} : (tensor<3xf32>, !list) -> (tensor<3xf32>, !list)
  %all = "tf.TensorListStack"(%r#1, %shape) : (!list, tensor<1xi32>) -> tensor<?x3xf32>
  return %all : tensor<?x3xf32>
}
func.func private @cond(%x: tensor<3xf32>, %list: !list) -> tensor<i32> {
  %n = "tf.TensorListLength"(%list) : (!list) -> tensor<i32>
  return %n : tensor<i32>
}
func.func private @body(%x: tensor<3xf32>, %list: !list) -> (tensor<3xf32>, !list) {
  %next = "tf.If"(%x, %x, %list) {then_branch = @push, else_branch = @keep, is_stateless = true} : (tensor<3xf32>, tensor<3xf32>, !list) -> !list
  return %x, %next : tensor<3xf32>, !list
}
func.func private @push(%x: tensor<3xf32>, %list: !list) -> !list {
  %next = "tf.TensorListPushBack"(%list, %x) : (!list, tensor<3xf32>) -> !list
  return %next : !list
}
func.func private @keep(%x: tensor<3xf32>, %list: !list) -> !list {
  return %list : !list
}

// -----

func.func @unknown_length(%shape: tensor<1xi32>, %n: tensor<i32>) {
  // expected-error @+1 {{cannot be decomposed: the most items that it can hold is not a constant}}
  %list = "tf.TensorListReserve"(%shape, %n) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<3xf32>>>
  return
}

// -----

func.func @list_is_returned(%xs: tensor<4xf32>, %shape: tensor<0xi32>) -> tensor<!tf_type.variant> {
  %list = "tf.TensorListFromTensor"(%xs, %shape) : (tensor<4xf32>, tensor<0xi32>) -> tensor<!tf_type.variant>
  // expected-error @+1 {{cannot be decomposed: it needs the list as a whole}}
  return %list : tensor<!tf_type.variant>
}
