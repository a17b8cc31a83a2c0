// RUN: weir-opt %s -tfl-prepare-tf | FileCheck %s

!v = tensor<4xf32>
!s = tensor<f32>

// CHECK-LABEL: @gelu
// CHECK-NEXT: "tfl.gelu"(%arg0) <{approximate = false}>
func.func @gelu(%x: !v) -> !v {
  %half = "tf.Const"() <{value = dense<0.5> : !s}> : () -> !s
  %root = "tf.Const"() <{value = dense<-0.70710678> : !s}> : () -> !s
  %0 = "tf.Mul"(%x, %root) : (!v, !s) -> !v
  %1 = "tf.Erfc"(%0) : (!v) -> !v
  %2 = "tf.Mul"(%half, %x) : (!s, !v) -> !v
  %3 = "tf.Mul"(%2, %1) : (!v, !v) -> !v
  return %3 : !v
}

// Only the first divides by six.
// CHECK-LABEL: @hard_swish
// CHECK: %[[SWISH:.*]] = "tfl.hard_swish"(%arg0)
// CHECK: %[[OTHER:.*]] = "tf.RealDiv"
// CHECK: return %[[SWISH]], %[[OTHER]]
func.func @hard_swish(%x: !v) -> (!v, !v) {
  %three = "tf.Const"() <{value = dense<3.0> : !s}> : () -> !s
  %six = "tf.Const"() <{value = dense<6.0> : !s}> : () -> !s
  %near = "tf.Const"() <{value = dense<6.01> : !s}> : () -> !s
  %0 = "tf.AddV2"(%x, %three) : (!v, !s) -> !v
  %1 = "tf.Relu6"(%0) : (!v) -> !v
  %2 = "tf.Mul"(%x, %1) : (!v, !v) -> !v
  %3 = "tf.RealDiv"(%2, %six) : (!v, !s) -> !v
  %4 = "tf.RealDiv"(%2, %near) : (!v, !s) -> !v
  return %3, %4 : !v, !v
}

// CHECK-LABEL: @dilated
// CHECK-NOT: Batch
// CHECK: "tfl.conv_2d"(%arg0, {{.*}}dilation_h_factor = 2 : i32, dilation_w_factor = 2 : i32{{.*}} -> tensor<1x3x3x1xf32>
// CHECK-NOT: Batch
func.func @dilated(%x: tensor<1x7x7x1xf32>, %w: tensor<3x3x1x1xf32>) -> tensor<1x3x3x1xf32> {
  %block = "tf.Const"() <{value = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
  %edges = "tf.Const"() <{value = dense<[[0, 1], [0, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.SpaceToBatchND"(%x, %block, %edges) : (tensor<1x7x7x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<4x4x4x1xf32>
  %1 = "tf.Conv2D"(%0, %w) <{padding = "VALID", strides = [1, 1, 1, 1]}> : (tensor<4x4x4x1xf32>, tensor<3x3x1x1xf32>) -> tensor<4x2x2x1xf32>
  %2 = "tf.BatchToSpaceND"(%1, %block, %edges) : (tensor<4x2x2x1xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<1x3x3x1xf32>
  return %2 : tensor<1x3x3x1xf32>
}

!h = tensor<1x1xf32>
!z = tensor<1x4xf32>
!i = tensor<i32>

// Each run starts from copies of the initial state.
// CHECK-LABEL: @lstm
// CHECK-NOT: WhileRegion
// CHECK: %[[H:.*]] = "tfl.select_v2"(%{{.*}}, %arg1, %arg1)
// CHECK: %[[C:.*]] = "tfl.select_v2"(%{{.*}}, %arg2, %arg2)
// CHECK: "tfl.unidirectional_sequence_lstm"(%arg0, {{.*}}, %[[H]], %[[C]], {{.*}}time_major = true
// CHECK-NOT: WhileRegion
func.func @lstm(%xs: tensor<5x1x1xf32>, %h0: !h, %c0: !h) -> !h {
  %zero = "tf.Const"() <{value = dense<0> : !i}> : () -> !i
  %one = "tf.Const"() <{value = dense<1> : !i}> : () -> !i
  %steps = "tf.Const"() <{value = dense<5> : !i}> : () -> !i
  %w = "tf.Const"() <{value = dense<0.5> : !z}> : () -> !z
  %0:3 = "tf.WhileRegion"(%zero, %h0, %c0) <{is_stateless = true}> ({
  ^bb0(%t: !i, %h: !h, %c: !h):
    %more = "tf.Less"(%t, %steps) : (!i, !i) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%t: !i, %h: !h, %c: !h):
    %x = "tf.GatherV2"(%xs, %t, %zero) : (tensor<5x1x1xf32>, !i, !i) -> !h
    %xw = "tf.MatMul"(%x, %w) : (!h, !z) -> !z
    %hu = "tf.MatMul"(%h, %w) : (!h, !z) -> !z
    %z = "tf.AddV2"(%xw, %hu) : (!z, !z) -> !z
    %gates:4 = "tf.Split"(%one, %z) : (!i, !z) -> (!h, !h, !h, !h)
    %i = "tf.Sigmoid"(%gates#0) : (!h) -> !h
    %f = "tf.Sigmoid"(%gates#1) : (!h) -> !h
    %g = "tf.Tanh"(%gates#2) : (!h) -> !h
    %o = "tf.Sigmoid"(%gates#3) : (!h) -> !h
    %kept = "tf.Mul"(%f, %c) : (!h, !h) -> !h
    %new = "tf.Mul"(%i, %g) : (!h, !h) -> !h
    %c1 = "tf.AddV2"(%kept, %new) : (!h, !h) -> !h
    %squashed = "tf.Tanh"(%c1) : (!h) -> !h
    %h1 = "tf.Mul"(%o, %squashed) : (!h, !h) -> !h
    %t1 = "tf.AddV2"(%t, %one) : (!i, !i) -> !i
    "tf.Yield"(%t1, %h1, %c1) : (!i, !h, !h) -> ()
  }) : (!i, !h, !h) -> (!i, !h, !h)
  return %0#1 : !h
}

// CHECK-LABEL: @empty_block_is_no_dilation
// CHECK: "tf.BatchToSpaceND"
func.func @empty_block_is_no_dilation(%x: tensor<1x4x4x1xf32>, %w: tensor<1x1x1x1xf32>) -> tensor<*xf32> {
  %block = "tf.Const"() <{value = dense<> : tensor<0xi32>}> : () -> tensor<0xi32>
  %none = "tf.Const"() <{value = dense<> : tensor<0x2xi32>}> : () -> tensor<0x2xi32>
  %0 = "tf.SpaceToBatchND"(%x, %block, %none) : (tensor<1x4x4x1xf32>, tensor<0xi32>, tensor<0x2xi32>) -> tensor<*xf32>
  %1 = "tf.Conv2D"(%0, %w) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<*xf32>, tensor<1x1x1x1xf32>) -> tensor<*xf32>
  %2 = "tf.BatchToSpaceND"(%1, %block, %none) : (tensor<*xf32>, tensor<0xi32>, tensor<0x2xi32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}
