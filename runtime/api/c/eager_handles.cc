// Tensors on devices.

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/api/c/devices.h"
#include "runtime/api/c/eager.h"
#include "runtime/api/c/tensors.h"
#include "tensorflow/c/c_api_experimental.h"

struct TFE_TensorDebugInfo {
  weir::Dims shape;
};

namespace weir::c {
namespace {

const TFE_TensorHandle& Valid(const TFE_TensorHandle* handle) {
  Require(handle != nullptr, "Invalid handle");
  return *handle;
}

const Tensor& HostTensorOf(const TFE_TensorHandle* handle) {
  if (Valid(handle).is_custom())
    Unsupported("the tensor is on the custom device ", handle->device, "; copy it to a CPU first");
  return handle->tensor;
}

int RankOf(const TFE_TensorHandle& handle) {
  if (!handle.is_custom()) return handle.tensor.rank();
  return Checked([&](TF_Status* status) { return handle.methods.num_dims(handle.data, status); });
}

int64_t DimOf(const TFE_TensorHandle& handle, int axis) {
  Require(axis >= 0 && axis < RankOf(handle), "the tensor has no axis ", axis);
  if (!handle.is_custom()) return handle.tensor.dim(axis);
  return Checked([&](TF_Status* status) { return handle.methods.dim(handle.data, axis, status); });
}

Dims ShapeOf(const TFE_TensorHandle& handle) {
  Dims shape;
  for (int axis = 0, rank = RankOf(handle); axis < rank; ++axis)
    shape.push_back(DimOf(handle, axis));
  return shape;
}

HandleRef Adopt(TFE_TensorHandle* copy) {
  Require(copy != nullptr, "a custom device gave no copy of a tensor");
  return HandleRef(copy);
}

}  // namespace

HandleRef Share(TFE_TensorHandle* handle) {
  Valid(handle);
  ++handle->references;
  return HandleRef(handle);
}

HandleRef NewHandle(Tensor tensor, std::string device) {
  return HandleRef(
      new TFE_TensorHandle{ToDataType(tensor.dtype()), std::move(device), std::move(tensor)});
}

HandleRef CopyToDevice(TFE_TensorHandle* handle, TFE_Context& context, const std::string& device) {
  if (Valid(handle).device == device) return Share(handle);
  if (const std::optional<CustomDevice> target = context.FindCustomDevice(device)) {
    return Adopt(Checked([&](TF_Status* status) {
      return target->methods.copy_tensor_to_device(&context, handle, status, target->info);
    }));
  }

  const std::string& cpu = context.FindCpu(device).name;
  if (!handle->is_custom()) return NewHandle(handle->tensor, cpu);
  const std::optional<CustomDevice> source = context.FindCustomDevice(handle->device);
  Require(source.has_value(), "the device ", handle->device, " belongs to another context");
  return Adopt(Checked([&](TF_Status* status) {
    return source->methods.copy_tensor_from_device(&context, handle, cpu.c_str(), status,
                                                   source->info);
  }));
}

}  // namespace weir::c

using namespace weir;     // NOLINT(google-build-using-namespace)
using namespace weir::c;  // NOLINT(google-build-using-namespace)

TFE_TensorHandle* TFE_NewTensorHandle(const TF_Tensor* tensor, TF_Status* status) {
  return Guard(status, [&] { return NewHandle(ToTensor(tensor), CpuName(0)).release(); });
}

TFE_TensorHandle* TFE_NewTensorHandleFromTensor(TFE_Context* /*context*/, TF_Tensor* tensor,
                                                TF_Status* status) {
  return TFE_NewTensorHandle(tensor, status);
}

TFE_TensorHandle* TFE_NewTensorHandleFromScalar(TF_DataType type, void* data, size_t length,
                                                TF_Status* status) {
  return Guard(status, [&] {
    const std::unique_ptr<TF_Tensor> scalar(TF_AllocateTensor(type, nullptr, 0, length));
    Require(scalar != nullptr, length, " bytes are too few for a scalar");
    std::memcpy(scalar->data.get(), data, length);
    return NewHandle(ToTensor(scalar.get()), CpuName(0)).release();
  });
}

TFE_TensorHandle* TFE_NewTensorHandleFromDeviceMemory(
    TFE_Context* context, const char* device, TF_DataType type, const int64_t* dims, int num_dims,
    void* data, size_t length, void (*deallocator)(void* data, size_t length, void* arg),
    void* deallocator_arg, TF_Status* status) {
  return Guard(status, [&] {
    const TF_Tensor tensor =
        Borrow(type, dims, num_dims, data, length, deallocator, deallocator_arg);
    return NewHandle(ToTensor(&tensor), context->FindCpu(TextOf(device)).name).release();
  });
}

