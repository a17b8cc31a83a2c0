// RUN: weir-opt -tf-tpu-rewrite -split-input-file -verify-diagnostics %s | FileCheck %s

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
// CHECK-LABEL: @replicas_of_one_core
// CHECK-NEXT: TPU_REPLICATED_CORE_0 = ["/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]
// CHECK-NEXT: %[[SHAPE:.*]] = "tf.Shape"(%[[X:.*]]) :
// CHECK-NEXT: %[[COMPILED:.*]]:2 = "tf_device.launch"() <{device = "/job:w/replica:0/task:0/device:CPU:0"}>
// CHECK-NEXT: "tf._TPUCompileMlir"(%[[SHAPE]]) {{.*}}func.func @main{{.*}}func.func private @callee
// CHECK: "tf.TPUCompileSucceededAssert"(%[[COMPILED]]#0)
// CHECK: "tf_device.launch"() <{device = "TPU_REPLICATED_CORE_0"}>
// CHECK-NEXT: "tf.TPUExecute"(%[[X]], %[[COMPILED]]#1)
func.func @replicas_of_one_core(%a: tensor<?xf32>) -> tensor<?xf32> {
  %r:2 = tf_device.replicate([%a, %a] as %x: tensor<?xf32>) {n = 2 : i32} {
    %y = "tf_device.cluster_func"(%x) {func = @step, _replication_info = "c", _xla_compile_device_type = "TPU", num_cores_per_replica = 1, topology = "", device_assignment = [], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = [""], output_sharding_configuration = [""]} : (tensor<?xf32>) -> tensor<?xf32>
    tf_device.return %y : tensor<?xf32>
  }
  return %r#1 : tensor<?xf32>
}
func.func private @step(%x: tensor<?xf32>) -> tensor<?xf32> {
  func.call @callee() : () -> ()
  return %x : tensor<?xf32>
}
func.func private @callee() {
  return
}
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
// CHECK-LABEL: @uneven_tiles_and_a_value_on_one_core
// CHECK: %[[PADDED:.*]] = "tf.Pad"(%arg0
// CHECK: %[[TILES:.*]]:2 = "tf.Split"(%{{.*}}, %[[PADDED]])
// CHECK: %[[R:.*]]:3 = "tf_device.parallel_execute"
// CHECK-NEXT: device = "/job:w/replica:0/task:0/device:TPU:1"
// CHECK-NEXT: "tf.TPUExecute"(%[[TILES]]#1, %{{[0-9]+}}#1) {{.*}} -> tensor<3xf32>
// CHECK: device = "/job:w/replica:0/task:0/device:TPU:0"
// CHECK-NEXT: "tf.TPUExecute"(%[[TILES]]#0, %arg1, %{{[0-9]+}}#2)
// CHECK: %[[JOINED:.*]] = "tf.Concat"(%{{.*}}, %[[R]]#0, %[[R]]#1)
// CHECK: %[[WHOLE:.*]] = "tf.Slice"(%[[JOINED]]
// CHECK: return %[[WHOLE]], %[[R]]#2
func.func @uneven_tiles_and_a_value_on_one_core(%x: tensor<5xf32>, %y: tensor<f32>) -> (tensor<5xf32>, tensor<f32>) {
  %r:2 = "tf_device.cluster_func"(%x, %y) {func = @step, _replication_info = "c", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 1, 0, 0, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = ["{devices=[2]1,0}", "{maximal device=1}"], output_sharding_configuration = ["{devices=[2]0,1}", "{maximal device=1}"]} : (tensor<5xf32>, tensor<f32>) -> (tensor<5xf32>, tensor<f32>)
  return %r#0, %r#1 : tensor<5xf32>, tensor<f32>
}
func.func private @step(%x: tensor<5xf32>, %y: tensor<f32>) -> (tensor<5xf32>, tensor<f32>) {
  return %x, %y : tensor<5xf32>, tensor<f32>
}
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
// CHECK-LABEL: @partitioned_ops_and_a_host_program
// CHECK-NEXT: %[[COMPILED:.*]]:3 = "tf_device.launch"
// CHECK: %[[R:.*]]:3 = "tf_device.parallel_execute"
// CHECK: "tf.Host"(%[[COMPILED]]#1)
// CHECK: "tf.TPUExecute"(%arg0,
// CHECK: "tf.TPUExecute"(%arg1,
// CHECK: return %[[R]]#0, %[[R]]#2, %[[COMPILED]]#0
func.func @partitioned_ops_and_a_host_program(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<!tf_type.string>) {
  %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "c"} : () -> tensor<!tf_type.string>
  %x = "tf.TPUPartitionedInputV2"(%a, %b) {partition_dims = []} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %r:2 = "tf_device.parallel_execute"() ({
    %h = "tf_device.launch"() ({
      %key = "tf._XlaCompileMlirPlaceholderProgramKey"() : () -> tensor<3x!tf_type.string>
      %v = "tf.Host"(%key) : (tensor<3x!tf_type.string>) -> tensor<f32>
      tf_device.return %v : tensor<f32>
    }) {device = "/CPU:0"} : () -> tensor<f32>
    tf_device.return %h : tensor<f32>
  }, {
    %y = "tf_device.cluster_func"(%x) {func = @step, _replication_info = "c", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 1, 0, 0, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = [""], output_sharding_configuration = [""]} : (tensor<f32>) -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>)
  %p:2 = "tf.TPUPartitionedOutputV2"(%r#1) {partition_dims = []} : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %r#0, %p#1, %status : tensor<f32>, tensor<f32>, tensor<!tf_type.string>
}
func.func private @step(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
}

// -----

func.func @no_devices() {
  // expected-error @+1 {{error in fetching TPU compilation/execution devices: no TPU_SYSTEM devices found}}
  "tf_device.cluster_func"() {func = @no_devices, _replication_info = "c", _xla_compile_device_type = "TPU", num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> ()
  return
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
func.func @a_core_outside_the_mesh() {
  // expected-error @+1 {{device coordinate (0, 0, 0, 2) in 'device_assignment' is outside of mesh shape (1, 1, 1, 2)}}
  "tf_device.cluster_func"() {func = @a_core_outside_the_mesh, _replication_info = "c", _xla_compile_device_type = "TPU", num_cores_per_replica = 1, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 2]} : () -> ()
  return
}
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
func.func @too_few_shardings(%x: tensor<f32>) {
  // expected-error @+1 {{bad 'input_sharding_configuration' attribute, expected array attribute of size 1, got size 0}}
  "tf_device.cluster_func"(%x) {func = @too_few_shardings, _replication_info = "c", _xla_compile_device_type = "TPU", num_cores_per_replica = 1, topology = "", device_assignment = [], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = []} : (tensor<f32>) -> ()
  return
}
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/job:w/replica:0/task:0/device:CPU:0", "/job:w/replica:0/task:0/device:TPU_SYSTEM:0", "/job:w/replica:0/task:0/device:TPU:0", "/job:w/replica:0/task:0/device:TPU:1"]} {
func.func @more_tiles_than_cores(%x: tensor<4x4xf32>) {
  // expected-error @+1 {{Product of tile sharding splits(4) must be equal to number of logical devices : 2}}
  "tf_device.cluster_func"(%x) {func = @step, _replication_info = "c", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01", device_assignment = [0, 0, 0, 1, 0, 0, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = ["{devices=[2,2]0,1,2,3}"], output_sharding_configuration = []} : (tensor<4x4xf32>) -> ()
  return
}
func.func private @step(%x: tensor<4x4xf32>) {
  return
}
}
