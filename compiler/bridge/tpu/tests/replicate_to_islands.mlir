// RUN: weir-opt -tf-replicate-to-island -split-input-file -verify-diagnostics %s | FileCheck %s

// RUN: weir-opt -tf-replicate-to-island=legacy-graph-export=false -split-input-file -verify-diagnostics %s | FileCheck %s -check-prefix=LABELS

// CHECK-LABEL: @operands_devices_and_ordinals
// CHECK: %{{.*}}, %[[FIRST:.*]] = tf_executor.island {
// CHECK-NEXT: dense<1> : tensor<i64>
// CHECK-NEXT: device = "/device:TPU:1"
// CHECK-NEXT: "tf.A"(%arg0, %arg2,
// CHECK: %[[R:.*]], %{{.*}} = tf_executor.island {
// CHECK-NEXT: dense<3> : tensor<i64>
// CHECK-NEXT: device = "/device:TPU:3"
// CHECK-NEXT: "tf.A"(%arg1, %arg2,
// CHECK: tf_executor.fetch %[[R]], %[[FIRST]]
// LABELS: "tf.Const"{{.*}}_parallel_execution_ids = "r0:0"
// LABELS: "tf.Const"{{.*}}_parallel_execution_ids = "r0:1"
func.func @operands_devices_and_ordinals(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>) -> tensor<f32> {
  %g = tf_executor.graph {
    %i:2, %done = tf_executor.island {
      %r:2 = tf_device.replicate([%a, %b] as %x: tensor<f32>, %c as %p: tensor<f32>) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:1", "/device:TPU:3"]}} {
        %o = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 0} : () -> tensor<i64>
        %l = "tf_device.launch"() ({
          %y = "tf.A"(%x, %p, %o) : (tensor<f32>, tensor<f32>, tensor<i64>) -> tensor<f32>
          tf_device.return %y : tensor<f32>
        }) {device = "TPU_REPLICATED_CORE_0"} : () -> tensor<f32>
        tf_device.return %l : tensor<f32>
      }
      tf_executor.yield %r#0, %r#1 : tensor<f32>, tensor<f32>
    }
    tf_executor.fetch %i#1 : tensor<f32>
  }
  return %g : tensor<f32>
}

// -----

func.func @an_ordinal_without_devices() {
  tf_executor.graph {
    %done = tf_executor.island {
      tf_device.replicate {n = 2 : i32} {
        // expected-error @+1 {{devices attribute is not present in 'tf.device.replicate' op}}
        %o = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 0} : () -> tensor<i64>
        tf_device.return
      }
      tf_executor.yield
    }
    tf_executor.fetch
  }
  return
}