TFE_TensorHandle* TFE_NewCustomDeviceTensorHandle(TFE_Context* context, const char* device,
                                                  TF_DataType type, void* data,
                                                  TFE_CustomDeviceTensorHandle methods,
                                                  TF_Status* status) {
  return Guard(status, [&] {
    HandleRef handle(new TFE_TensorHandle{
        .type = type, .device = TextOf(device), .data = data, .methods = methods});
    Require(TFE_IsCustomDevice(context, device), "'", handle->device, "' is no custom device");
    handle->custom_device_type = DeviceName::Parse(device).type.value();
    return handle.release();
  });
}

void TFE_DeleteTensorHandle(TFE_TensorHandle* handle) {
  if (handle == nullptr || --handle->references > 0) return;
  if (handle->methods.deallocator != nullptr) handle->methods.deallocator(handle->data);
  delete handle;
}

TF_Tensor* TFE_AllocateHostTensor(TFE_Context* /*context*/, TF_DataType type, const int64_t* dims,
                                  int num_dims, TF_Status* status) {
  return Guard(status,
               [&] { return NewTensor(Tensor(ToDType(type), ListOf<int64_t>(dims, num_dims))); });
}

TF_Tensor* TFE_TensorHandleResolve(TFE_TensorHandle* handle, TF_Status* status) {
  return Guard(status, [&] { return NewTensor(HostTensorOf(handle)); });
}

TFE_TensorHandle* TFE_TensorHandleCopySharingTensor(TFE_TensorHandle* handle, TF_Status* status) {
  return Guard(status, [&] { return Share(handle).release(); });
}

TFE_TensorHandle* TFE_TensorHandleCopyToDevice(TFE_TensorHandle* handle, TFE_Context* context,
                                               const char* device, TF_Status* status) {
  return Guard(status, [&] { return CopyToDevice(handle, *context, TextOf(device)).release(); });
}

TF_DataType TFE_TensorHandleDataType(TFE_TensorHandle* handle) { return handle->type; }

int TFE_TensorHandleNumDims(TFE_TensorHandle* handle, TF_Status* status) {
  return GuardOr(-1, status, [&] { return RankOf(Valid(handle)); });
}

int64_t TFE_TensorHandleDim(TFE_TensorHandle* handle, int axis, TF_Status* status) {
  return GuardOr(-1, status, [&] { return DimOf(Valid(handle), axis); });
}

int64_t TFE_TensorHandleNumElements(TFE_TensorHandle* handle, TF_Status* status) {
  return GuardOr(-1, status, [&] {
    const PartialShape shape = {ShapeOf(Valid(handle))};
    Require(shape.fully_known(), "a tensor of shape ", shape, " has no one number of elements");
    return ElementCount(*shape.dims);
  });
}

const char* TFE_TensorHandleDeviceName(TFE_TensorHandle* handle, TF_Status* status) {
  return Guard(status, [&] { return Valid(handle).device.c_str(); });
}

const char* TFE_TensorHandleBackingDeviceName(TFE_TensorHandle* handle, TF_Status* status) {
  return TFE_TensorHandleDeviceName(handle, status);
}

const char* TFE_TensorHandleDeviceType(TFE_TensorHandle* handle, TF_Status* status) {
  return Guard(status, [&] {
    return Valid(handle).is_custom() ? handle->custom_device_type.c_str() : "CPU";
  });
}

int TFE_TensorHandleDeviceID(TFE_TensorHandle* handle, TF_Status* status) {
  return GuardOr(-1, status, [&] { return DeviceName::Parse(Valid(handle).device).id.value(); });
}

void* TFE_TensorHandleDevicePointer(TFE_TensorHandle* handle, TF_Status* status) {
  return Guard(status, [&]() -> void* {
    return Valid(handle).is_custom() ? handle->data : handle->tensor.mutable_data();
  });
}

size_t TFE_TensorHandleDeviceMemorySize(TFE_TensorHandle* handle, TF_Status* status) {
  return Guard(status, [&] { return HostTensorOf(handle).byte_size(); });
}

void TFE_TensorHandleGetStatus(TFE_TensorHandle* handle, TF_Status* status) {
  Guard(status, [&] { Valid(handle); });
}

TFE_TensorDebugInfo* TFE_TensorHandleTensorDebugInfo(TFE_TensorHandle* handle, TF_Status* status) {
  return Guard(status, [&] { return new TFE_TensorDebugInfo{ShapeOf(Valid(handle))}; });
}

void TFE_DeleteTensorDebugInfo(TFE_TensorDebugInfo* info) { delete info; }
int TFE_TensorDebugInfoOnDeviceNumDims(TFE_TensorDebugInfo* info) {
  return static_cast<int>(info->shape.size());
}

int64_t TFE_TensorDebugInfoOnDeviceDim(TFE_TensorDebugInfo* info, int axis) {
  return axis >= 0 && axis < std::ssize(info->shape) ? info->shape[axis] : -1;
}
