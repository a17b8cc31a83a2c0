#include "compiler/dialect/tf/node_attributes.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/attributes.h"
#include "compiler/dialect/tf_type/types.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace weir::tf {
namespace {

using llvm::dyn_cast;
using mlir::Attribute;
using ops::AttrDef;

// Each reader gives nothing for an attribute of another kind.

std::optional<std::string> ReadString(Attribute attribute) {
  auto text = dyn_cast<mlir::StringAttr>(attribute);
  return text ? std::optional(text.str()) : std::nullopt;
}

std::optional<int64_t> ReadInt(Attribute attribute) {
  auto number = dyn_cast<mlir::IntegerAttr>(attribute);
  return number ? number.getValue().trySExtValue() : std::nullopt;
}

std::optional<float> ReadFloat(Attribute attribute) {
  auto number = dyn_cast<mlir::FloatAttr>(attribute);
  return number ? std::optional(static_cast<float>(number.getValueAsDouble())) : std::nullopt;
}

std::optional<bool> ReadBool(Attribute attribute) {
  if (llvm::isa<mlir::UnitAttr>(attribute)) return true;
  auto flag = dyn_cast<mlir::BoolAttr>(attribute);
  return flag ? std::optional(flag.getValue()) : std::nullopt;
}

std::optional<DType> ReadType(Attribute attribute) {
  auto type = dyn_cast<mlir::TypeAttr>(attribute);
  return type ? DTypeOf(type.getValue()) : std::nullopt;
}

std::optional<PartialShape> ReadShape(Attribute attribute) {
  auto shape = dyn_cast<tf_type::ShapeAttr>(attribute);
  if (!shape) return std::nullopt;
  return ShapeOf(shape.withElementType(mlir::Float32Type::get(shape.getContext())));
}

std::optional<Tensor> ReadTensor(Attribute attribute) {
  if (!llvm::isa<mlir::ElementsAttr>(attribute)) return std::nullopt;
  return ToTensor(attribute).value();
}

std::optional<std::string> ReadFunc(Attribute attribute) {
  if (auto func = dyn_cast<tf_type::FuncAttr>(attribute)) attribute = func.getName();
  auto symbol = dyn_cast<mlir::SymbolRefAttr>(attribute);
  return symbol ? std::optional(symbol.getRootReference().str()) : std::nullopt;
}

template <typename T>
AttributeValue ReadWith(std::optional<T> (*reader)(Attribute), Attribute attribute,
                        const AttrDef& declared) {
  const auto read = [&](Attribute element) {
    std::optional<T> value = reader(element);
    Require(value.has_value(), "attribute '", declared.name, "' has a value of the wrong kind");
    return *std::move(value);
  };
  if (!declared.is_list) return read(attribute);

  auto list = dyn_cast<mlir::ArrayAttr>(attribute);
  Require(list != nullptr, "attribute '", declared.name, "' must be a list");
  std::vector<T> values;
  for (const Attribute element : list) values.push_back(read(element));
  return values;
}

AttributeValue Read(Attribute attribute, const AttrDef& declared) {
  switch (declared.kind) {
    case AttrDef::Kind::kString:
      return ReadWith(ReadString, attribute, declared);
    case AttrDef::Kind::kInt:
      return ReadWith(ReadInt, attribute, declared);
    case AttrDef::Kind::kFloat:
      return ReadWith(ReadFloat, attribute, declared);
    case AttrDef::Kind::kBool:
      return ReadWith(ReadBool, attribute, declared);
    case AttrDef::Kind::kType:
      return ReadWith(ReadType, attribute, declared);
    case AttrDef::Kind::kShape:
      return ReadWith(ReadShape, attribute, declared);
    case AttrDef::Kind::kTensor:
      return ReadWith(ReadTensor, attribute, declared);
    case AttrDef::Kind::kFunc:
      return ReadWith(ReadFunc, attribute, declared);
  }
  Fail("attribute '", declared.name, "' is of an unknown kind");
}

std::vector<DType> DTypesOf(mlir::TypeRange types) {
  std::vector<DType> dtypes;
  dtypes.reserve(types.size());
  for (const mlir::Type type : types) {
    const std::optional<DType> dtype = DTypeOf(type);
    if (!dtype || !llvm::isa<mlir::TensorType>(type)) {
      Unsupported("an operand or result is not a tensor of a known dtype");
    }
    dtypes.push_back(*dtype);
  }
  return dtypes;
}

// TensorFlow's textual form leaves out a variable's `dtype` and `shape`, which its type tells.
void DeriveFromHandle(mlir::Operation* op, const ops::Signature& signature,
                      Attributes& attributes) {
  if (op->getNumResults() != 1 || !tf_type::IsResource(op->getResult(0).getType())) return;
  const mlir::TensorType held = tf_type::SubtypeOf(op->getResult(0).getType());
  const std::optional<DType> dtype = held ? DTypeOf(held) : std::nullopt;
  if (!dtype) return;

  const auto missing = [&](std::string_view name) {
    return signature.FindAttr(name) != nullptr && !attributes.Has(name);
  };
  if (missing("dtype")) attributes.Set("dtype", *dtype);
  if (missing("shape")) attributes.Set("shape", ShapeOf(held));
}

// Likewise for the dtype of a new list's items.
void DeriveFromList(mlir::Operation* op, const ops::Signature& signature, Attributes& attributes) {
  constexpr std::string_view kName = "element_dtype";
  if (op->getNumResults() != 1 || signature.FindAttr(kName) == nullptr || attributes.Has(kName)) {
    return;
  }
  const mlir::TensorType item = tf_type::SubtypeOf(op->getResult(0).getType());
  if (const std::optional<DType> dtype = item ? DTypeOf(item) : std::nullopt) {
    attributes.Set(kName, *dtype);
  }
}

// An op with several lists of operands says how long each is in `operandSegmentSizes`.
void DeriveFromSegments(mlir::Operation* op, llvm::StringRef sizes_name,
                        const std::vector<ops::ArgDef>& arguments, mlir::TypeRange types,
                        Attributes& attributes) {
  auto sizes = op->getAttrOfType<mlir::DenseI32ArrayAttr>(sizes_name);
  if (!sizes || sizes.size() != std::ssize(arguments)) return;
  for (auto [argument, size] : llvm::zip(arguments, sizes.asArrayRef())) {
    Require(size >= 0 && static_cast<size_t>(size) <= types.size(), "'", sizes_name.str(),
            "' does not fit the op");
    if (!argument.count_attr.empty()) attributes.Set(argument.count_attr, int64_t{size});
    if (!argument.type_list_attr.empty()) {
      attributes.Set(argument.type_list_attr, DTypesOf(types.take_front(size)));
    }
    types = types.drop_front(size);
  }
}

void RequireDTypes(std::string_view what, mlir::TypeRange types,
                   const std::vector<DType>& expected) {
  const std::vector<DType> actual = DTypesOf(types);
  Require(actual.size() == expected.size(), "expected ", expected.size(), " ", what, "s, not ",
          actual.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    Require(actual[i] == expected[i], what, " ", i, " should be ", ToString(expected[i]), ", not ",
            ToString(actual[i]));
  }
}

}  // namespace

