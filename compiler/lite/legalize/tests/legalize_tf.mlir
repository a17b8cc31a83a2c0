// RUN: weir-opt %s -tfl-legalize-tf | FileCheck %s

// CHECK-LABEL: @filters_are_transposed
// CHECK-DAG: %[[W:.*]] = "tfl.pseudo_const"() <{value = dense<{{.*}}1.000000e+00, 3.000000e+00{{.*}} : tensor<2x1x1x2xf32>
// CHECK: "tfl.conv_2d"(%arg0, %[[W]], {{.*}} padding = "SAME", stride_h = 2 : i32, stride_w = 1 : i32}> {{.*}} -> tensor<?x2x4x2xf32>
func.func @filters_are_transposed(%x: tensor<?x4x4x2xf32>) -> tensor<*xf32> {
  %w = "tf.Const"() <{value = dense<[[[[1.0, 2.0], [3.0, 4.0]]]]> : tensor<1x1x2x2xf32>}> : () -> tensor<1x1x2x2xf32>
  %0 = "tf.Conv2D"(%x, %w) <{padding = "SAME", strides = [1, 2, 1, 1]}> : (tensor<?x4x4x2xf32>, tensor<1x1x2x2xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// CHECK-LABEL: @negative_axis
// CHECK: "tfl.concatenation"(%arg0, %arg0) <{axis = 1 : i32
func.func @negative_axis(%x: tensor<?x3xf32>) -> tensor<?x6xf32> {
  %axis = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.ConcatV2"(%x, %x, %axis) : (tensor<?x3xf32>, tensor<?x3xf32>, tensor<i32>) -> tensor<?x6xf32>
  return %0 : tensor<?x6xf32>
}

// The kernel would take int8 for quantised.
// CHECK-LABEL: @narrow_integers_are_widened
// CHECK: "tfl.add"{{.*}} -> tensor<2xi32>
// CHECK-NEXT: "tfl.cast"{{.*}} -> tensor<2xi8>
func.func @narrow_integers_are_widened(%x: tensor<2xi8>) -> tensor<2xi8> {
  %0 = "tf.AddV2"(%x, %x) : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}

// CHECK-LABEL: @doubles_move_as_integers
// CHECK: "tfl.pack"{{.*}} -> tensor<2x3xi64>
// CHECK-NEXT: "tfl.bitcast"{{.*}} -> tensor<2x3xf64>
func.func @doubles_move_as_integers(%x: tensor<3xf64>) -> tensor<2x3xf64> {
  %0 = "tf.Pack"(%x, %x) : (tensor<3xf64>, tensor<3xf64>) -> tensor<2x3xf64>
  return %0 : tensor<2x3xf64>
}

// CHECK-LABEL: @lowering_with_open_batch
// CHECK-NOT: "tf.
// CHECK: "tfl.fully_connected"(%arg0, {{.*}}keep_num_dims = true
// CHECK-NOT: "tf.
func.func @lowering_with_open_batch(%x: tensor<?x5x2xf32>) -> tensor<?x5x3x4xf32> {
  %w = "tf.Const"() <{value = dense<0.5> : tensor<2x3x4xf32>}> : () -> tensor<2x3x4xf32>
  %0 = "tf.Einsum"(%x, %w) <{equation = "abc,cde->abde"}> : (tensor<?x5x2xf32>, tensor<2x3x4xf32>) -> tensor<?x5x3x4xf32>
  return %0 : tensor<?x5x3x4xf32>
}

// CHECK-LABEL: @checks_of_a_lowering_are_dropped
// CHECK-NOT: "tf.
// CHECK: "tfl.scatter_nd"
// CHECK-NOT: "tf.
func.func @checks_of_a_lowering_are_dropped(%x: tensor<4xi64>, %i: tensor<2x1xi32>, %u: tensor<2xi64>) -> tensor<4xi64> {
  %0 = "tf.TensorScatterAdd"(%x, %i, %u) : (tensor<4xi64>, tensor<2x1xi32>, tensor<2xi64>) -> tensor<4xi64>
  return %0 : tensor<4xi64>
}

// CHECK-LABEL: @no_form
// CHECK: "tf.Exp"(%arg0) {tfl.obstacle = "TensorFlow Lite's exp does not take float64"}
func.func @no_form(%x: tensor<2xf64>) -> tensor<2xf64> {
  %0 = "tf.Exp"(%x) : (tensor<2xf64>) -> tensor<2xf64>
  return %0 : tensor<2xf64>
}

// Shape inference leaves an invalid node alone, since it may never run.
// CHECK-LABEL: @invalid_ranks
// CHECK: "tf.RFFT"{{.*}}tfl.obstacle
// CHECK: "tf.Conv2D"{{.*}}tfl.obstacle
// CHECK: "tf.DepthwiseConv2dNative"{{.*}}tfl.obstacle
// CHECK: "tf.Conv2DBackpropInput"{{.*}}tfl.obstacle
func.func @invalid_ranks(%x: tensor<f32>) -> (tensor<*xcomplex<f32>>, tensor<*xf32>, tensor<*xf32>, tensor<f32>) {
  %length = "tf.Const"() <{value = dense<8> : tensor<1xi32>}> : () -> tensor<1xi32>
  %sizes = "tf.Const"() <{value = dense<1> : tensor<4xi32>}> : () -> tensor<4xi32>
  %w = "tf.Const"() <{value = dense<1.0> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
  %0 = "tf.RFFT"(%x, %length) : (tensor<f32>, tensor<1xi32>) -> tensor<*xcomplex<f32>>
  %1 = "tf.Conv2D"(%x, %w) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<f32>, tensor<1x1x1x1xf32>) -> tensor<*xf32>
  %2 = "tf.DepthwiseConv2dNative"(%x, %w) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<f32>, tensor<1x1x1x1xf32>) -> tensor<*xf32>
  %3 = "tf.Conv2DBackpropInput"(%sizes, %w, %x) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<4xi32>, tensor<1x1x1x1xf32>, tensor<f32>) -> tensor<f32>
  return %0, %1, %2, %3 : tensor<*xcomplex<f32>>, tensor<*xf32>, tensor<*xf32>, tensor<f32>
}

// CHECK-LABEL: @infinite_range_has_no_scale
// CHECK-NOT: tfl.quantize
// CHECK: return
func.func @infinite_range_has_no_scale(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.FakeQuantWithMinMaxArgs"(%x) {min = 0xFF800000 : f32, max = 1.0 : f32} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
