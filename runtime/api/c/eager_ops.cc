// Describes an op, finds its device, and executes it.

#include <algorithm>
#include <utility>

#include "runtime/api/c/attribute_lists.h"
#include "runtime/api/c/devices.h"
#include "runtime/api/c/eager.h"
#include "runtime/api/c/graphs.h"

using namespace weir;     // NOLINT(google-build-using-namespace)
using namespace weir::c;  // NOLINT(google-build-using-namespace)

namespace {

// A custom device may execute ops that Weir lacks.
TFE_Op MakeOp(TFE_Context& context, const std::string& name) {
  const std::shared_ptr<const graph::Library> library = context.functions();
  graph::OpType type = library->Find(name);
  if (type.signature == nullptr && name != "DeviceID" && !graph::IsTensorFlowOp(name))
    library->Get(name);
  return {&context, {name, name}, std::move(type)};
}

// A list that is given one tensor at a time has no visible end.
void AddInputs(TFE_Op& op, std::span<TFE_TensorHandle* const> handles, bool as_list) {
  std::vector<DType> dtypes;
  for (TFE_TensorHandle* handle : handles) {
    op.inputs.push_back(Share(handle));
    dtypes.push_back(AsDType(handle->type));
  }
  const std::optional<size_t> index = std::exchange(op.given_arguments, std::nullopt);
  if (!index || op.type.signature == nullptr || *index >= op.type.signature->inputs.size()) return;
  const ops::ArgDef& arg = op.type.signature->inputs[*index];
  if (arg.is_list() != as_list) return;
  op.call.Derive(arg, dtypes);
  op.given_arguments = *index + 1;
}

// The one that the op's inputs are on, or an empty name.
std::string CustomDeviceOfInputs(const TFE_Op& op) {
  std::string device;
  for (const HandleRef& input : op.inputs) {
    if (!input->is_custom()) continue;
    Require(device.empty() || device == input->device, op.call.op(),
            " names no device, and has inputs on two: ", device, " and ", input->device);
    device = input->device;
  }
  return device;
}

// An op runs on the custom device that it names. Otherwise it goes to its first resource, then to
// the CPU that it names, then to the custom device of its inputs.
std::string PlacementOf(const TFE_Op& op) {
  if (op.context->FindCustomDevice(op.device)) return op.device;
  const std::string custom = CustomDeviceOfInputs(op);
  const auto resource =
      std::ranges::find(op.inputs, TF_RESOURCE, [](const HandleRef& input) { return input->type; });
  if (resource != op.inputs.end()) return (*resource)->device;
  if (!op.device.empty() || custom.empty()) return op.device;

  const std::optional<CustomDevice> device = op.context->FindCustomDevice(custom);
  const auto wants = device ? device->methods.shall_pin_to_this_device : nullptr;
  return wants == nullptr || Checked([&](TF_Status* status) { return wants(&op, status); }) ? custom
                                                                                            : "";
}

std::vector<Tensor> RunOnCpu(const TFE_Op& op, CpuDevice& cpu) {
  TFE_Context& context = *op.context;
  std::vector<Tensor> inputs;
  for (const HandleRef& input : op.inputs) {
    inputs.push_back(input->is_custom() ? CopyToDevice(input.get(), context, cpu.name)->tensor
                                        : input->tensor);
    Require(inputs.back().valid(), "a copy from ", input->device, " is still on a custom device");
  }

  const std::shared_ptr<const graph::Library> library = context.functions();
  const RunOptions options = {.cancelled =
                                  op.cancellation ? &op.cancellation->is_cancelled : nullptr};
  cpu.workspace.ContextFor(options).ThrowIfStopped();
  const Clock::time_point start = Clock::now();
  std::vector<Tensor> outputs =
      cpu.runner.Run(op.call, *library, std::move(inputs), options).value();
  if (context.is_tracing) {
    context.trace.Record(cpu.name, {.kernel = op.call.op(), .start = start, .end = Clock::now()});
    if (const graph::FunctionRef function = library->FindFunction(op.call.op()))
      context.trace.RecordCall(*function);
  }
  return outputs;
}

void Execute(const TFE_Op& op, TFE_TensorHandle** outputs, int* num_outputs) {
  const std::string placement = PlacementOf(op);
  if (const std::optional<CustomDevice> custom = op.context->FindCustomDevice(placement)) {
    return Checked([&](TF_Status* status) {
      custom->methods.execute(&op, num_outputs, outputs, status, custom->info);
    });
  }

  CpuDevice& cpu = op.context->FindCpu(placement);
  std::vector<Tensor> values = RunOnCpu(op, cpu);
  Require(values.size() <= ArrayOf(outputs, *num_outputs).size(), op.call.op(), " has ",
          values.size(), " outputs, but there is room for ", *num_outputs);
  *num_outputs = static_cast<int>(values.size());
  for (Tensor& value : values) *outputs++ = NewHandle(std::move(value), cpu.name).release();
}

TF_AttrType AttrTypeOf(const graph::OpType& type, const char* name, unsigned char* is_list) {
  const ops::AttrDef* attr = type.definition != nullptr ? type.signature->FindAttr(name) : nullptr;
  Require(attr != nullptr, "Attribute '", name, "' does not exist for this operation");
  *is_list = attr->is_list;
  return ToAttrType(attr->kind);
}

}  // namespace

