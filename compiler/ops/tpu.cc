// The ops that only the TPU bridge understands: those by which a graph asks for replication, which
// it removes, and those that it leaves for a TPU's runtime. None has a lowering or a kernel.

#include <string_view>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

void InferReplicatedInput(ShapeInference& op) {
  std::vector<TensorFacts> shared = {op.inputs().front()};
  for (const TensorFacts& copy : op.inputs()) shared = Unite(shared, {copy});
  op.OutputFacts(0) = shared.front();

  // Made a constant, the value would no longer say that it comes from outside the cluster.
  op.OutputFacts(0).contents.reset();
}

void RegisterRequests(OpTable& table) {
  table.Add("TPUReplicateMetadata")
      .Attr("num_replicas: int >= 0, num_cores_per_replica: int = 1, topology: string = ''")
      .Attr("use_tpu: bool = true, device_assignment: list(int) = []")
      .Attr("computation_shape: list(int) = [], host_compute_core: list(string) = []")
      .Attr("padding_map: list(string) = [], step_marker_location: string = 'STEP_MARK_AT_ENTRY'")
      .Attr("allow_soft_placement: bool = false, use_spmd_for_xla_partitioning: bool = false")
      .Attr("tpu_compile_options_proto: string = ''")
      .Stateful();
  table.Add("TPUReplicatedInput")
      .In("inputs: N * T")
      .Out("output: T")
      .Attr("N: int >= 1, T: type, is_mirrored_variable: bool = false, index: int = -1")
      .Attr("is_packed: bool = false")
      .Shape(InferReplicatedInput);
  table.Add("TPUReplicatedOutput")
      .In("input: T")
      .Out("outputs: num_replicas * T")
      .Attr("num_replicas: int >= 1, T: type")
      .Shape(SameAsInput);
  table.Add("TPUCompilationResult").Out("output: string").Stateful().Shape(ScalarOutputs);
  table.Add("TPUPartitionedInput")
      .In("inputs: N * T")
      .Out("output: T")
      .Attr("N: int >= 1, T: type, partition_dim: int = 0");
  table.Add("TPUPartitionedOutput")
      .In("inputs: T")
      .Out("output: num_splits * T")
      .Attr("T: type, num_splits: int >= 1, partition_dim: int = 0");
}

void RegisterExecution(OpTable& table) {
  table.Add("_TPUCompileMlir")
      .In("dynamic_shapes: NumDynamicShapes * int64")
      .Out("compilation_status: string, program: num_computations * string")
      .Attr("num_computations: int >= 0, NumDynamicShapes: int >= 0")
      .Attr("mlir_module: string = '', metadata: string")
      .Stateful();
  table.Add("TPUCompileSucceededAssert").In("compilation_status: string").Stateful();

  const auto add_execute = [&](std::string_view name) -> OpDef& {
    return table.Add(name)
        .In("args: Targs, key: string")
        .Out("results: Tresults")
        .Attr("Targs: list(type) >= 0, Tresults: list(type) >= 0")
        .Stateful();
  };
  add_execute("TPUExecute");
  add_execute("TPUExecuteAndUpdateVariables")
      .Attr("device_var_reads_indices: list(int), device_var_updates_indices: list(int)");
  table.Add("TPUReshardVariables")
      .In("vars: N * resource, new_format_key: string, format_state_var: resource")
      .Attr("N: int >= 0")
      .Stateful();
}

void RegisterHostTransfers(OpTable& table) {
  table.Add("_XlaHostComputeMlir")
      .In("inputs: Tinputs")
      .Out("outputs: Toutputs")
      .Attr("Tinputs: list(type) >= 0, Toutputs: list(type) >= 0, send_key: string")
      .Attr("recv_key: string, host_mlir_module: string = '', manual_sharding: bool = false")
      .Stateful();
  table.Add("XlaSendToHost").In("input: Tinput").Attr("Tinput: type, key: string").Stateful();
  table.Add("_XlaCompileMlirPlaceholderProgramKey").Out("program: string").Stateful();
  table.Add("_TPUDeviceOrdinalPlaceholder").Out("device_ordinal: int64").Attr("logical_core: int");

  const auto add = [&](std::string_view name, std::string_view values) -> OpDef& {
    return table.Add(name)
        .In(values)
        .In("dynamic_key: string")
        .Attr("key: string, device_type: string = 'TPU'")
        .Stateful();
  };
  const auto add_receive = [&](std::string_view name) -> OpDef& {
    return add(name, "").Out("outputs: Toutputs").Attr("Toutputs: list(type) >= 0");
  };
  const auto add_send = [&](std::string_view name) -> OpDef& {
    return add(name, "inputs: Tinputs").Attr("Tinputs: list(type) >= 0");
  };
  add_receive("_XlaRecvAtHost").Attr("device_ordinal: int");
  add_receive("_XlaRecvAtHostV2").In("device_ordinal: int64");
  add_send("_XlaSendFromHost").Attr("device_ordinal: int");
  add_send("_XlaSendFromHostV2").In("device_ordinal: int64");
}

}  // namespace

void RegisterTpuOps(OpTable& table) {
  RegisterRequests(table);
  RegisterExecution(table);
  RegisterHostTransfers(table);
}

}  // namespace weir::ops
