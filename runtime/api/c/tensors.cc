#include "runtime/api/c/tensors.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "runtime/api/c/border.h"
#include "runtime/core/memory.h"
#include "tensorflow/c/tf_tstring.h"

namespace weir::c {
namespace {

constexpr size_t kAlignment = kCacheLineBytes;

bool IsAligned(const void* data) { return reinterpret_cast<uintptr_t>(data) % kAlignment == 0; }

std::shared_ptr<void> Allocate(size_t length) {
  Require(static_cast<int64_t>(length) >= 0, "a tensor cannot have ", length, " bytes");
  return AllocateBytes(static_cast<int64_t>(length));
}

void RequireRoom(const TF_Tensor& tensor, size_t element_size) {
  const auto count = static_cast<size_t>(ElementCount(tensor.shape));
  Require(element_size == 0 || count <= tensor.length / element_size, "a tensor of shape ",
          tensor.shape, " does not fit into its ", tensor.length, " bytes");
}

Tensor CopyStrings(const TF_Tensor& tensor) {
  RequireRoom(tensor, sizeof(TF_TString));
  Tensor copy(DType::kString, tensor.shape);
  const auto* string = static_cast<const TF_TString*>(tensor.data.get());
  for (std::string& element : copy.mutable_values<std::string>()) {
    element = BytesOf(TF_StringGetDataPointer(string), TF_StringGetSize(string));
    ++string;
  }
  return copy;
}

std::shared_ptr<void> CopyStrings(std::span<const std::string> elements) {
  const std::shared_ptr<void> storage = Allocate(elements.size() * sizeof(TF_TString));
  const std::span strings(static_cast<TF_TString*>(storage.get()), elements.size());
  for (size_t index = 0; index < strings.size(); ++index) {
    TF_StringInit(&strings[index]);
    TF_StringCopy(&strings[index], elements[index].data(), elements[index].size());
  }
  return {storage.get(), [storage, strings](void* /*data*/) {
            for (TF_TString& string : strings) TF_StringDealloc(&string);
          }};
}

void Align(TF_Tensor& tensor) {
  if (IsAligned(tensor.data.get()) || TF_DataTypeSize(tensor.type) == 0) return;
  std::shared_ptr<void> copy = Allocate(tensor.length);
  std::memcpy(copy.get(), tensor.data.get(), tensor.length);
  tensor.data = std::move(copy);
  tensor.is_callers_memory = false;
}

// Null if the tensor's bytes are too few.
TF_Tensor* Finish(TF_Tensor tensor) {
  return Guard(nullptr, [&] {
    RequireRoom(tensor, TF_DataTypeSize(tensor.type));
    Align(tensor);
    return new TF_Tensor(std::move(tensor));
  });
}

}  // namespace

DType ToDType(TF_DataType type) {
  const std::optional<DType> dtype = DTypeFromNumber(type);
  if (!dtype) Unsupported("dtype ", static_cast<int>(type), " is not supported");
  return *dtype;
}

PartialShape ToPartialShape(const int64_t* dims, int rank) {
  return rank < 0 ? PartialShape() : PartialShape{ListOf<int64_t>(dims, rank)};
}

TF_Tensor Borrow(TF_DataType type, const int64_t* dims, int rank, void* data, size_t length,
                 void (*deallocator)(void* data, size_t length, void* arg), void* deallocator_arg) {
  const auto release = [=](void* bytes) {
    if (deallocator != nullptr) deallocator(bytes, length, deallocator_arg);
  };
  return {.type = type,
          .shape = ListOf<int64_t>(dims, rank),
          .data = {data, release},
          .length = data == nullptr ? 0 : length,
          .is_callers_memory = true};
}

Tensor ToTensor(const TF_Tensor* tensor) {
  Require(tensor != nullptr, "a tensor is null");
  if (tensor->objects.valid()) return tensor->objects;
  const DType dtype = ToDType(tensor->type);
  if (dtype == DType::kString) return CopyStrings(*tensor);
  Require(IsPlainData(dtype), "a tensor of ", dtype, " must be the result of an op");

  RequireRoom(*tensor, SizeOf(dtype));
  const auto* bytes = static_cast<const uint8_t*>(tensor->data.get());
  Tensor view = Tensor::View(dtype, tensor->shape, bytes, tensor->data);
  const auto is_bit = [](uint8_t byte) { return byte <= 1; };
  if (dtype != DType::kBool || std::all_of(bytes, bytes + view.size(), is_bit)) return view;

  Tensor truths(dtype, tensor->shape);
  std::copy_n(bytes, truths.size(), truths.mutable_values<bool>().begin());
  return truths;
}

TF_Tensor* NewTensor(Tensor tensor) {
  TF_Tensor result = {.type = ToDataType(tensor.dtype()), .shape = tensor.shape()};
  if (tensor.dtype() == DType::kString) {
    result.length = tensor.size() * sizeof(TF_TString);
    result.data = CopyStrings(tensor.values<std::string>());
  } else if (IsPlainData(tensor.dtype())) {
    const auto owner = std::make_shared<Tensor>(std::move(tensor));
    result.length = owner->byte_size();
    result.data = {owner, owner->mutable_data()};
    Align(result);
  } else {
    result.objects = std::move(tensor);
  }
  return new TF_Tensor(std::move(result));
}

TF_Tensor* NewUnsharedTensor(Tensor tensor) {
  const bool is_shared = IsPlainData(tensor.dtype()) && !tensor.exclusive();
  return NewTensor(is_shared ? tensor.Clone() : std::move(tensor));
}

}  // namespace weir::c

