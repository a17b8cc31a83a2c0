#include "compiler/formats/graphdef/attributes.h"

#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tf_type/attributes.h"
#include "compiler/dialect/tf_type/types.h"
#include "compiler/formats/proto/tensors.h"

namespace weir::formats {
namespace {

using llvm::dyn_cast;
using proto::AttrValue;

void Append(AttrValue item, AttrValue::List& list) {
  switch (item.value_case()) {
    case AttrValue::kS:
      return list.add_s(item.s());
    case AttrValue::kI:
      return list.add_i(item.i());
    case AttrValue::kF:
      return list.add_f(item.f());
    case AttrValue::kB:
      return list.add_b(item.b());
    case AttrValue::kType:
      return list.add_type(item.type());
    case AttrValue::kShape:
      return list.add_shape()->Swap(item.mutable_shape());
    case AttrValue::kTensor:
      return list.add_tensor()->Swap(item.mutable_tensor());
    case AttrValue::kFunc:
      return list.add_func()->Swap(item.mutable_func());
    default:
      Unsupported("a GraphDef cannot hold a list of lists");
  }
}

void Fill(bool flag, AttrValue& value) { value.set_b(flag); }
void Fill(int64_t number, AttrValue& value) { value.set_i(number); }
void Fill(float number, AttrValue& value) { value.set_f(number); }
void Fill(const std::string& text, AttrValue& value) { value.set_s(text); }
void Fill(DType dtype, AttrValue& value) { value.set_type(ToDataType(dtype)); }
void Fill(const PartialShape& shape, AttrValue& value) { FillShape(shape, *value.mutable_shape()); }
void Fill(const Tensor& tensor, AttrValue& value) { FillTensor(tensor, *value.mutable_tensor()); }

template <typename T>
void Fill(const std::vector<T>& items, AttrValue& value) {
  AttrValue::List& list = *value.mutable_list();
  for (const T& item : items) {
    AttrValue single;
    Fill(item, single);
    Append(std::move(single), list);
  }
}

void FillFunction(tf_type::FuncAttr function, proto::FunctionReference& message) {
  message.set_name(function.getName().getRootReference().str());
  for (const mlir::NamedAttribute named : function.getAttrs()) {
    proto::Attr& attr = *message.add_attr();
    attr.set_key(named.getName().str());
    *attr.mutable_value() = ExportAttribute(named.getValue());
  }
}

}  // namespace

mlir::Type ImportElementType(proto::DataType type, mlir::MLIRContext* context) {
  const mlir::Type element = tf::ElementType(ToDType(type), context);
  return IsReference(type) ? tf_type::RefType::get(element) : element;
}

proto::DataType ExportElementType(mlir::Type type) {
  const std::optional<DType> dtype = tf::DTypeOf(type);
  if (!dtype) Unsupported("one of its types is no TensorFlow dtype");
  return ToDataType(*dtype);
}

mlir::Attribute AttributeImporter::Import(const AttrValue& value) {
  switch (value.value_case()) {
    case AttrValue::kS:
      return builder_.getStringAttr(value.s());
    case AttrValue::kI:
      return builder_.getI64IntegerAttr(value.i());
    case AttrValue::kF:
      return builder_.getF32FloatAttr(value.f());
    case AttrValue::kB:
      return builder_.getBoolAttr(value.b());
    case AttrValue::kType:
      return ImportType(value.type());
    case AttrValue::kShape:
      return ImportShape(value.shape());
    case AttrValue::kTensor:
      return ImportTensor(value.tensor());
    case AttrValue::kFunc:
      return ImportFunction(value.func());
    case AttrValue::kPlaceholder:
      return builder_.getAttr<tf_type::PlaceholderAttr>(value.placeholder());
    default:
      // Old files leave an empty list unset.
      return ImportList(value.list());
  }
}

mlir::Attribute AttributeImporter::ImportList(const AttrValue::List& list) {
  llvm::SmallVector<mlir::Attribute> items;
  for (const std::string& text : list.s()) items.push_back(builder_.getStringAttr(text));
  for (const int64_t number : list.i()) items.push_back(builder_.getI64IntegerAttr(number));
  for (const float number : list.f()) items.push_back(builder_.getF32FloatAttr(number));
  for (const bool flag : list.b()) items.push_back(builder_.getBoolAttr(flag));
  for (const int type : list.type()) items.push_back(ImportType(type));
  for (const proto::TensorShape& shape : list.shape()) items.push_back(ImportShape(shape));
  for (const proto::Tensor& tensor : list.tensor()) items.push_back(ImportTensor(tensor));
  for (const proto::FunctionReference& func : list.func()) items.push_back(ImportFunction(func));
  return builder_.getArrayAttr(items);
}

mlir::Attribute AttributeImporter::ImportType(int type) {
  return mlir::TypeAttr::get(ImportElementType(proto::DataType(type), builder_.getContext()));
}

mlir::Attribute AttributeImporter::ImportShape(const proto::TensorShape& shape) {
  return tf_type::ShapeAttr::get(tf::ToTensorType(ToPartialShape(shape), builder_.getF32Type()));
}

mlir::Attribute AttributeImporter::ImportTensor(const proto::Tensor& tensor) {
  if (const std::optional<Tensor> scalar = SplatOf(tensor)) {
    if (auto dense =
            dyn_cast<mlir::DenseElementsAttr>(tf::ToAttribute(*scalar, builder_.getContext()))) {
      const Dims shape = DimsOf(tensor.tensor_shape());
      if (ElementCount(shape) > 0) return dense.resizeSplat(dense.getType().clone(shape));
    }
  }
  return tf::ToAttribute(ToTensor(tensor, owner_), builder_.getContext());
}

mlir::Attribute AttributeImporter::ImportFunction(const proto::FunctionReference& function) {
  const mlir::FlatSymbolRefAttr symbol = symbol_for_(function.name());
  mlir::NamedAttrList attrs;
  for (const proto::Attr& attr : function.attr()) {
    if (!attr.key().empty()) attrs.set(attr.key(), Import(attr.value()));
  }
  if (attrs.empty()) return symbol;
  return builder_.getAttr<tf_type::FuncAttr>(symbol, attrs.getDictionary(builder_.getContext()));
}

AttrValue ExportAttribute(mlir::Attribute attribute) {
  AttrValue value;
  if (auto text = dyn_cast<mlir::StringAttr>(attribute)) {
    value.set_s(text.str());
  } else if (auto flag = dyn_cast<mlir::BoolAttr>(attribute)) {
    value.set_b(flag.getValue());
  } else if (llvm::isa<mlir::UnitAttr>(attribute)) {
    value.set_b(true);
  } else if (auto integer = dyn_cast<mlir::IntegerAttr>(attribute)) {
    value.set_i(integer.getValue().getSExtValue());
  } else if (auto real = dyn_cast<mlir::FloatAttr>(attribute)) {
    value.set_f(static_cast<float>(real.getValueAsDouble()));
  } else if (auto type = dyn_cast<mlir::TypeAttr>(attribute)) {
    value.set_type(ExportElementType(type.getValue()));
  } else if (auto shape = dyn_cast<tf_type::ShapeAttr>(attribute)) {
    Fill(tf::ShapeOf(shape.withElementType(mlir::Float32Type::get(shape.getContext()))), value);
  } else if (auto symbol = dyn_cast<mlir::SymbolRefAttr>(attribute)) {
    value.mutable_func()->set_name(symbol.getRootReference().str());
  } else if (auto function = dyn_cast<tf_type::FuncAttr>(attribute)) {
    FillFunction(function, *value.mutable_func());
  } else if (auto placeholder = dyn_cast<tf_type::PlaceholderAttr>(attribute)) {
    value.set_placeholder(placeholder.getValue().str());
  } else if (auto items = dyn_cast<mlir::ArrayAttr>(attribute)) {
    AttrValue::List& list = *value.mutable_list();
    for (const mlir::Attribute item : items) Append(ExportAttribute(item), list);
  } else if (llvm::isa<mlir::ElementsAttr>(attribute)) {
    Fill(tf::ToTensor(attribute).value(), value);
  } else {
    Unsupported("a GraphDef cannot hold one of its attributes");
  }
  return value;
}

AttrValue ExportAttribute(const AttributeValue& value) {
  AttrValue message;
  std::visit([&](const auto& held) { Fill(held, message); }, value);
  return message;
}

}  // namespace weir::formats
