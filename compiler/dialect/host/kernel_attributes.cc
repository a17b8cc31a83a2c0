#include "compiler/dialect/host/kernel_attributes.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/attributes.h"
#include "mlir/IR/Builders.h"
#include "runtime/core/status.h"

namespace weir::host {
namespace {

struct Encoder {
  mlir::Attribute operator()(bool value) { return builder.getBoolAttr(value); }
  mlir::Attribute operator()(int64_t value) { return builder.getI64IntegerAttr(value); }
  mlir::Attribute operator()(float value) { return builder.getF32FloatAttr(value); }
  mlir::Attribute operator()(const std::string& text) { return builder.getStringAttr(text); }

  mlir::Attribute operator()(DType dtype) {
    const mlir::Type type = tf::ElementType(dtype, builder.getContext());
    return mlir::TypeAttr::get(type ? type : builder.getNoneType());
  }

  mlir::Attribute operator()(const PartialShape& shape) {
    return tf_type::ShapeAttr::get(tf::ToTensorType(shape, builder.getF32Type()));
  }

  mlir::Attribute operator()(const Tensor& tensor) {
    return tf::ToAttribute(tensor, builder.getContext());
  }

  template <typename T>
  mlir::Attribute operator()(const std::vector<T>& items) {
    llvm::SmallVector<mlir::Attribute> encoded;
    for (const T& item : items) encoded.push_back((*this)(item));
    return builder.getArrayAttr(encoded);
  }

  mlir::Builder builder;
};

std::optional<AttributeValue> DecodeItem(mlir::Attribute attribute) {
  if (const auto flag = llvm::dyn_cast<mlir::BoolAttr>(attribute)) return flag.getValue();
  if (const auto number = llvm::dyn_cast<mlir::IntegerAttr>(attribute)) {
    return number.getValue().sextOrTrunc(64).getSExtValue();
  }
  if (const auto number = llvm::dyn_cast<mlir::FloatAttr>(attribute)) {
    return static_cast<float>(number.getValueAsDouble());
  }
  if (const auto text = llvm::dyn_cast<mlir::StringAttr>(attribute)) return text.str();
  if (const auto type = llvm::dyn_cast<mlir::TypeAttr>(attribute)) {
    return tf::DTypeOf(type.getValue()).value_or(DType::kInvalid);
  }
  if (const auto shape = llvm::dyn_cast<tf_type::ShapeAttr>(attribute)) {
    return tf::ShapeOf(shape.withElementType(mlir::Float32Type::get(attribute.getContext())));
  }
  if (llvm::isa<mlir::ElementsAttr>(attribute)) return tf::ToTensor(attribute).value();
  return std::nullopt;
}

// The first of the types T, Others... that every item has. An empty list is a list of any type.
template <typename T, typename... Others>
std::optional<AttributeValue> DecodeList(mlir::ArrayAttr list) {
  std::vector<T> items;
  for (const mlir::Attribute element : list) {
    const std::optional<AttributeValue> item = DecodeItem(element);
    if (!item || !std::holds_alternative<T>(*item)) break;
    items.push_back(std::get<T>(*item));
  }
  if (items.size() == list.size()) return items;
  if constexpr (sizeof...(Others) > 0) return DecodeList<Others...>(list);
  return std::nullopt;
}

}  // namespace

mlir::DictionaryAttr ToDictionary(const Attributes& attributes, mlir::MLIRContext* context) {
  Encoder encode = {mlir::Builder(context)};
  mlir::NamedAttrList entries;
  for (const auto& [name, value] : attributes.all()) {
    if (const mlir::Attribute encoded = std::visit(encode, value)) entries.append(name, encoded);
  }
  return entries.getDictionary(context);
}

Attributes FromDictionary(mlir::DictionaryAttr dictionary) {
  Attributes attributes;
  for (const mlir::NamedAttribute entry : dictionary) {
    const auto list = llvm::dyn_cast<mlir::ArrayAttr>(entry.getValue());
    const std::optional<AttributeValue> value =
        list ? DecodeList<int64_t, DType, std::string, float, bool, PartialShape, Tensor>(list)
             : DecodeItem(entry.getValue());
    if (!value) Fail("no kernel takes an attribute like '", entry.getName().strref(), "'");
    attributes.Set(entry.getName().strref(), *value);
  }
  return attributes;
}

}  // namespace weir::host