using namespace weir::c;  // NOLINT(google-build-using-namespace)

size_t TF_DataTypeSize(TF_DataType type) {
  if (type >= TF_FLOAT8_E5M2 && type <= TF_UINT4) return 1;
  return weir::SizeOf(weir::DTypeFromNumber(type).value_or(weir::DType::kString));
}

TF_Tensor* TF_NewTensor(TF_DataType type, const int64_t* dims, int num_dims, void* data,
                        size_t length, void (*deallocator)(void* data, size_t length, void* arg),
                        void* deallocator_arg) {
  return Finish(Borrow(type, dims, num_dims, data, length, deallocator, deallocator_arg));
}

TF_Tensor* TF_AllocateTensor(TF_DataType type, const int64_t* dims, int num_dims, size_t length) {
  return Guard(nullptr, [&] {
    std::shared_ptr<void> data = Allocate(length);
    if (type == TF_STRING) std::memset(data.get(), 0, length);
    return Finish({type, ListOf<int64_t>(dims, num_dims), std::move(data), length});
  });
}

void TF_DeleteTensor(TF_Tensor* tensor) { delete tensor; }

TF_Tensor* TF_TensorMaybeMove(TF_Tensor* tensor) {
  return !tensor->is_callers_memory && tensor->data.use_count() == 1 ? tensor : nullptr;
}

TF_DataType TF_TensorType(const TF_Tensor* tensor) { return tensor->type; }
int TF_NumDims(const TF_Tensor* tensor) { return static_cast<int>(tensor->shape.size()); }

int64_t TF_Dim(const TF_Tensor* tensor, int axis) {
  return axis >= 0 && axis < TF_NumDims(tensor) ? tensor->shape[axis] : -1;
}

int64_t TF_TensorElementCount(const TF_Tensor* tensor) {
  return Guard(nullptr, [&] { return weir::ElementCount(tensor->shape); });
}

size_t TF_TensorByteSize(const TF_Tensor* tensor) { return tensor->length; }
void* TF_TensorData(const TF_Tensor* tensor) { return tensor->data.get(); }

size_t TF_TensorDefaultAlignment() { return kAlignment; }
bool TF_TensorIsAligned(const TF_Tensor* tensor) { return IsAligned(tensor->data.get()); }

void TF_SetShape(TF_Tensor* tensor, const int64_t* dims, int num_dims) {
  tensor->shape = ListOf<int64_t>(dims, num_dims);
}

void TF_TensorBitcastFrom(const TF_Tensor* from, TF_DataType type, TF_Tensor* to,
                          const int64_t* dims, int num_dims, TF_Status* status) {
  Guard(status, [&] {
    const size_t old_size = TF_DataTypeSize(from->type);
    const size_t new_size = TF_DataTypeSize(type);
    weir::Require(old_size != 0 && new_size != 0, "only numbers can be bitcast");
    TF_Tensor cast = *from;
    cast.type = type;
    cast.shape = ListOf<int64_t>(dims, num_dims);
    RequireRoom(cast, new_size);
    const size_t old_bytes = old_size * weir::ElementCount(from->shape);
    const size_t new_bytes = new_size * weir::ElementCount(cast.shape);
    weir::Require(old_bytes == new_bytes, "cannot bitcast ", old_bytes, " bytes to ", new_bytes);
    *to = std::move(cast);
  });
}
