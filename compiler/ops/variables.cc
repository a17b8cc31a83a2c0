// Resource variables. The ops that have no kernel here are spelled out, as reads, pure ops and
// assignments, by the pass tf-device-decompose-resource-ops.

#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/text.h"
#include "runtime/kernels/state/variable.h"
#include "runtime/kernels/state/variable_updates.h"

namespace weir::ops {
namespace {

InferredShape ValueShape(const ShapeInference& op) {
  const std::optional<HandleFacts>& handle = op.InputFacts(0).handle;
  return handle ? handle->shape : InferredShape();
}

void InferHandle(ShapeInference& op) {
  op.SetOutput(0, InferredShape::Scalar());
  op.OutputFacts(0).handle = {.dtype = op.Attr<DType>("dtype"),
                              .shape = op.Attr<PartialShape>("shape")};
}

void InferGather(ShapeInference& op) {
  const int64_t batch_dims = op.Attr<int64_t>("batch_dims");
  if (batch_dims >= 0) op.SetOutput(0, Join(op.Input(1), ValueShape(op).From(batch_dims).From(1)));
}

OpDef& AddUse(OpTable& table, std::string_view name,
              std::string_view handle = "resource: resource") {
  return table.Add(name).In(handle).Stateful();
}

void RegisterReads(OpTable& table) {
  table.Add("VarHandleOp")
      .Out("resource: resource")
      .Attr("container: string = '', shared_name: string = '', debug_name: string = ''")
      .Attr("dtype: type, shape: shape, allowed_devices: list(string) = []")
      .Stateful()
      .Shape(InferHandle)
      .Kernel(WEIR_KERNEL(MakeVarHandle));
  AddUse(table, "VarIsInitializedOp")
      .Out("is_initialized: bool")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeVarIsInitialized));
  AddUse(table, "VariableShape", "input: resource")
      .Out("output: out_type")
      .Attr("out_type: index = int32")
      .Shape([](ShapeInference& op) { op.SetOutput(0, {ValueShape(op).rank()}); })
      .Kernel(WEIR_KERNEL(MakeVariableShape));
  AddUse(table, "ReadVariableOp")
      .Out("value: dtype")
      .Attr("dtype: type")
      .Shape([](ShapeInference& op) { op.SetOutput(0, ValueShape(op)); })
      .Kernel(WEIR_KERNEL(MakeReadVariable));
  AddUse(table, "ResourceGather")
      .In("indices: Tindices")
      .Out("output: dtype")
      .Attr("batch_dims: int = 0, validate_indices: bool = true, dtype: type, Tindices: index")
      .Shape(InferGather);
  AddUse(table, "ResourceGatherNd")
      .In("indices: Tindices")
      .Out("output: dtype")
      .Attr("dtype: type, Tindices: index");

  // Reads never copy, so there is nothing to disable.
  AddUse(table, "DisableCopyOnRead");
}

void RegisterWrites(OpTable& table) {
  AddUse(table, "AssignVariableOp")
      .In("value: dtype")
      .Attr("dtype: type, validate_shape: bool = false")
      .Kernel(WEIR_KERNEL(MakeAssignVariable));
  for (const std::string_view name : {"AssignAddVariableOp", "AssignSubVariableOp"}) {
    AddUse(table, name)
        .In("value: dtype")
        .Attr("dtype: type")
        .Kernel(WEIR_KERNEL(MakeAccumulateVariable));
  }
  for (const std::string_view verb : {"Update", "Add", "Sub", "Mul", "Div", "Min", "Max"}) {
    AddUse(table, StrCat("ResourceScatter", verb))
        .In("indices: Tindices, updates: dtype")
        .Attr("dtype: type, Tindices: index")
        .Kernel(WEIR_KERNEL(MakeResourceScatter));
  }
  for (const std::string_view verb : {"Update", "Add", "Sub", "Min", "Max"}) {
    AddUse(table, StrCat("ResourceScatterNd", verb), "ref: resource")
        .In("indices: Tindices, updates: T")
        .Attr("T: type, Tindices: index, use_locking: bool = true, bad_indices_policy: string = ''")
        .Kernel(WEIR_KERNEL(MakeResourceScatterNd));
  }
  AddUse(table, "ResourceStridedSliceAssign", "ref: resource")
      .In("begin: Index, end: Index, strides: Index, value: T")
      .Attr("T: type, Index: index, begin_mask: int = 0, end_mask: int = 0, ellipsis_mask: int = 0")
      .Attr("new_axis_mask: int = 0, shrink_axis_mask: int = 0");
  AddUse(table, "ResourceCountUpTo")
      .Out("output: T")
      .Attr("limit: int, T: index")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeResourceCountUpTo));
  AddUse(table, "DestroyResourceOp")
      .Attr("ignore_lookup_error: bool = true")
      .Kernel(WEIR_KERNEL(MakeDestroyResource));
}

