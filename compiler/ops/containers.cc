// TensorArrays, stacks and optionals. Passes turn the first two into TensorLists where they can.

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/kernels/state/tensor_array.h"
#include "runtime/kernels/state/variants.h"

namespace weir::ops {
namespace {

OpDef& AddUse(OpTable& table, std::string_view name, KernelSymbol kernel) {
  return table.Add(name).In("handle: resource").Stateful().Kernel(kernel);
}

InferredShape Items(const ShapeInference& op) {
  const std::optional<HandleFacts>& handle = op.InputFacts(0).handle;
  return handle ? handle->shape : InferredShape();
}

// The handle's own shape is left open: it is a scalar here, and a pair in TensorFlow's text.
void InferArray(ShapeInference& op) {
  op.OutputFacts(0).handle = {.dtype = op.Attr<DType>("dtype"),
                              .shape = op.Attr<PartialShape>("element_shape")};
  op.SetOutput(1, InferredShape::Scalar());
}

void InferGather(ShapeInference& op) {
  const InferredShape item =
      Intersect(Items(op), op.Attr<PartialShape>("element_shape")).value_or(InferredShape());
  op.SetOutput(0, Join({op.Input(1).dim(0)}, item));
}

void InferConcat(ShapeInference& op) {
  op.SetOutput(0, Join({kUnknown}, op.Attr<PartialShape>("element_shape_except0")));
  op.SetOutput(1, {kUnknown});
}

void RegisterArrays(OpTable& table) {
  table.Add("TensorArrayV3")
      .In("size: int32")
      .Out("handle: resource, flow: float")
      .Attr(
          "dtype: type, element_shape: shape = { unknown_rank: true }, dynamic_size: bool = false")
      .Attr(
          "clear_after_read: bool = true, identical_element_shapes: bool = false, "
          "tensor_array_name: string = ''")
      .Stateful()
      .Shape(InferArray)
      .Kernel(WEIR_KERNEL(MakeTensorArray));
  AddUse(table, "TensorArraySizeV3", WEIR_KERNEL(MakeTensorArraySize))
      .In("flow_in: float")
      .Out("size: int32")
      .Shape(ScalarOutputs);
  AddUse(table, "TensorArrayReadV3", WEIR_KERNEL(MakeTensorArrayRead))
      .In("index: int32, flow_in: float")
      .Out("value: dtype")
      .Attr("dtype: type")
      .Shape([](ShapeInference& op) { op.SetOutput(0, Items(op)); });
  AddUse(table, "TensorArrayGatherV3", WEIR_KERNEL(MakeTensorArrayGather))
      .In("indices: int32, flow_in: float")
      .Out("value: dtype")
      .Attr("dtype: type, element_shape: shape = { unknown_rank: true }")
      .Shape(InferGather);
  AddUse(table, "TensorArrayConcatV3", WEIR_KERNEL(MakeTensorArrayConcat))
      .In("flow_in: float")
      .Out("value: dtype, lengths: int64")
      .Attr("dtype: type, element_shape_except0: shape = { unknown_rank: true }")
      .Shape(InferConcat);
  AddUse(table, "TensorArrayGradV3", WEIR_KERNEL(MakeTensorArrayGradient))
      .In("flow_in: float")
      .Out("grad_handle: resource, flow_out: float")
      .Attr("source: string");
  AddUse(table, "TensorArrayCloseV3", WEIR_KERNEL(MakeTensorArrayClose));

  const auto add_writer = [&](std::string_view name, KernelSymbol kernel, std::string_view inputs) {
    AddUse(table, name, kernel)
        .In(inputs)
        .In("flow_in: float")
        .Out("flow_out: float")
        .Attr("T: type")
        .Shape(ScalarOutputs);
  };
  add_writer("TensorArrayWriteV3", WEIR_KERNEL(MakeTensorArrayWrite), "index: int32, value: T");
  add_writer("TensorArrayScatterV3", WEIR_KERNEL(MakeTensorArrayScatter),
             "indices: int32, value: T");
  add_writer("TensorArraySplitV3", WEIR_KERNEL(MakeTensorArraySplit), "value: T, lengths: int64");
}

void RegisterStacks(OpTable& table) {
  table.Add("StackV2")
      .In("max_size: int32")
      .Out("handle: resource")
      .Attr("elem_type: type, stack_name: string = ''")
      .Stateful()
      .Kernel(WEIR_KERNEL(MakeStack));
  AddUse(table, "StackPushV2", WEIR_KERNEL(MakeStackPush))
      .In("elem: T")
      .Out("output: T")
      .Attr("T: type, swap_memory: bool = false")
      .Shape([](ShapeInference& op) { op.SetOutput(0, op.Input(1)); });
  AddUse(table, "StackPopV2", WEIR_KERNEL(MakeStackPop))
      .Out("elem: elem_type")
      .Attr("elem_type: type");
  AddUse(table, "StackCloseV2", WEIR_KERNEL(MakeStackClose));
}

void InferComponents(ShapeInference& op) {
  const auto& shapes = op.Attr<std::vector<PartialShape>>("output_shapes");
  for (int64_t i = 0; i < std::min<int64_t>(op.num_outputs(), std::ssize(shapes)); ++i)
    op.SetOutput(i, shapes[i]);
}

void RegisterOptionals(OpTable& table) {
  table.Add("OptionalNone")
      .Out("optional: variant")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeOptional));
  table.Add("OptionalFromValue")
      .In("components: Toutput_types")
      .Out("optional: variant")
      .Attr("Toutput_types: list(type) >= 1")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeOptional));
  table.Add("OptionalHasValue")
      .In("optional: variant")
      .Out("has_value: bool")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeOptionalHasValue));
  table.Add("OptionalGetValue")
      .In("optional: variant")
      .Out("components: output_types")
      .Attr("output_types: list(type) >= 1, output_shapes: list(shape) >= 1")
      .Shape(InferComponents)
      .Kernel(WEIR_KERNEL(MakeOptionalGetValue));
}

}  // namespace

void RegisterContainerOps(OpTable& table) {
  RegisterArrays(table);
  RegisterStacks(table);
  RegisterOptionals(table);
}

}  // namespace weir::ops
