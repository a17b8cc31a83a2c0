// RUN: weir-opt %s -split-input-file -verify-diagnostics -tf-lower-to-host | FileCheck %s

// CHECK-LABEL: func @kernel_gets_complete_attributes(%arg0: !host.tensor) -> !host.tensor
// CHECK-NEXT: %[[S:.*]] = host.constant dense<"!"> : tensor<!tf_type.string>
// CHECK-NEXT: host.execute "StringJoin"(%arg0, %[[S]]) {N = 2 : i64, separator = ""} : !host.tensor
func.func @kernel_gets_complete_attributes(%x: tensor<!tf_type.string>) -> tensor<!tf_type.string> {
  %s = "tf.Const"() {value = dense<"!"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
  %0 = "tf.StringJoin"(%x, %s) : (tensor<!tf_type.string>, tensor<!tf_type.string>) -> tensor<!tf_type.string>
  return %0 : tensor<!tf_type.string>
}

// -----

// CHECK-LABEL: func @effects_are_marked
// CHECK-NEXT: host.execute stateful "ReadVariableOp"(%arg0) {dtype = f32}
func.func @effects_are_marked(%v: tensor<!tf_type.resource>) -> tensor<f32> {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// CHECK-LABEL: func @callees_are_lowered_but_clusters_are_not
// CHECK-NEXT: host.while @same do @same(%arg0)
// CHECK-NEXT: host.if %{{.*}} then @same else @same(%arg0)
// CHECK-NEXT: host.case %arg1 [@same](
// CHECK-NEXT: host.call @same(
// CHECK-NEXT: host.compile @cluster(%{{.*}}) : !host.tensor
// CHECK-NEXT: host.run {{.*}} : (!host.tensor) -> !host.tensor
// CHECK: func private @same(%arg0: !host.tensor)
// CHECK: func private @cluster(%arg0: tensor<i1>)
func.func @callees_are_lowered_but_clusters_are_not(%x: tensor<i1>, %n: tensor<i32>) -> tensor<i1> {
  %0 = "tf.While"(%x) {cond = @same, body = @same, is_stateless = true} : (tensor<i1>) -> tensor<i1>
  %1 = "tf.If"(%0, %x) {then_branch = @same, else_branch = @same, is_stateless = true} : (tensor<i1>, tensor<i1>) -> tensor<i1>
  %2 = "tf.Case"(%n, %1) {branches = [@same], is_stateless = true} : (tensor<i32>, tensor<i1>) -> tensor<i1>
  %3 = "tf.PartitionedCall"(%2) {f = @same} : (tensor<i1>) -> tensor<i1>
  %program = host.compile @cluster(%3) : tensor<i1>
  %4 = host.run %program(%3) : (tensor<i1>) -> tensor<i1>
  return %4 : tensor<i1>
}
func.func private @same(%x: tensor<i1>) -> tensor<i1> {
  return %x : tensor<i1>
}
func.func private @cluster(%x: tensor<i1>) -> tensor<i1> {
  return %x : tensor<i1>
}

// -----

func.func @unknown_op_is_refused() {
  // expected-error @+1 {{(NoSuchOp): Weir does not implement this op}}
  "tf.NoSuchOp"() : () -> ()
  return
}
