// RUN: weir-opt -tf-tpu-variable-runtime-reformatting -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @only_what_the_loop_uses_for_nothing_else
// CHECK-NEXT: %[[S0:.*]] = "tf.VarHandleOp"() {{.*}}VariablesFormatState{{.*}}"/TPU:0"
// CHECK-NEXT: %[[S1:.*]] = "tf.VarHandleOp"() {{.*}}"/TPU:1"
// CHECK: metadata = "\0A\020\02\0A\00\0A\0D0\02@\FF
// CHECK: tf_device.replicate([%arg0, %arg1] as %[[V:.*]]: {{.*}}, [%arg2, %arg2] as {{.*}}, [%[[S0]], %[[S1]]] as %[[STATE:arg[0-9]+]]: {{.*}}, %arg3 as %[[PACKED:arg[0-9]+]]:
// CHECK: "tf.TPUReshardVariables"(%arg{{[0-9]+}}, %[[PACKED]], %{{[0-9]+}}#1, %[[STATE]])
// CHECK: "tf.TPUExecuteAndUpdateVariables"
// CHECK: %[[ORIGINAL:.*]] = "tf.Const"() <{value = dense<"">
// CHECK-NEXT: tf_device.replicate([%arg0, %arg1] as {{.*}}, [%[[S0]], %[[S1]]] as {{.*}}, %arg3 as
// CHECK: "tf.TPUReshardVariables"({{.*}}, %[[ORIGINAL]],
func.func @only_what_the_loop_uses_for_nothing_else(%a: tensor<!tf_type.resource<tensor<f32>>>, %b: tensor<!tf_type.resource<tensor<f32>>>, %used: tensor<!tf_type.resource<tensor<f32>>>, %packed: tensor<!tf_type.resource<tensor<f32>>>) {
  "tf.WhileRegion"() ({
    %go = "tf.Go"(%used) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<i1>
    "tf.Yield"(%go) : (tensor<i1>) -> ()
  }, {
    %c:2 = "tf_device.launch"() ({
      %k:2 = "tf._TPUCompileMlir"() {metadata = "\0A\00\0A\00\0A\00", mlir_module = ""} : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
      tf_device.return %k#0, %k#1 : tensor<!tf_type.string>, tensor<3x!tf_type.string>
    }) {device = "/CPU:0"} : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
    tf_device.replicate([%a, %b] as %u: tensor<!tf_type.resource<tensor<f32>>>, [%used, %used] as %v: tensor<!tf_type.resource<tensor<f32>>>, %packed as %w: tensor<!tf_type.resource<tensor<f32>>>) {n = 2 : i32, _mirrored_variable_indices = [0, 1, 2], devices = {TPU_REPLICATED_CORE_0 = ["/TPU:0", "/TPU:1"]}} {
      "tf_device.launch"() ({
        "tf.TPUExecuteAndUpdateVariables"(%u, %v, %w, %c#1) {device_var_reads_indices = [0, 1, 2], device_var_updates_indices = [0, 1, -1]} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>, tensor<!tf_type.resource<tensor<f32>>>, tensor<3x!tf_type.string>) -> ()
        tf_device.return
      }) {device = "TPU_REPLICATED_CORE_0"} : () -> ()
      tf_device.return
    }
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : () -> ()
  return
}