void RegisterOptimizers(OpTable& table) {
  const auto add = [&](std::string_view name, std::string_view slots,
                       std::string_view values) -> OpDef& {
    return AddUse(table, StrCat("ResourceApply", name), "var: resource")
        .In(slots)
        .In(values)
        .Attr("T: numeric, use_locking: bool = false");
  };
  constexpr std::string_view kNesterov = "use_nesterov: bool = false";
  constexpr std::string_view kUpdateSlots = "update_slots: bool = true";
  constexpr std::string_view kScaledLinear = "multiply_linear_by_lr: bool = false";
  constexpr std::string_view kAdamValues =
      "beta1_power: T, beta2_power: T, lr: T, beta1: T, beta2: T, epsilon: T, grad: T";
  constexpr std::string_view kRmsValues = "lr: T, rho: T, momentum: T, epsilon: T, grad: T";

  add("GradientDescent", "", "alpha: T, delta: T");
  add("ProximalGradientDescent", "", "alpha: T, l1: T, l2: T, delta: T");
  add("Momentum", "accum: resource", "lr: T, grad: T, momentum: T").Attr(kNesterov);
  add("KerasMomentum", "accum: resource", "lr: T, grad: T, momentum: T").Attr(kNesterov);
  add("Adagrad", "accum: resource", "lr: T, grad: T").Attr(kUpdateSlots);
  add("AdagradV2", "accum: resource", "lr: T, epsilon: T, grad: T").Attr(kUpdateSlots);
  add("ProximalAdagrad", "accum: resource", "lr: T, l1: T, l2: T, grad: T");
  add("Adadelta", "accum: resource, accum_update: resource", "lr: T, rho: T, epsilon: T, grad: T");
  add("RMSProp", "ms: resource, mom: resource", kRmsValues);
  add("CenteredRMSProp", "mg: resource, ms: resource, mom: resource", kRmsValues);
  add("Adam", "m: resource, v: resource", kAdamValues).Attr(kNesterov);
  add("AdamWithAmsgrad", "m: resource, v: resource, vhat: resource", kAdamValues);
  add("AdaMax", "m: resource, v: resource",
      "beta1_power: T, lr: T, beta1: T, beta2: T, epsilon: T, grad: T");
  add("AddSign", "m: resource", "lr: T, alpha: T, sign_decay: T, beta: T, grad: T");
  add("PowerSign", "m: resource", "lr: T, logbase: T, sign_decay: T, beta: T, grad: T");
  add("Ftrl", "accum: resource, linear: resource", "grad: T, lr: T, l1: T, l2: T, lr_power: T")
      .Attr(kScaledLinear);
  add("FtrlV2", "accum: resource, linear: resource",
      "grad: T, lr: T, l1: T, l2: T, l2_shrinkage: T, lr_power: T")
      .Attr(kScaledLinear);
}

}  // namespace

void RegisterVariableOps(OpTable& table) {
  RegisterReads(table);
  RegisterWrites(table);
  RegisterOptimizers(table);
}

}  // namespace weir::ops
