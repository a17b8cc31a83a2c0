// RUN: weir-opt -tf-tpu-cleanup-cluster-attributes -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @inside_and_in_callees
// CHECK-NEXT: "tf.Host"() {device = "/CPU:0"}
// CHECK: "tf.A"() : ()
// CHECK-NEXT: "tf.B"() {device = "/device:TPU_REPLICATED_CORE:1"}
// CHECK: }) {_replication_info = "c", _xla_compile_device_type = "TPU"}
// CHECK: "tf.C"() : ()
func.func @inside_and_in_callees() {
  "tf.Host"() {device = "/CPU:0"} : () -> ()
  "tf_device.cluster"() ({
    "tf.A"() {_replication_info = "c", _xla_compile_device_type = "TPU", _class = ["loc:@v"], device = "/CPU:0"} : () -> ()
    "tf.B"() {device = "/device:TPU_REPLICATED_CORE:1"} : () -> ()
    func.call @callee() : () -> ()
    tf_device.return
  }) {_replication_info = "c", _xla_compile_device_type = "TPU"} : () -> ()
  return
}
func.func private @callee() {
  "tf.C"() {_replication_info = "c", _xla_compile_device_type = "TPU", device = ""} : () -> ()
  return
}
