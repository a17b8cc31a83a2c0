// The parallel device, which is a custom device like any program's own.

#include "tensorflow/c/eager/parallel_device.h"

#include <algorithm>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/api/c/devices.h"
#include "runtime/api/c/eager.h"

namespace weir::c {
namespace {

// A parallel tensor, or the outputs of one op on one device.
using Handles = std::vector<HandleRef>;

const Handles& ComponentsOf(void* data) { return *static_cast<Handles*>(data); }

int RankOf(void* data, TF_Status* status) {
  return GuardOr(-1, status, [&] {
    std::vector<int64_t> ranks;
    for (const HandleRef& component : ComponentsOf(data)) {
      ranks.push_back(Checked(
          [&](TF_Status* inner) { return TFE_TensorHandleNumDims(component.get(), inner); }));
    }
    if (std::ranges::count(ranks, ranks.front()) != std::ssize(ranks)) {
      Unsupported("a parallel tensor has no shape if its components differ in rank, as here: ",
                  ranks);
    }
    return static_cast<int>(ranks.front());
  });
}

int64_t DimOf(void* data, int axis, TF_Status* status) {
  return GuardOr(-1, status, [&] {
    std::vector<int64_t> sizes;
    for (const HandleRef& component : ComponentsOf(data)) {
      sizes.push_back(Checked(
          [&](TF_Status* inner) { return TFE_TensorHandleDim(component.get(), axis, inner); }));
    }
    return std::ranges::count(sizes, sizes.front()) == std::ssize(sizes) ? sizes.front()
                                                                         : PartialShape::kUnknown;
  });
}

// Whether the op may wait for its twins on the other devices.
bool MayWait(const TFE_Op& op) {
  if (op.type.definition == nullptr || op.call.op().starts_with("Collective")) return true;
  return std::ranges::count(op.type.signature->attrs, ops::AttrDef::Kind::kFunc,
                            &ops::AttrDef::kind) > 0;
}

class ParallelDevice {
 public:
  ParallelDevice(TFE_Context& context, std::string name, std::vector<std::string> devices)
      : context_(context), name_(std::move(name)), devices_(std::move(devices)) {}

  HandleRef Broadcast(TFE_TensorHandle* tensor) const {
    return Pack(std::vector(devices_.size(), tensor));
  }

  HandleRef CopyOff(TFE_TensorHandle* tensor, const std::string& target) const {
    if (devices_.size() != 1)
      Unsupported("a tensor of ", name_, " has ", devices_.size(),
                  " components; unpack it with TPUReplicatedOutput");
    return CopyToDevice(ComponentsOf(tensor->data).front().get(), context_, target);
  }

  Handles Execute(const TFE_Op& op, int max_outputs) const {
    std::vector<TFE_TensorHandle*> inputs;
    for (const HandleRef& input : op.inputs) inputs.push_back(input.get());

    Handles outputs;
    if (op.call.op() == "TPUReplicatedInput") {
      outputs.push_back(Pack(inputs));
    } else if (op.call.op() == "TPUReplicatedOutput") {
      Require(inputs.size() == 1 && inputs[0]->device == name_,
              "TPUReplicatedOutput takes one tensor of ", name_);
      for (const HandleRef& component : ComponentsOf(inputs[0]->data))
        outputs.push_back(Share(component.get()));
    } else if (op.call.op() == "DeviceID") {
      outputs.push_back(Numbers());
    } else {
      outputs = RunEverywhere(op, max_outputs);
    }
    Require(std::ssize(outputs) <= max_outputs, op.call.op(), " has ", outputs.size(),
            " outputs, but there is room for ", max_outputs);
    return outputs;
  }

 private:
  HandleRef Wrap(Handles components) const {
    const TF_DataType type = components.front()->type;
    for (const HandleRef& component : components)
      Require(component->type == type, "the components of a parallel tensor differ in dtype");
    const TFE_CustomDeviceTensorHandle methods = {
        .num_dims = RankOf, .dim = DimOf, .deallocator = [](void* data) {
          delete static_cast<Handles*>(data);
        }};
    return HandleRef(Checked([&](TF_Status* status) {
      return TFE_NewCustomDeviceTensorHandle(&context_, name_.c_str(), type,
                                             new Handles(std::move(components)), methods, status);
    }));
  }

  HandleRef Pack(const std::vector<TFE_TensorHandle*>& tensors) const {
    Require(tensors.size() == devices_.size(), name_, " packs ", devices_.size(), " tensors, not ",
            tensors.size());
    Handles components;
    for (TFE_TensorHandle* tensor : tensors) {
      Require(tensor->device != name_, "a tensor of ", name_, " cannot be a component of another");
      components.push_back(CopyToDevice(tensor, context_, devices_[components.size()]));
    }
    return Wrap(std::move(components));
  }