TFE_Op* TFE_NewOp(TFE_Context* context, const char* op_or_function, TF_Status* status) {
  return Guard(status, [&] { return new TFE_Op(MakeOp(*context, TextOf(op_or_function))); });
}

void TFE_DeleteOp(TFE_Op* op) { delete op; }

void TFE_OpReset(TFE_Op* op, const char* op_or_function, const char* device, TF_Status* status) {
  Guard(status, [&] {
    Require(op != nullptr, "the op is null");
    TFE_Op fresh = MakeOp(*op->context, TextOf(op_or_function));
    fresh.device = ToString(DeviceName::Parse(TextOf(device)));
    *op = std::move(fresh);
  });
}

void TFE_Execute(TFE_Op* op, TFE_TensorHandle** outputs, int* num_outputs, TF_Status* status) {
  Guard(status, [&] { Execute(*op, outputs, num_outputs); });
  op->inputs.clear();
  op->given_arguments = 0;
}

const char* TFE_OpGetName(const TFE_Op* op, TF_Status* status) {
  return Guard(status, [&] { return op->call.op().c_str(); });
}

TFE_Context* TFE_OpGetContext(const TFE_Op* op, TF_Status* status) {
  return Guard(status, [&] { return op->context; });
}

void TFE_OpSetDevice(TFE_Op* op, const char* device, TF_Status* status) {
  Guard(status, [&] { op->device = ToString(DeviceName::Parse(TextOf(device))); });
}

const char* TFE_OpGetDevice(const TFE_Op* op, TF_Status* status) {
  return Guard(status, [&] { return op->device.c_str(); });
}

void TFE_OpSetCancellationManager(TFE_Op* op, TFE_CancellationManager* manager, TF_Status* status) {
  Guard(status, [&] { op->cancellation = manager; });
}

void TFE_OpAddInput(TFE_Op* op, TFE_TensorHandle* input, TF_Status* status) {
  Guard(status, [&] { AddInputs(*op, {&input, 1}, /*as_list=*/false); });
}

void TFE_OpAddInputList(TFE_Op* op, TFE_TensorHandle** inputs, int count, TF_Status* status) {
  Guard(status, [&] { AddInputs(*op, ArrayOf(inputs, count), /*as_list=*/true); });
}

int TFE_OpGetFlatInputCount(const TFE_Op* op, TF_Status* status) {
  return Guard(status, [&] { return static_cast<int>(op->inputs.size()); });
}

TFE_TensorHandle* TFE_OpGetFlatInput(const TFE_Op* op, int index, TF_Status* status) {
  return Guard(status, [&] {
    Require(index >= 0 && index < std::ssize(op->inputs), "the op has no input ", index);
    return op->inputs[index].get();
  });
}

int TFE_OpGetInputLength(TFE_Op* op, const char* name, TF_Status* status) {
  return GuardOr(-1, status, [&] {
    return LengthOf(&ops::Signature::inputs, name, *op->call.message(), op->type);
  });
}

int TFE_OpGetOutputLength(TFE_Op* op, const char* name, TF_Status* status) {
  return GuardOr(-1, status, [&] {
    return LengthOf(&ops::Signature::outputs, name, *op->call.message(), op->type);
  });
}

