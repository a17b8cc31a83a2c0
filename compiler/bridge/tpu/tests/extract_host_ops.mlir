// RUN: weir-opt -tf-extract-outside-compilation -split-input-file -verify-diagnostics %s | FileCheck %s

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
// CHECK-LABEL: @there_and_back
// CHECK: "tf_device.launch"() <{device = "/job:w/replica:0/task:0/device:CPU:0"}>
// CHECK-NEXT: %[[KEY:.*]] = "tf._XlaCompileMlirPlaceholderProgramKey"
// CHECK-NEXT: %[[A:.*]] = "tf._XlaRecvAtHost"(%[[KEY]]) {{.*}}"host_compute_channel_0_args"
// CHECK-NEXT: %[[B:.*]] = "tf.B"(%[[A]], %arg0) :
// CHECK-NEXT: "tf._XlaSendFromHost"(%[[B]], %[[KEY]]) {{.*}}"host_compute_channel_0_retvals"
// CHECK-NEXT: %[[D:.*]] = "tf.D"(%[[A]], %[[B]])
// CHECK-NEXT: tf_device.return %[[D]]
// CHECK: %[[BACK:.*]] = "tf._XlaHostComputeMlir"
// CHECK-NEXT: "tf.C"(%[[BACK]])
func.func @there_and_back(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %r:2 = "tf_device.cluster"() ({
    %a = "tf.A"() : () -> tensor<f32>
    %b = "tf.B"(%a, %x) {_xla_outside_compilation = "0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %c = "tf.C"(%b) : (tensor<f32>) -> tensor<f32>
    %d = "tf.D"(%a, %b) {_xla_outside_compilation = "0"} : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_device.return %c, %d : tensor<f32>, tensor<f32>
  }) {num_cores_per_replica = 1, topology = "", device_assignment = [], _xla_compile_device_type = "TPU"} : () -> (tensor<f32>, tensor<f32>)
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
// CHECK-LABEL: @dynamic_shapes_move_as_one
// CHECK: "tf._TPUDeviceOrdinalPlaceholder"
// CHECK-NEXT: "tf._XlaRecvAtHostV2"
// CHECK-NEXT: "tf.B"
// CHECK-NEXT: "tf.C"
// CHECK-NEXT: "tf._XlaSendFromHostV2"
// CHECK: "tf._XlaHostComputeMlir"(%{{[0-9]+}}, %arg0) {{.*}}@host_func
func.func @dynamic_shapes_move_as_one(%x: tensor<?xf32>) {
  tf_device.replicate {n = 2 : i32} {
    "tf_device.cluster"() ({
      %a = "tf.A"() : () -> tensor<?xf32>
      %b = "tf.B"(%a) {_xla_outside_compilation = "0"} : (tensor<?xf32>) -> tensor<?xf32>
      %c = "tf.C"(%b, %x) {_xla_outside_compilation = "0"} : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
      "tf.D"(%c) : (tensor<?xf32>) -> ()
      tf_device.return
    }) {num_cores_per_replica = 1, topology = "", device_assignment = [], _xla_compile_device_type = "TPU"} : () -> ()
    tf_device.return
  }
  return
}
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
// CHECK-LABEL: @a_branch_in_a_loop
// CHECK: "tf.WhileRegion"()
// CHECK-NEXT: "tf._XlaRecvAtHost"{{.*}}"while_condition_channel_1"
// CHECK: %[[WHICH:.*]] = "tf._XlaRecvAtHost"{{.*}}"if_predicate_channel_2"
// CHECK-NEXT: "tf.IfRegion"(%[[WHICH]])
// CHECK-NEXT: "tf._XlaRecvAtHost"{{.*}}"host_compute_channel_0_args"
// CHECK-NEXT: "tf.Host"
// CHECK: "tf_device.cluster"
// CHECK: "tf.XlaSendToHost"{{.*}}"while_condition_channel_1"
// CHECK: "tf._XlaHostComputeMlir"{{.*}}"if_predicate_channel_2"
// CHECK-NEXT: "tf.IfRegion"{{.*}}is_stateless = false
func.func @a_branch_in_a_loop(%x: tensor<f32>) {
  "tf_device.cluster"() ({
    %r = "tf.WhileRegion"(%x) ({
    ^bb0(%v: tensor<f32>):
      %go = "tf.Go"(%v) : (tensor<f32>) -> tensor<i1>
      "tf.Yield"(%go) : (tensor<i1>) -> ()
    }, {
    ^bb0(%v: tensor<f32>):
      %which = "tf.Which"(%v) : (tensor<f32>) -> tensor<i1>
      %next = "tf.IfRegion"(%which) ({
        %a = "tf.A"(%v) : (tensor<f32>) -> tensor<f32>
        %h = "tf.Host"(%a) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<f32>
        "tf.Yield"(%h) : (tensor<f32>) -> ()
      }, {
        "tf.Yield"(%v) : (tensor<f32>) -> ()
      }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
      "tf.Yield"(%next) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<f32>) -> tensor<f32>
    tf_device.return
  }) {num_cores_per_replica = 1, topology = "", device_assignment = [], _xla_compile_device_type = "TPU"} : () -> ()
  return
}
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
// CHECK-LABEL: @a_host_op_in_a_condition_on_two_cores
// CHECK: "tf.WhileRegion"()
// CHECK-NEXT: "tf._XlaRecvAtHost"{{.*}}"host_compute_channel_1_args"
// CHECK-NEXT: "tf.Go"
// CHECK-NEXT: "tf._XlaSendFromHost"
// CHECK-NEXT: "tf._XlaRecvAtHost"{{.*}}"while_condition_channel_0"
func.func @a_host_op_in_a_condition_on_two_cores(%x: tensor<f32>) {
  "tf_device.cluster"() ({
    %r = "tf.WhileRegion"(%x) ({
    ^bb0(%v: tensor<f32>):
      %go = "tf.Go"(%v) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<i1>
      "tf.Yield"(%go) : (tensor<i1>) -> ()
    }, {
    ^bb0(%v: tensor<f32>):
      "tf.Yield"(%v) : (tensor<f32>) -> ()
    }) {is_stateless = true} : (tensor<f32>) -> tensor<f32>
    tf_device.return
  }) {num_cores_per_replica = 2, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 1, 0, 0, 0, 0], _xla_compile_device_type = "TPU"} : () -> ()
  return
}
}

// -----

func.func @a_string_from_the_device() {
  // expected-error @+1 {{produced a Device cluster with a result with a non-XLA type}}
  %r = "tf_device.cluster"() ({
    %s = "tf.A"() : () -> tensor<!tf_type.string>
    tf_device.return %s : tensor<!tf_type.string>
  }) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> tensor<!tf_type.string>
  return
}

// -----

// CHECK-LABEL: @each_core_has_a_host
// CHECK: "TPU_REPLICATED_HOST_0"
// CHECK: "tf._XlaSendFromHostV2"
// CHECK: "TPU_REPLICATED_HOST_1"
// CHECK: logical_core = 1
// CHECK: "tf_device.cluster"
module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
func.func @each_core_has_a_host(%x: tensor<f32>) {
  tf_device.replicate {n = 2 : i32} {
  "tf_device.cluster"() ({
    %a = "tf.opC"() {_xla_outside_compilation = "0"} : () -> tensor<f32>
    "tf.opD"(%a) : (tensor<f32>) -> ()
    tf_device.return
  }) {num_cores_per_replica = 2, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 1, 0, 0, 0, 0], _xla_compile_device_type = "TPU"} : () -> ()
  tf_device.return
  }
  return
}
}

// -----

// CHECK-LABEL: @without_tpus_the_host_is_the_first_cpu
// CHECK: device = "/job:localhost/replica:0/task:0/device:CPU:0"
// CHECK: "tf._XlaRecvAtHost"{{.*}}device_type = "CPU"
module attributes {tf.versions = {producer = 888 : i32}, tf.devices = ["/job:localhost/replica:0/task:0/device:CPU:0"]} {
func.func @without_tpus_the_host_is_the_first_cpu(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %0 = "tf_device.cluster"() ({
    %1 = "tf.opA"() : () -> tensor<2xi32>
    %2 = "tf.opB"(%1) {_xla_outside_compilation = "0"} : (tensor<2xi32>) -> tensor<2xi32>
    %3 = "tf.opC"(%2) : (tensor<2xi32>) -> tensor<2xi32>
    tf_device.return %3 : tensor<2xi32>
  }) {_xla_compile_device_type = "CPU"} : () -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
}
