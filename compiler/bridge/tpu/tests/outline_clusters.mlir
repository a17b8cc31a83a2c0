// RUN: weir-opt -tf-device-cluster-outlining -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @captures_become_arguments
// CHECK-NEXT: "tf_device.cluster_func"(%arg1, %arg0) <{func = @_func}> {note}
// CHECK-NEXT: "tf_device.cluster_func"() <{func = @named}>
// CHECK: func.func private @_func(%[[A:.*]]: tensor<f32>, %[[B:.*]]: tensor<f32>) -> tensor<f32>
// CHECK-NEXT: "tf.Sub"(%[[A]], %[[B]])
func.func @captures_become_arguments(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %r = "tf_device.cluster"() ({
    %d = "tf.Sub"(%y, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_device.return %d : tensor<f32>
  }) {note} : () -> tensor<f32>
  "tf_device.cluster"() ({
    tf_device.return
  }) {_cluster_outlined_function_name = "named"} : () -> ()
  return %r : tensor<f32>
}
