#include "runtime/kernels/text/tensor_proto.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/movement.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/text/wire_format.h"

namespace weir::kernels {
namespace {

// Fields of TensorProto, of its shape, and of a dimension.
constexpr uint64_t kDTypeField = 1;
constexpr uint64_t kShapeField = 2;
constexpr uint64_t kContentField = 4;
constexpr uint64_t kDimField = 2;
constexpr uint64_t kSizeField = 1;

// The field that lists the values of a dtype, if they are not in kContentField.
uint64_t ListField(DType dtype) {
  constexpr uint64_t kNarrowIntegers = 7;
  constexpr std::array<std::pair<DType, uint64_t>, 11> kFields = {{
      {DType::kFloat32, 5},
      {DType::kFloat64, 6},
      {DType::kString, 8},
      {DType::kComplex64, 9},
      {DType::kInt64, 10},
      {DType::kBool, 11},
      {DType::kComplex128, 12},
      {DType::kFloat16, 13},
      {DType::kBFloat16, 13},
      {DType::kUInt32, 16},
      {DType::kUInt64, 17},
  }};
  Require(IsPlainData(dtype) || dtype == DType::kString, "a tensor of ", dtype,
          " has no serialised form");
  for (const auto& [listed, field] : kFields) {
    if (listed == dtype) return field;
  }
  return kNarrowIntegers;
}

// The bytes of every field of this number, one after another.
std::string Collect(std::string_view message, uint64_t number) {
  std::string bytes;
  while (!message.empty()) {
    const WireField field = TakeField(message);
    if (field.number == number) bytes += field.bytes;
  }
  return bytes;
}

int64_t ReadInteger(std::string_view message, uint64_t number) {
  const std::string varints = Collect(message, number);
  uint64_t value = 0;
  for (std::string_view rest = varints; !rest.empty();) value = TakeVarint(rest);
  return static_cast<int64_t>(value);
}

Tensor FromBytes(DType dtype, std::string bytes) {
  RequireWellFormed(bytes.size() % SizeOf(dtype) == 0);
  if (dtype == DType::kBool) {
    for (char& byte : bytes) byte = static_cast<char>(byte != 0);
  }
  Tensor values = Tensor::Uninitialized(dtype, {std::ssize(bytes) / SizeOf(dtype)});
  bytes.copy(reinterpret_cast<char*>(values.mutable_data()), bytes.size());
  return values;
}

Tensor ListedValues(std::string_view record, DType dtype) {
  if (dtype == DType::kString) {
    std::vector<std::string> strings;
    ForEachDelimited(record, ListField(dtype),
                     [&](std::string_view text) { strings.emplace_back(text); });
    return Tensor::Vector(strings);
  }
  const std::string listed = Collect(record, ListField(dtype));
  const DType component = ComponentType(dtype);
  if (component == DType::kFloat32 || component == DType::kFloat64) return FromBytes(dtype, listed);

  // The rest are varints, 16-bit floats among them as their bits.
  std::string bytes;
  for (std::string_view rest = listed; !rest.empty();) {
    const uint64_t value = TakeVarint(rest);
    bytes.append(reinterpret_cast<const char*>(&value), SizeOf(dtype));
  }
  return FromBytes(dtype, std::move(bytes));
}

Tensor Parse(std::string_view record, DType dtype) {
  Require(ReadInteger(record, kDTypeField) == static_cast<int64_t>(dtype),
          "the record does not hold a tensor of ", dtype);
  Dims shape;
  ForEachDelimited(Collect(record, kShapeField), kDimField,
                   [&](std::string_view dim) { shape.push_back(ReadInteger(dim, kSizeField)); });
  if (std::string content = Collect(record, kContentField); !content.empty()) {
    if (!IsPlainData(dtype)) Unsupported("cannot read a tensor of ", dtype, " from packed content");
    return FromBytes(dtype, std::move(content)).Reshaped(shape);
  }

  // A short list stands for its last value repeated, and an empty one for zeros.
  const Tensor listed = ListedValues(record, dtype);
  if (listed.size() == 0) return {dtype, shape};
  Tensor result = Filled(listed.Rows(listed.size() - 1, listed.size()).Reshaped({}), shape);
  result.CopyElements(0, listed, 0, std::min(listed.size(), result.size()));
  return result;
}

void Serialize(KernelContext& context) {
  const Tensor& x = context.input(0);
  const uint64_t list_field = ListField(x.dtype());
  std::string shape;
  for (const int64_t size : x.shape()) {
    std::string dim;
    if (size != 0) AppendVarintField(kSizeField, size, dim);
    AppendDelimitedField(kDimField, dim, shape);
  }

  std::string record;
  AppendVarintField(kDTypeField, static_cast<uint64_t>(x.dtype()), record);
  AppendDelimitedField(kShapeField, shape, record);
  if (x.dtype() == DType::kString) {
    for (const std::string& text : x.values<std::string>())
      AppendDelimitedField(list_field, text, record);
  } else if (x.size() > 0) {
    AppendDelimitedField(kContentField,
                         std::string_view(reinterpret_cast<const char*>(x.data()), x.byte_size()),
                         record);
  }
  context.SetOutput(0, Tensor::Scalar(std::move(record)));
}

}  // namespace

Kernel MakeParseTensor(const KernelNode& node) {
  return [dtype = node.attributes.Get<DType>("out_type")](KernelContext& context) {
    context.SetOutput(0, Parse(ScalarString(context.input(0), "serialized"), dtype));
  };
}

Kernel MakeSerializeTensor(const KernelNode& /*node*/) { return Serialize; }

}  // namespace weir::kernels
