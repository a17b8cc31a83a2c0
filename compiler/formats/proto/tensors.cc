#include "compiler/formats/proto/tensors.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "compiler/formats/files/byte_cursor.h"
#include "runtime/core/max_rank.h"
#include "runtime/core/memory.h"

namespace weir::formats {
namespace {

constexpr int kReferenceOffset = proto::DT_FLOAT_REF - proto::DT_FLOAT;

// No message can spell out more, so only padding a short list could exceed it.
constexpr int64_t kLargestPaddedBytes = int64_t{1} << 31;
// Zeros cost nothing until they are read, but other padding is paid for at once.
constexpr int64_t kLargestFilledBytes = int64_t{64} << 20;

// A vector of `dtype` from a list of numbers that are at least as wide as its components.
template <typename Number>
Tensor Narrow(DType dtype, const google::protobuf::RepeatedField<Number>& numbers) {
  const int width = SizeOf(ComponentType(dtype));
  const int64_t count = int64_t{numbers.size()} * width / SizeOf(dtype);
  Tensor values = Tensor::Uninitialized(dtype, {count});
  for (int64_t i = 0; i * width < values.byte_size(); ++i) {
    std::memcpy(values.mutable_data() + i * width, numbers.data() + i, width);
  }
  return values;
}

// The values in the list that suits the message's dtype, as a vector.
Tensor ListedValues(const proto::Tensor& message) {
  const DType dtype = ToDType(message.dtype());
  switch (dtype) {
    case DType::kFloat16:
    case DType::kBFloat16:
      return Narrow(dtype, message.half_val());
    case DType::kFloat32:
      return Narrow(dtype, message.float_val());
    case DType::kFloat64:
      return Narrow(dtype, message.double_val());
    case DType::kComplex64:
      return Narrow(dtype, message.scomplex_val());
    case DType::kComplex128:
      return Narrow(dtype, message.dcomplex_val());
    case DType::kBool:
      return Narrow(dtype, message.bool_val());
    case DType::kInt64:
      return Narrow(dtype, message.int64_val());
    case DType::kUInt32:
      return Narrow(dtype, message.uint32_val());
    case DType::kUInt64:
      return Narrow(dtype, message.uint64_val());
    case DType::kString:
      return Tensor::Vector<std::string>(
          {message.string_val().begin(), message.string_val().end()});
    case DType::kResource:
    case DType::kVariant:
      Unsupported(dtype, " constants are not supported");
    default:
      return Narrow(dtype, message.int_val());
  }
}

bool EndsInZero(const Tensor& listed) {
  if (!IsPlainData(listed.dtype())) return false;
  return listed.size() == 0 ||
         listed.Rows(listed.size() - 1, listed.size()).IdenticalTo(Tensor(listed.dtype(), {1}));
}

Tensor UntouchedZeros(DType dtype, Dims shape) {
  const std::shared_ptr<std::byte> pages = AllocatePages(ElementCount(shape) * SizeOf(dtype));
  return Tensor::View(dtype, std::move(shape), pages.get(), pages);
}

// A short list is padded with its last value, and an empty one means zeros.
Tensor Pad(const Tensor& listed, Dims shape) {
  const int64_t count = ElementCount(shape);
  if (count <= listed.size()) return listed.Rows(0, count).Reshaped(std::move(shape));

  int64_t element_size = SizeOf(listed.dtype());
  if (listed.dtype() == DType::kString) {
    element_size = sizeof(std::string);
    if (listed.size() > 0) element_size += std::ssize(listed.values<std::string>().back());
  }
  const bool is_large = count - listed.size() > kLargestFilledBytes / element_size;
  // A quantised constant is spelled out in the IR, zeros and all.
  const bool is_free = !IsQuantized(listed.dtype()) && EndsInZero(listed);
  Require(!is_large || (is_free && count <= kLargestPaddedBytes / element_size),
          "a constant of shape ", shape, " lists only ", listed.size(),
          " values, and is too large to pad out");
  Tensor tensor = is_large ? UntouchedZeros(listed.dtype(), std::move(shape))
                           : Tensor(listed.dtype(), std::move(shape));
  tensor.CopyElements(0, listed, 0, listed.size());
  if (is_large || listed.size() == 0) return tensor;
  for (int64_t i = listed.size(); i < count; ++i) {
    tensor.CopyElements(i, listed, listed.size() - 1, 1);
  }
  return tensor;
}

// Packed strings are every length as a varint, then every string.
Tensor UnpackStrings(std::string_view content, Dims shape) {
  ByteCursor lengths(content);
  ByteCursor strings(content);
  for (int64_t left = ElementCount(shape); left > 0; --left) strings.Varint();
  Tensor tensor(DType::kString, std::move(shape));
  for (std::string& text : tensor.mutable_values<std::string>()) {
    text = strings.Take(lengths.Varint());
  }
  return tensor;
}

}  // namespace

bool IsReference(proto::DataType type) { return type > kReferenceOffset; }

DType ToDType(proto::DataType type) {
  const std::optional<DType> dtype =
      DTypeFromNumber(IsReference(type) ? type - kReferenceOffset : type);
  if (dtype && dtype != DType::kInvalid) return *dtype;
  const std::string& name = proto::DataType_Name(type);
  Unsupported("the dtype ", name.empty() ? StrCat(int{type}) : name, " is not supported");
}

proto::DataType ToDataType(DType dtype, bool reference) {
  return static_cast<proto::DataType>(static_cast<int>(dtype) + (reference ? kReferenceOffset : 0));
}

PartialShape ToPartialShape(const proto::TensorShape& shape) {
  if (shape.unknown_rank()) return {};
  Require(shape.dim_size() <= kMaxRank, "a shape has more than ", kMaxRank, " dimensions");
  Dims dims;
  Dims known;
  for (const proto::TensorShape::Dim& dim : shape.dim()) {
    dims.push_back(std::max(dim.size(), PartialShape::kUnknown));
    if (dim.size() > 0) known.push_back(dim.size());
  }
  ElementCount(known);  // Refuses a size that overflows.
  return {std::move(dims)};
}

void FillShape(const PartialShape& shape, proto::TensorShape& message) {
  message.Clear();
  message.set_unknown_rank(!shape.dims);
  for (const int64_t size : shape.dims.value_or(Dims())) message.add_dim()->set_size(size);
}

Dims DimsOf(const proto::TensorShape& shape) {
  const PartialShape partial = ToPartialShape(shape);
  Require(partial.fully_known(), "a tensor has the incomplete shape ", partial);
  return partial.dims.value_or(Dims());
}

Tensor ViewBytes(DType dtype, Dims shape, std::string_view bytes,
                 std::shared_ptr<const void> owner) {
  Require(IsPlainData(dtype) &&
              ElementCount(Dims{ElementCount(shape), SizeOf(dtype)}) == std::ssize(bytes),
          bytes.size(), " bytes do not make a tensor of ", dtype, shape);
  if (dtype != DType::kBool) {
    return Tensor::View(dtype, std::move(shape), bytes.data(), std::move(owner));
  }
  Tensor tensor = Tensor::Uninitialized(dtype, std::move(shape));
  std::ranges::transform(bytes, tensor.mutable_values<bool>().begin(),
                         [](char byte) { return byte != 0; });
  return tensor;
}

Tensor ToTensor(const proto::Tensor& message, std::shared_ptr<const void> owner) {
  const DType dtype = ToDType(message.dtype());
  Dims shape = DimsOf(message.tensor_shape());
  const std::string_view content = message.tensor_content();
  if (content.empty()) return Pad(ListedValues(message), std::move(shape));
  if (dtype == DType::kString) return UnpackStrings(content, std::move(shape));
  return ViewBytes(dtype, std::move(shape), content, std::move(owner));
}

std::optional<Tensor> SplatOf(const proto::Tensor& message) {
  if (!message.tensor_content().empty() || !IsPlainData(ToDType(message.dtype()))) return {};
  const Tensor listed = ListedValues(message);
  if (listed.size() > 1) return {};
  return Pad(listed, {});
}

void FillTensor(const Tensor& tensor, proto::Tensor& message) {
  message.set_dtype(ToDataType(tensor.dtype()));
  FillShape({tensor.shape()}, *message.mutable_tensor_shape());
  if (tensor.dtype() == DType::kString) {
    for (const std::string& text : tensor.values<std::string>()) message.add_string_val(text);
  } else if (tensor.size() > 0) {
    message.set_tensor_content(
        std::string_view(reinterpret_cast<const char*>(tensor.data()), tensor.byte_size()));
  }
}

}  // namespace weir::formats