Attributes AttributesOf(mlir::Operation* op, const ops::OpDef& definition) {
  const ops::Signature& signature = definition.signature();
  Attributes attributes;
  // TensorFlow's TPU passes change these ops' operands without mending the counts and dtypes.
  const bool may_be_stale = llvm::StringRef(definition.name()).ltrim('_').starts_with("TPU");
  for (const AttrDef& declared : signature.attrs) {
    if (may_be_stale && signature.IsDerived(declared.name)) continue;
    if (const Attribute attribute = op->getAttr(declared.name)) {
      attributes.Set(declared.name, Read(attribute, declared));
    }
  }

  DeriveFromHandle(op, signature, attributes);
  DeriveFromList(op, signature, attributes);
  DeriveFromSegments(op, "operandSegmentSizes", signature.inputs, op->getOperandTypes(),
                     attributes);
  DeriveFromSegments(op, "resultSegmentSizes", signature.outputs, op->getResultTypes(), attributes);
  signature.Derive(DTypesOf(op->getOperandTypes()), DTypesOf(op->getResultTypes()), attributes);
  signature.AddDefaults(attributes);
  return attributes;
}

Status CheckAgainstDefinition(mlir::Operation* op, const ops::OpDef& definition) {
  return Capture([&] {
    const ops::Signature& signature = definition.signature();
    const Attributes attributes = AttributesOf(op, definition);
    signature.Verify(attributes);
    RequireDTypes("input", op->getOperandTypes(), signature.InputDTypes(attributes));
    RequireDTypes("output", op->getResultTypes(), signature.OutputDTypes(attributes));
  });
}

}  // namespace weir::tf