  HandleRef Numbers() const {
    Handles components;
    for (const std::string& device : devices_) {
      const HandleRef number =
          NewHandle(Tensor::Scalar(static_cast<int32_t>(components.size())), CpuName(0));
      components.push_back(CopyToDevice(number.get(), context_, device));
    }
    return Wrap(std::move(components));
  }

  Handles RunOn(size_t index, const TFE_Op& op, int max_outputs,
                TFE_CancellationManager& cancellation) const {
    TFE_Op twin = {.context = &context_,
                   .call = {op.call.op(), op.call.name()},
                   .type = op.type,
                   .device = devices_[index],
                   .cancellation = &cancellation};
    twin.call.SetMissing(op.call);
    for (const HandleRef& input : op.inputs) {
      twin.inputs.push_back(
          Share(input->device == name_ ? ComponentsOf(input->data)[index].get() : input.get()));
    }
    std::vector<TFE_TensorHandle*> outputs(std::max(max_outputs, 0));
    Checked([&](TF_Status* status) { TFE_Execute(&twin, outputs.data(), &max_outputs, status); });
    return Handles(outputs.begin(), outputs.begin() + max_outputs);
  }

  // One device's failure stops the others, which might wait for it for ever.
  Handles RunEverywhere(const TFE_Op& op, int max_outputs) const {
    std::vector<Handles> results(devices_.size());
    TFE_CancellationManager cancellation;
    Status first_error;
    const auto run = [&](size_t index) {
      const Status status =
          Capture([&] { results[index] = RunOn(index, op, max_outputs, cancellation); });
      if (!status.ok() && !cancellation.is_cancelled.exchange(true))
        first_error = status.WithContext(devices_[index]);
    };
    {
      std::vector<std::jthread> threads;
      for (size_t index = 0; index < devices_.size(); ++index) {
        if (MayWait(op) && index + 1 < devices_.size()) {
          threads.emplace_back(run, index);
        } else {
          run(index);
        }
      }
    }
    ThrowIfError(first_error);

    Handles outputs;
    for (size_t output = 0; output < results.front().size(); ++output) {
      Handles components;
      for (Handles& result : results) components.push_back(std::move(result.at(output)));
      outputs.push_back(Wrap(std::move(components)));
    }
    return outputs;
  }

  TFE_Context& context_;
  const std::string name_;
  const std::vector<std::string> devices_;
};

const ParallelDevice& DeviceOf(void* info) { return *static_cast<ParallelDevice*>(info); }

constexpr TFE_CustomDevice kMethods = {
    .copy_tensor_to_device =
        [](TFE_Context* /*context*/, TFE_TensorHandle* tensor, TF_Status* status, void* info) {
          return Guard(status, [&] { return DeviceOf(info).Broadcast(tensor).release(); });
        },
    .copy_tensor_from_device =
        [](TFE_Context* /*context*/, TFE_TensorHandle* tensor, const char* target,
           TF_Status* status, void* info) {
          return Guard(status, [&] { return DeviceOf(info).CopyOff(tensor, target).release(); });
        },
    .execute =
        [](const TFE_Op* op, int* num_outputs, TFE_TensorHandle** outputs, TF_Status* status,
           void* info) {
          Guard(status, [&] {
            Handles results = DeviceOf(info).Execute(*op, *num_outputs);
            *num_outputs = static_cast<int>(results.size());
            for (HandleRef& result : results) *outputs++ = result.release();
          });
        },
    .delete_device = [](void* info) { delete static_cast<ParallelDevice*>(info); },
};

void Register(TFE_Context& context, const std::string& name, std::vector<std::string> devices) {
  Require(!devices.empty(), "a parallel device needs at least one other");
  for (std::string& device : devices) {
    if (!context.FindCustomDevice(device)) device = context.FindCpu(device).name;
  }
  auto device = std::make_unique<ParallelDevice>(context, ToString(DeviceName::Parse(name)),
                                                 std::move(devices));
  Checked([&](TF_Status* status) {
    TFE_RegisterCustomDevice(&context, kMethods, name.c_str(), device.get(), status);
  });
  std::ignore = device.release();
}

}  // namespace
}  // namespace weir::c

void TFE_RegisterParallelDevice(TFE_Context* context, const char* name,
                                const char* const* underlying_devices, int count,
                                TF_Status* status) {
  using namespace weir::c;  // NOLINT(google-build-using-namespace)
  Guard(status, [&] {
    Register(*context, TextOf(name), ListOf<std::string>(underlying_devices, count, TextOf));
  });
}
