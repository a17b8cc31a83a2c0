#include "compiler/dialect/tf/values.h"

#include <climits>
#include <cstdint>
#include <string>

#include "compiler/dialect/tf/quantized_constant.h"
#include "compiler/dialect/tf_type/attributes.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/support/tensor_attribute.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::tf {
namespace {

using llvm::dyn_cast;
using llvm::isa;

constexpr DType kQuantizedDTypes[] = {DType::kQInt8, DType::kQUInt8, DType::kQInt16,
                                      DType::kQUInt16, DType::kQInt32};

Dims StaticShape(mlir::ShapedType type) {
  Require(type.hasStaticShape(), "a constant must have a static shape");
  return type.getShape().vec();
}

Tensor ToStringTensor(mlir::DenseStringElementsAttr attribute) {
  Tensor tensor(DType::kString, StaticShape(attribute.getType()));
  const llvm::ArrayRef<llvm::StringRef> strings = attribute.getRawStringData();
  size_t next = 0;
  for (std::string& element : tensor.mutable_values<std::string>()) {
    element = strings[attribute.isSplat() ? 0 : next++];
  }
  return tensor;
}

Tensor ToQuantizedTensor(tf_type::TensorProtoAttr attribute) {
  const std::optional<DType> dtype = DTypeOf(attribute.getType());
  if (!dtype || !IsQuantized(*dtype)) {
    Unsupported("a constant in TensorProto form must have a quantised dtype");
  }
  return ParseQuantizedConstant(attribute.getValue(), *dtype, StaticShape(attribute.getType()));
}

}  // namespace

mlir::Type ElementType(DType dtype, mlir::MLIRContext* context) {
  if (dtype == DType::kString) return tf_type::StringType::get(context);
  if (dtype == DType::kResource) return tf_type::ResourceType::get(context);
  if (dtype == DType::kVariant) return tf_type::VariantType::get(context);
  if (IsQuantized(dtype)) {
    return tf_type::QuantizedType::get(context, SizeOf(dtype) * CHAR_BIT,
                                       IsSignedInteger(ComponentType(dtype)));
  }
  return ToBuiltinType(context, dtype);
}

std::optional<DType> DTypeOf(mlir::Type type) {
  const mlir::Type element = tf_type::DropRef(mlir::getElementTypeOrSelf(type));
  if (isa<tf_type::StringType>(element)) return DType::kString;
  if (isa<tf_type::ResourceType>(element)) return DType::kResource;
  if (isa<tf_type::VariantType>(element)) return DType::kVariant;
  if (isa<tf_type::QuantizedType>(element)) {
    for (const DType dtype : kQuantizedDTypes) {
      if (ElementType(dtype, type.getContext()) == element) return dtype;
    }
  }
  return BuiltinDType(element);
}

mlir::TensorType ToTensorType(const PartialShape& shape, mlir::Type element) {
  if (!shape.dims) return mlir::UnrankedTensorType::get(element);
  Dims dims = *shape.dims;
  for (int64_t& dim : dims) dim = dim < 0 ? mlir::ShapedType::kDynamic : dim;
  return mlir::RankedTensorType::get(dims, element);
}

PartialShape ShapeOf(mlir::ShapedType type) {
  if (!type.hasRank()) return {};
  Dims dims = type.getShape().vec();
  for (int64_t& dim : dims) dim = dim < 0 ? PartialShape::kUnknown : dim;
  return {dims};
}

mlir::ElementsAttr ToAttribute(const Tensor& tensor, mlir::MLIRContext* context) {
  if (IsPlainData(tensor.dtype()) && !IsQuantized(tensor.dtype())) {
    return ToElementsAttr(context, tensor);
  }
  if (!IsPlainData(tensor.dtype()) && tensor.dtype() != DType::kString) return {};

  const auto type =
      mlir::RankedTensorType::get(tensor.shape(), ElementType(tensor.dtype(), context));
  if (IsQuantized(tensor.dtype())) {
    return tf_type::TensorProtoAttr::get(context, type, PrintQuantizedConstant(tensor));
  }
  const std::span<const std::string> values = tensor.values<std::string>();
  const llvm::SmallVector<llvm::StringRef> strings(values.begin(), values.end());
  return mlir::DenseStringElementsAttr::get(type, strings);
}

Result<Tensor> ToTensor(mlir::Attribute attribute) {
  if (auto strings = dyn_cast<mlir::DenseStringElementsAttr>(attribute)) {
    return Capture([&] { return ToStringTensor(strings); });
  }
  if (auto proto = dyn_cast<tf_type::TensorProtoAttr>(attribute)) {
    return Capture([&] { return ToQuantizedTensor(proto); });
  }
  return FromElementsAttr(attribute);
}

}  // namespace weir::tf
