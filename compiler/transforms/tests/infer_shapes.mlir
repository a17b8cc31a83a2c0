// RUN: weir-opt -split-input-file -tf-shape-inference %s | FileCheck %s

!f = tensor<*xf32>
!i = tensor<*xi32>

// CHECK-LABEL: @broadcasts_partly_known_shapes
// CHECK-SAME: -> tensor<?x5x3xf32>
func.func @broadcasts_partly_known_shapes(%x: tensor<?x1x3xf32>, %y: tensor<5x?xf32>) -> !f {
  %0 = "tf.AddV2"(%x, %y) : (tensor<?x1x3xf32>, tensor<5x?xf32>) -> !f
  return %0 : !f
}

// CHECK-LABEL: @follows_the_known_part_of_a_shape_value
// CHECK-SAME: -> (tensor<?x24xf32>, tensor<i32>)
// CHECK: %[[SIZE:.*]] = "tf.Const"() <{value = dense<24> : tensor<i32>}>
// CHECK: return %{{.*}}, %[[SIZE]]
func.func @follows_the_known_part_of_a_shape_value(%x: tensor<?x4x6xf32>) -> (!f, !i) {
  %shape = "tf.Shape"(%x) : (tensor<?x4x6xf32>) -> !i
  %d:3 = "tf.Unpack"(%shape) : (!i) -> (!i, !i, !i)
  %size = "tf.Mul"(%d#1, %d#2) : (!i, !i) -> !i
  %new = "tf.Pack"(%d#0, %size) : (!i, !i) -> !i
  %0 = "tf.Reshape"(%x, %new) : (tensor<?x4x6xf32>, !i) -> !f
  return %0, %size : !f, !i
}

// FakeParam has a lowering but no shape function.
// CHECK-LABEL: @derives_a_shape_from_the_lowering
// CHECK-SAME: -> tensor<2x3xf32>
func.func @derives_a_shape_from_the_lowering() -> !f {
  %0 = "tf.FakeParam"() {shape = #tf_type.shape<2x3>} : () -> !f
  return %0 : !f
}

// Nor has MaxPoolV2, whose lowering asks about the unknown batch and needs the window's size.
// CHECK-LABEL: @derives_only_what_no_size_decides
// CHECK-SAME: -> (tensor<?x4x4x3xf32>, tensor<*xf32>)
func.func @derives_only_what_no_size_decides(%x: tensor<?x8x8x3xf32>, %fed: tensor<4xi32>) -> (!f, !f) {
  %window = "tf.Const"() {value = dense<[1, 2, 2, 1]> : tensor<4xi32>} : () -> !i
  %0 = "tf.MaxPoolV2"(%x, %window, %window) {padding = "VALID"} : (tensor<?x8x8x3xf32>, !i, !i) -> !f
  %1 = "tf.MaxPoolV2"(%x, %fed, %fed) {padding = "VALID"}
      : (tensor<?x8x8x3xf32>, tensor<4xi32>, tensor<4xi32>) -> !f
  return %0, %1 : !f, !f
}

// CHECK-LABEL: @knows_what_a_variable_holds
// CHECK-SAME: -> tensor<2x3xf32>
func.func @knows_what_a_variable_holds(%v: tensor<!tf_type.resource<tensor<2x3xf32>>>) -> !f {
  %alias = "tf.Identity"(%v) : (tensor<!tf_type.resource<tensor<2x3xf32>>>) -> tensor<*x!tf_type.resource>
  %0 = "tf.ReadVariableOp"(%alias) : (tensor<*x!tf_type.resource>) -> !f
  return %0 : !f
}

// CHECK-LABEL: @keeps_what_it_cannot_tell
// CHECK-SAME: -> (tensor<*xf32>, tensor<*xf32>)
func.func @keeps_what_it_cannot_tell(%x: tensor<2xf32>, %y: tensor<3xf32>) -> (!f, !f) {
  %0 = "tf.NoSuchOp"(%x) : (tensor<2xf32>) -> !f
  %1 = "tf.AddV2"(%x, %y) : (tensor<2xf32>, tensor<3xf32>) -> !f
  return %0, %1 : !f, !f
}

// CHECK-LABEL: @knows_the_items_of_a_list
// CHECK-SAME: -> tensor<?x8xf32>
// CHECK: "tf.TensorListReserve"{{.*}} -> tensor<!tf_type.variant<tensor<?x8xf32>>>
func.func @knows_the_items_of_a_list(%n: tensor<i32>) -> !f {
  %shape = "tf.Const"() {value = dense<[-1, 8]> : tensor<2xi32>} : () -> !i
  %list = "tf.TensorListReserve"(%shape, %n) {element_dtype = f32} : (!i, tensor<i32>) -> tensor<!tf_type.variant>
  %0 = "tf.TensorListGetItem"(%list, %n, %shape) : (tensor<!tf_type.variant>, tensor<i32>, !i) -> !f
  return %0 : !f
}

// -----

!f = tensor<*xf32>

// CHECK-LABEL: @callers_share_a_function
// CHECK-SAME: -> (tensor<?x3xf32>, tensor<?x3xf32>)
func.func @callers_share_a_function(%x: tensor<2x3xf32>, %y: tensor<4x3xf32>) -> (!f, !f) {
  %0 = "tf.PartitionedCall"(%x) {f = @negate} : (tensor<2x3xf32>) -> !f
  %1 = "tf.Identity"(%y) : (tensor<4x3xf32>) -> !f
  %2 = func.call @negate(%1) : (!f) -> !f
  return %0, %2 : !f, !f
}

// CHECK: @negate(%arg0: tensor<?x3xf32>) -> tensor<?x3xf32>
func.func private @negate(%x: !f) -> !f {
  %0 = "tf.Neg"(%x) : (!f) -> !f
  return %0 : !f
}

// -----

!f = tensor<*xf32>
!i = tensor<*xi32>

// The counter starts as a constant but is none, and the rows grow while the columns do not.
// CHECK-LABEL: @a_loop_keeps_what_its_body_keeps
// CHECK: %[[R:.*]]:2 = "tf.While"{{.*}} -> (tensor<i32>, tensor<?x3xf32>)
// CHECK: return %[[R]]#0, %[[R]]#1
func.func @a_loop_keeps_what_its_body_keeps(%x: tensor<2x3xf32>) -> (!i, !f) {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> !i
  %0:2 = "tf.While"(%zero, %x) {cond = @cond, body = @body, is_stateless = true, shape_invariant}
      : (!i, tensor<2x3xf32>) -> (!i, !f)
  return %0#0, %0#1 : !i, !f
}

// CHECK: @cond(%arg0: tensor<i32>, %arg1: tensor<?x3xf32>) -> tensor<i1>
func.func private @cond(%i: !i, %x: !f) -> tensor<*xi1> {
  %limit = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> !i
  %0 = "tf.Less"(%i, %limit) : (!i, !i) -> tensor<*xi1>
  return %0 : tensor<*xi1>
}

func.func private @body(%i: !i, %x: !f) -> (!i, !f) {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> !i
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> !i
  %0 = "tf.AddV2"(%i, %one) : (!i, !i) -> !i
  %1 = "tf.ConcatV2"(%x, %x, %zero) : (!f, !f, !i) -> !f
  return %0, %1 : !i, !f
}

// -----

!f = tensor<*xf32>

// CHECK-LABEL: @branches_are_united
// CHECK-SAME: -> tensor<2x?xf32>
func.func @branches_are_united(%p: tensor<i1>, %x: tensor<2x3xf32>, %y: tensor<2x4xf32>) -> !f {
  %0 = "tf.IfRegion"(%p) ({
    "tf.Yield"(%x) : (tensor<2x3xf32>) -> ()
  }, {
    "tf.Yield"(%y) : (tensor<2x4xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !f
  return %0 : !f
}

// CHECK-LABEL: @sees_into_islands
// CHECK-SAME: -> tensor<2xf32>
func.func @sees_into_islands(%x: tensor<2xf32>) -> !f {
  %0 = tf_executor.graph {
    %1, %control = tf_executor.island wraps "tf.Neg"(%x) : (tensor<2xf32>) -> !f
    tf_executor.fetch %1 : !f
  }
  return %0 : !f
}

// -----

!f = tensor<*xf32>

// CHECK-LABEL: @recursion_ends
func.func @recursion_ends(%x: tensor<2xf32>) -> !f {
  %0 = "tf.PartitionedCall"(%x) {f = @deeper} : (tensor<2xf32>) -> !f
  return %0 : !f
}

// CHECK: @deeper(%arg0: tensor<*xf32>) -> tensor<*xf32>
func.func private @deeper(%x: !f) -> !f {
  %0 = "tf.Pack"(%x) : (!f) -> !f
  %1 = "tf.PartitionedCall"(%0) {f = @deeper} : (!f) -> !f
  return %1 : !f
}

// -----

!f = tensor<*xf32>

// CHECK-LABEL: @lowering_needs_a_number_from_the_call
// CHECK-SAME: -> tensor<*xf32>
func.func @lowering_needs_a_number_from_the_call(%i: tensor<2xi32>, %x: tensor<2xf32>) -> !f {
  %0 = "tf.DynamicStitch"(%i, %x) {N = 1 : i64} : (tensor<2xi32>, tensor<2xf32>) -> !f
  return %0 : !f
}
