// RUN: weir-opt -tf-gpu-op-fusion -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

!image = tensor<2x4x4x8xf32>
!stat = tensor<8xf32>

// CHECK-LABEL: @relu
// CHECK-NEXT: %[[R:.*]]:6 = "tf._FusedBatchNormEx"(%arg0, %arg1, %arg1, %arg1, %arg1) <{activation_mode = "Relu", is_training = false}>
// CHECK-NEXT: return %[[R]]#0, %[[R]]#1
func.func @relu(%x: !image, %s: !stat) -> (!image, !stat) {
  %n:6 = "tf.FusedBatchNormV3"(%x, %s, %s, %s, %s) {is_training = false}
      : (!image, !stat, !stat, !stat, !stat) -> (!image, !stat, !stat, !stat, !stat, !stat)
  %y = "tf.Relu"(%n#0) : (!image) -> !image
  return %y, %n#1 : !image, !stat
}

// CHECK-LABEL: @addition_and_relu
// CHECK-NEXT: %[[SIDE:.*]] = "tf.Neg"
// CHECK-NEXT: "tf._FusedBatchNormEx"({{.*}}, %[[SIDE]]) <{activation_mode = "Relu"
// CHECK-NEXT: return
func.func @addition_and_relu(%x: !image, %s: !stat) -> !image {
  %n:6 = "tf.FusedBatchNormV3"(%x, %s, %s, %s, %s) {is_training = false}
      : (!image, !stat, !stat, !stat, !stat) -> (!image, !stat, !stat, !stat, !stat, !stat)
  %side = "tf.Neg"(%x) : (!image) -> !image
  %sum = "tf.AddV2"(%side, %n#0) : (!image, !image) -> !image
  %y = "tf.Relu"(%sum) : (!image) -> !image
  return %y : !image
}

// CHECK-LABEL: @sum_with_another_user_keeps_its_relu
// CHECK-NEXT: %[[R:.*]]:6 = "tf._FusedBatchNormEx"({{.*}}, %arg0) <{is_training = false}>
// CHECK-NEXT: "tf.Relu"(%[[R]]#0)
func.func @sum_with_another_user_keeps_its_relu(%x: !image, %s: !stat) -> (!image, !image) {
  %n:6 = "tf.FusedBatchNormV3"(%x, %s, %s, %s, %s) {is_training = false}
      : (!image, !stat, !stat, !stat, !stat) -> (!image, !stat, !stat, !stat, !stat, !stat)
  %sum = "tf.AddV2"(%n#0, %x) : (!image, !image) -> !image
  %y = "tf.Relu"(%sum) : (!image) -> !image
  return %y, %sum : !image, !image
}

// CHECK-LABEL: @broadcast_side_input_stays
// CHECK-NOT: _FusedBatchNormEx
func.func @broadcast_side_input_stays(%x: !image, %s: !stat) -> !image {
  %n:6 = "tf.FusedBatchNormV3"(%x, %s, %s, %s, %s) {is_training = false}
      : (!image, !stat, !stat, !stat, !stat) -> (!image, !stat, !stat, !stat, !stat, !stat)
  %sum = "tf.AddV2"(%n#0, %s) : (!image, !stat) -> !image
  %y = "tf.Relu"(%sum) : (!image) -> !image
  return %y : !image
}
