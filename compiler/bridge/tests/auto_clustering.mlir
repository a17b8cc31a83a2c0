// RUN: weir-opt %s -split-input-file -tf-auto-clustering -symbol-dce | FileCheck %s
// RUN: weir-opt %s -split-input-file -tf-auto-clustering=max-cluster-size=1 | FileCheck %s --check-prefix=CAPPED

// CHECK-LABEL: func @chain_is_one_cluster_with_its_constants
// CHECK-NEXT: %[[Y:.*]] = "tf_device.cluster_func"(%arg0) <{func = @cluster_0}>
// CHECK-NEXT: return %[[Y]]
// CHECK: func private @cluster_0
// CHECK-NEXT: tf.Const
// CHECK-NEXT: tf.Mul
// CHECK-NEXT: tf.Neg
// CAPPED-LABEL: func @chain_is_one_cluster_with_its_constants
// CAPPED-COUNT-2: tf_device.cluster_func
// CAPPED-NEXT: return
func.func @chain_is_one_cluster_with_its_constants(%x: tensor<4xf32>) -> tensor<4xf32> {
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.Mul"(%x, %two) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tf.Neg"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func @path_through_the_host_makes_no_cycle
// CHECK-NEXT: %[[A:.*]] = "tf_device.cluster_func"(%arg0)
// CHECK-NEXT: %[[B:.*]]:2 = "tf.Unique"(%[[A]]) {_host_reason = "it has only a host kernel"}
// CHECK-NEXT: "tf_device.cluster_func"(%[[A]], %[[B]]#1)
func.func @path_through_the_host_makes_no_cycle(%x: tensor<4xi32>) -> tensor<4xi32> {
  %0 = "tf.Neg"(%x) : (tensor<4xi32>) -> tensor<4xi32>
  %1:2 = "tf.Unique"(%0) : (tensor<4xi32>) -> (tensor<?xi32>, tensor<4xi32>)
  %2 = "tf.Mul"(%0, %1#1) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %2 : tensor<4xi32>
}

// -----

// CHECK-LABEL: func @devices_divide_but_their_spellings_do_not
// CHECK-NEXT: cluster_func{{.*}}/device:CPU:0
// CHECK-NEXT: cluster_func{{.*}}/device:GPU:0
// CHECK-NEXT: return
func.func @devices_divide_but_their_spellings_do_not(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Neg"(%x) {device = "/cpu:0"} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.Exp"(%0) {device = "/job:localhost/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  %2 = "tf.Neg"(%1) {device = "/gpu:0"} : (tensor<f32>) -> tensor<f32>
  %3 = "tf.Exp"(%2) : (tensor<f32>) -> tensor<f32>
  return %3 : tensor<f32>
}

// -----

// CHECK-LABEL: func @absent_device_divides_nothing
// CHECK-NEXT: cluster_func
// CHECK-NEXT: return
module attributes {tf.devices = ["/device:CPU:0"]} {
  func.func @absent_device_divides_nothing(%x: tensor<f32>) -> tensor<f32> {
    %0 = "tf.Neg"(%x) {device = "/cpu:0"} : (tensor<f32>) -> tensor<f32>
    %1 = "tf.Exp"(%0) {device = "/gpu:0"} : (tensor<f32>) -> tensor<f32>
    return %1 : tensor<f32>
  }
}

// -----

// CHECK-LABEL: func @read_stays_behind_the_write_that_waits_for_a_cluster
// CHECK-NEXT: cluster_func
// CHECK-NEXT: tf.AssignVariableOp
// CHECK-NEXT: tf.ReadVariableOp
func.func @read_stays_behind_the_write_that_waits_for_a_cluster(
    %v: tensor<!tf_type.resource>, %x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %0) : (tensor<!tf_type.resource>, tensor<f32>) -> ()
  %1 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  return %1 : tensor<f32>
}

// -----

// CHECK-LABEL: func @axis_from_data_is_computed_first
// CHECK-NEXT: %[[AXIS:.*]] = "tf_device.cluster_func"(%arg1)
// CHECK-NEXT: "tf_device.cluster_func"(%arg0, %[[AXIS]])
func.func @axis_from_data_is_computed_first(%x: tensor<2x3xf32>, %n: tensor<i32>) -> tensor<?xf32> {
  %0 = "tf.Neg"(%n) : (tensor<i32>) -> tensor<i32>
  %1 = "tf.Sum"(%x, %0) : (tensor<2x3xf32>, tensor<i32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func @reshape_by_data_goes_to_the_host
// CHECK-NEXT: "tf.Reshape"(%arg0, %arg1) {_host_reason = "its shape depends on data"}
func.func @reshape_by_data_goes_to_the_host(%x: tensor<6xf32>, %s: tensor<2xi32>) -> tensor<?x?xf32> {
  %0 = "tf.Reshape"(%x, %s) : (tensor<6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

// CHECK-LABEL: func @later_cluster_repeats_shape_arithmetic
// CHECK: func private @cluster_0
// CHECK-NEXT: tf.Shape
// CHECK: func private @cluster_1
// CHECK-NEXT: tf.Shape
// CHECK-NEXT: tf.Reshape
func.func @later_cluster_repeats_shape_arithmetic(%x: tensor<?xi32>) -> tensor<?xi32> {
  %shape = "tf.Shape"(%x) : (tensor<?xi32>) -> tensor<1xi32>
  %0 = "tf.Mul"(%x, %shape) : (tensor<?xi32>, tensor<1xi32>) -> tensor<?xi32>
  %1:2 = "tf.Unique"(%0) : (tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>)
  %2 = "tf.Reshape"(%1#1, %shape) : (tensor<?xi32>, tensor<1xi32>) -> tensor<?xi32>
  %3 = "tf.Neg"(%2) : (tensor<?xi32>) -> tensor<?xi32>
  return %3 : tensor<?xi32>
}

// -----

// CHECK-LABEL: func @list_that_leaves_stays_on_the_host
// CHECK: tf.TensorListFromTensor{{.*}}_host_reason
// CHECK: tf.TensorListLength{{.*}}_host_reason
func.func @list_that_leaves_stays_on_the_host(%x: tensor<3xf32>) -> (tensor<!tf_type.variant>, tensor<i32>) {
  %shape = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %0 = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3xf32>, tensor<0xi32>) -> tensor<!tf_type.variant>
  %1 = "tf.TensorListLength"(%0) : (tensor<!tf_type.variant>) -> tensor<i32>
  return %0, %1 : tensor<!tf_type.variant>, tensor<i32>
}

// -----

// CHECK-LABEL: func @branch_with_a_host_op_has_clustered_bodies
// CHECK-NEXT: "tf.If"
// CHECK-SAME: else_branch = @negate_on_host
// CHECK-SAME: the host must run 'u' (Unique) inside it
// CHECK: func private @negate_on_host
// CHECK-NEXT: cluster_func
func.func @branch_with_a_host_op_has_clustered_bodies(%p: tensor<i1>, %x: tensor<?xi32>) -> tensor<?xi32> {
  %0 = "tf.If"(%p, %x) {then_branch = @unique, else_branch = @negate, is_stateless = true}
      : (tensor<i1>, tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
func.func private @unique(%x: tensor<?xi32>) -> tensor<?xi32> {
  %0:2 = "tf.Unique"(%x) : (tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) loc("u")
  return %0#0 : tensor<?xi32>
}
func.func private @negate(%x: tensor<?xi32>) -> tensor<?xi32> {
  %0 = "tf.Neg"(%x) : (tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

// CHECK-LABEL: func @recursion_stays_on_the_host
// CHECK-NEXT: f = @recursion_stays_on_the_host}> {_host_reason = "it is recursive"}
func.func @recursion_stays_on_the_host(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) {f = @recursion_stays_on_the_host} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// CHECK-LABEL: func @unknown_op_is_marked
// CHECK-NEXT: _unsupported_reason = "Weir does not implement this op"
func.func @unknown_op_is_marked(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.NoSuchOp"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
