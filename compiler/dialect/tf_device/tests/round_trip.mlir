// RUN: weir-opt %s | weir-opt | FileCheck %s

func.func private @f(tensor<f32>) -> tensor<f32>

// CHECK-LABEL: @every_form
func.func @every_form(%a: tensor<f32>, %b: tensor<f32>) {
  // CHECK: :2 = tf_device.replicate([%arg0, %arg1] as %[[X:.*]]: tensor<f32>, %arg0 as %[[SHARED:.*]]: tensor<f32>) {devices = {CORE = ["d0", "d1"]}, n = 2 : i32}
  %r:2 = tf_device.replicate(%a as %shared: tensor<f32>, [%a, %b] as %x: tensor<f32>) {n = 2 : i32, devices = {CORE = ["d0", "d1"]}} {
    // CHECK: "tf_device.cluster_func"(%[[X]]) <{func = @f}>
    %y = "tf_device.cluster_func"(%x) {func = @f} : (tensor<f32>) -> tensor<f32>
    // CHECK: "tf_device.launch_func"(%[[SHARED]]) <{device = "CORE", func = @f}>
    %z = "tf_device.launch_func"(%shared) {func = @f, device = "CORE"} : (tensor<f32>) -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }
  // CHECK: tf_device.replicate {n = 3 : i32}
  tf_device.replicate {n = 3 : i32} {
  }
  // CHECK: :2 = "tf_device.parallel_execute"
  %p:2 = "tf_device.parallel_execute"() ({
    tf_device.return %a : tensor<f32>
  }, {
    tf_device.return %b : tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>)
  return
}
