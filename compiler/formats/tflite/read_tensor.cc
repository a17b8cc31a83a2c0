#include "compiler/formats/tflite/read_tensor.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "compiler/dialect/tf/values.h"
#include "compiler/formats/tflite/sparsity.h"
#include "compiler/formats/tflite/tensor_type.h"
#include "compiler/lite/quantize/scheme.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace weir::tflite {
namespace {

Dims DimsOf(const flatbuffers::Vector<int32_t>* sizes) {
  const std::vector<int32_t> items = Items(sizes);
  return {items.begin(), items.end()};
}

// Some files give plain integers a scale of 0.
bool IsQuantizedTensor(const schema::Tensor& tensor, DType dtype) {
  const schema::Quantization* scheme = tensor.quantization();
  return IsInteger(dtype) && scheme != nullptr &&
         llvm::any_of(Items(scheme->scale()), [](float scale) { return scale != 0; });
}

// Old files name the filter's axis in the bias of a depthwise convolution too.
int32_t QuantizedAxis(const schema::Tensor& tensor, size_t scales) {
  const Dims shape = DimsOf(tensor.shape());
  const int32_t axis = shape.size() == 1 ? 0 : tensor.quantization()->quantized_dimension();
  Require(axis >= 0 && axis < std::ssize(shape) && std::cmp_equal(shape[axis], scales), "it has ",
          scales, " scales along axis ", axis, ", but its shape is ", shape);
  return axis;
}

lite::Scheme ReadScheme(const schema::Tensor& tensor, DType dtype) {
  lite::Scheme scheme = {dtype, Items(tensor.quantization()->scale()),
                         Items(tensor.quantization()->zero_point())};
  const size_t count = scheme.scales.size();
  if (count > 1) scheme.axis = QuantizedAxis(tensor, count);
  if (scheme.zeros.size() <= 1)
    scheme.zeros.assign(count, scheme.zeros.empty() ? 0 : scheme.zero());
  Require(scheme.zeros.size() == count, "it has ", count, " scales, but ", scheme.zeros.size(),
          " zero points");
  for (const auto [scale, zero] : llvm::zip_equal(scheme.scales, scheme.zeros)) {
    Require(std::isfinite(scale) && scale >= 0, "it cannot have the scale ", scale);
    Require(zero >= scheme.least() && zero <= scheme.greatest(), "its zero point ", zero,
            " is out of the range of ", dtype);
  }
  return scheme;
}

// A count, the offset at which each string starts, the offset at which the last ends, and the text.
Tensor ReadStrings(std::string_view bytes, int64_t count) {
  const auto number = [&](int64_t index) {
    Require(index < static_cast<int64_t>(bytes.size() / sizeof(uint32_t)),
            "its strings are cut short");
    return llvm::support::endian::read32le(bytes.data() + (index * sizeof(uint32_t)));
  };
  if (count > 0) Require(number(0) == count, "it has ", number(0), " strings, not ", count);
  std::vector<std::string> strings;
  for (int64_t i = 1; i <= count; ++i) {
    Require(number(i) <= number(i + 1) && number(i + 1) <= bytes.size(),
            "one of its strings lies outside its buffer");
    strings.emplace_back(bytes.substr(number(i), number(i + 1) - number(i)));
  }
  return Tensor::Vector(strings);
}

// The low half of each byte comes first.
Tensor ReadNibbles(std::string_view bytes, int64_t count) {
  constexpr int kBits = 4;
  Require(std::ssize(bytes) == count - (count / 2), "it has ", bytes.size(), " bytes for ", count,
          " elements of 4 bits");
  Tensor result = Tensor::Uninitialized(DType::kInt8, {count});
  for (auto [i, element] : llvm::enumerate(result.mutable_values<int8_t>())) {
    element = static_cast<int8_t>(
        llvm::SignExtend32<kBits>(static_cast<uint8_t>(bytes[i / 2]) >> (i % 2 * kBits)));
  }
  return result;
}

Tensor ReadElements(const File& file, const schema::Tensor& tensor, int64_t count) {
  const std::string_view bytes = file.BytesOf(tensor);
  const DType dtype = ReadDType(tensor.type());
  if (dtype == DType::kString) return ReadStrings(bytes, count);
  if (tensor.type() == schema::TensorType::INT4) return ReadNibbles(bytes, count);

  Require(IsPlainData(dtype), "a ", dtype, " cannot be a constant");
  Require(bytes.size() % SizeOf(dtype) == 0 && std::ssize(bytes) / SizeOf(dtype) == count,
          "it has ", bytes.size(), " bytes for ", count, " elements of ", dtype);
  if (count == 0) return {dtype, {0}};
  if (dtype == DType::kBool) return Tensor::Vector(std::vector<bool>(bytes.begin(), bytes.end()));
  return Tensor::View(dtype, {count}, bytes.data(), file.owner());
}

}  // namespace

DType ReadDType(schema::TensorType type) {
  if (type == schema::TensorType::INT4) return DType::kInt8;
  if (type == schema::TensorType::VARIANT) return DType::kVariant;
  const std::optional<DType> dtype = FromTensorType(type);
  if (!dtype) Unsupported("element type ", static_cast<int>(type), " is not supported");
  return *dtype;
}

PartialShape ReadShape(const schema::Tensor& tensor) {
  Dims dims = DimsOf(tensor.shape_signature());
  if (dims.empty()) dims = DimsOf(tensor.shape());
  Require(llvm::all_of(dims, [](int64_t size) { return size >= PartialShape::kUnknown; }),
          "its shape ", dims, " has a negative size");
  Dims known = dims;
  std::erase(known, PartialShape::kUnknown);
  ElementCount(known);  // Refuses a size that overflows.
  return dims.empty() && !tensor.has_rank() ? PartialShape() : PartialShape{dims};
}

mlir::Type ReadElementType(const schema::Tensor& tensor, mlir::MLIRContext* context) {
  if (tensor.quantization() != nullptr && tensor.quantization()->details_code() != 0) {
    Unsupported("it is quantised by blocks or in a custom way, which is not supported");
  }
  const DType dtype = ReadDType(tensor.type());
  return IsQuantizedTensor(tensor, dtype) ? ReadScheme(tensor, dtype).ToElementType(context)
                                          : tf::ElementType(dtype, context);
}

Tensor ReadConstant(const File& file, const schema::Tensor& tensor) {
  const Dims shape = DimsOf(tensor.shape());
  if (tensor.sparsity() == nullptr) {
    return ReadElements(file, tensor, ElementCount(shape)).Reshaped(shape);
  }
  // The narrowest elements are two to a byte.
  const std::vector<int64_t> places =
      PlacesOfSparseElements(*tensor.sparsity(), shape, 2 * std::ssize(file.BytesOf(tensor)));
  const Tensor values = ReadElements(file, tensor, std::ssize(places));
  Tensor dense(values.dtype(), shape);
  for (const auto [i, place] : llvm::enumerate(places)) {
    dense.CopyElements(place, values, static_cast<int64_t>(i), 1);
  }
  return dense;
}

}  // namespace weir::tflite