TF_AttrType TFE_OpGetAttrType(TFE_Op* op, const char* name, unsigned char* is_list,
                              TF_Status* status) {
  return GuardOr(TF_ATTR_INT, status, [&] { return AttrTypeOf(op->type, name, is_list); });
}

TF_AttrType TFE_OpNameGetAttrType(TFE_Context* context, const char* op_type, const char* name,
                                  unsigned char* is_list, TF_Status* status) {
  return GuardOr(TF_ATTR_INT, status,
                 [&] { return AttrTypeOf(context->functions()->Get(op_type), name, is_list); });
}

void TFE_OpSetAttrString(TFE_Op* op, const char* name, const void* value, size_t length) {
  op->call.Set(name, std::string(BytesOf(value, length)));
}
void TFE_OpSetAttrInt(TFE_Op* op, const char* name, int64_t value) { op->call.Set(name, value); }
void TFE_OpSetAttrFloat(TFE_Op* op, const char* name, float value) { op->call.Set(name, value); }
void TFE_OpSetAttrBool(TFE_Op* op, const char* name, unsigned char value) {
  op->call.Set(name, value != 0);
}
void TFE_OpSetAttrType(TFE_Op* op, const char* name, TF_DataType value) {
  op->call.Set(name, AsDType(value));
}

void TFE_OpSetAttrShape(TFE_Op* op, const char* name, const int64_t* dims, int num_dims,
                        TF_Status* status) {
  Guard(status, [&] { op->call.Set(name, ToPartialShape(dims, num_dims)); });
}

void TFE_OpSetAttrTensor(TFE_Op* op, const char* name, TF_Tensor* value, TF_Status* status) {
  Guard(status, [&] { op->call.Set(name, ToTensor(value)); });
}

void TFE_OpSetAttrFunction(TFE_Op* op, const char* name, const TFE_Op* value) {
  op->call.SetFunction(name, value->call);
}

void TFE_OpSetAttrFunctionName(TFE_Op* op, const char* name, const char* function, size_t length) {
  op->call.SetFunction(name, {BytesOf(function, length), ""});
}

void TFE_OpSetAttrStringList(TFE_Op* op, const char* name, const void* const* values,
                             const size_t* lengths, int count) {
  op->call.Set(name, StringList(values, lengths, count));
}

void TFE_OpSetAttrIntList(TFE_Op* op, const char* name, const int64_t* values, int count) {
  op->call.Set(name, ListOf<int64_t>(values, count));
}

void TFE_OpSetAttrFloatList(TFE_Op* op, const char* name, const float* values, int count) {
  op->call.Set(name, ListOf<float>(values, count));
}

void TFE_OpSetAttrBoolList(TFE_Op* op, const char* name, const unsigned char* values, int count) {
  op->call.Set(name, ListOf<bool>(values, count));
}

void TFE_OpSetAttrTypeList(TFE_Op* op, const char* name, const TF_DataType* values, int count) {
  op->call.Set(name, ListOf<DType>(values, count, AsDType));
}

void TFE_OpSetAttrShapeList(TFE_Op* op, const char* name, const int64_t** dims, const int* num_dims,
                            int count, TF_Status* status) {
  Guard(status, [&] { op->call.Set(name, ShapeList(dims, num_dims, count)); });
}

void TFE_OpSetAttrFunctionList(TFE_Op* op, const char* name, const TFE_Op** values, int count) {
  op->call.SetFunctions(name, ListOf<const graph::NodeDraft*>(
                                  values, count, [](const TFE_Op* value) { return &value->call; }));
}

void TFE_OpSetAttrValueProto(const TFE_Op* op, const char* name, const void* proto, size_t length,
                             TF_Status* status) {
  Guard(status, [&] { op->call.SetSerialized(name, BytesOf(proto, length)); });
}

const TFE_OpAttrs* TFE_OpGetAttrs(const TFE_Op* op) { return &op->call; }

void TFE_OpAddAttrs(TFE_Op* op, const TFE_OpAttrs* attributes) { op->call.SetMissing(*attributes); }

void TFE_OpAttrsSerialize(const TFE_OpAttrs* attributes, TF_Buffer* buffer, TF_Status* status) {
  Guard(status, [&] { FillBuffer(attributes->SerializeCall(), buffer); });
}
