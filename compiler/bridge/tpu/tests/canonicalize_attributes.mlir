// RUN: weir-opt -tf-canonicalize-compile-and-replicate-attributes -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @spellings
// CHECK-NEXT: "tf.A"() {_replication_info = "c", _xla_compile_device_type = "TPU"}
// CHECK-NEXT: "tf.B"() {_xla_compile_device_type = "GPU", device
// CHECK-NEXT: "tf.C"() {_xla_compile_device_type = ""}
// CHECK-NEXT: "tf.D"() :
func.func @spellings() {
  "tf.A"() {_tpu_replicate = "c"} : () -> ()
  "tf.B"() {_XlaMustCompile = true, device = "/job:w/replica:0/task:0/device:GPU:0"} : () -> ()
  "tf.C"() {_XlaMustCompile = true} : () -> ()
  "tf.D"() {_XlaMustCompile = false} : () -> ()
  return
}

// -----

func.func @a_contradiction() {
  // expected-error @+1 {{has both '_XlaMustCompile = false' and '_xla_compile_device_type' attribute which contradicts each other}}
  "tf.A"() {_XlaMustCompile = false, _xla_compile_device_type = "CPU"} : () -> ()
  return
}
