#include "compiler/dialect/tf_type/dialect.h"

#include <array>
#include <cstdint>
#include <string>

#include "compiler/dialect/tf_type/attributes.h"
#include "compiler/dialect/tf_type/types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"

#define GET_TYPEDEF_CLASSES
#include "compiler/dialect/tf_type/types.cc.inc"
#define GET_ATTRDEF_CLASSES
#include "compiler/dialect/tf_type/attributes.cc.inc"

MLIR_DEFINE_EXPLICIT_TYPE_ID(weir::tf_type::TfTypeDialect)

namespace weir::tf_type {
namespace {

using llvm::dyn_cast;
using llvm::StringRef;
using mlir::Attribute;
using mlir::DialectAsmParser;
using mlir::DialectAsmPrinter;
using mlir::TensorType;
using mlir::Type;

constexpr StringRef kRefSuffix = "ref";
constexpr StringRef kHexPrefix = "0x";

struct Spelling {
  StringRef name;
  Type type;
};

// How this dialect names element types: its own as they stand, and any of them
// in front of `kRefSuffix`.
auto Spellings(mlir::MLIRContext* context) {
  mlir::Builder builder(context);
  const auto unsigned_type = [&](unsigned width) {
    return builder.getIntegerType(width, /*isSigned=*/false);
  };
  return std::to_array<Spelling>({
      {"string", StringType::get(context)},
      {"resource", ResourceType::get(context)},
      {"variant", VariantType::get(context)},
      {"qint8", QuantizedType::get(context, 8, true)},
      {"qint16", QuantizedType::get(context, 16, true)},
      {"qint32", QuantizedType::get(context, 32, true)},
      {"quint8", QuantizedType::get(context, 8, false)},
      {"quint16", QuantizedType::get(context, 16, false)},
      {"bool", builder.getI1Type()},
      {"int8", builder.getI8Type()},
      {"int16", builder.getI16Type()},
      {"int32", builder.getI32Type()},
      {"int64", builder.getI64Type()},
      {"uint8", unsigned_type(8)},
      {"uint16", unsigned_type(16)},
      {"uint32", unsigned_type(32)},
      {"uint64", unsigned_type(64)},
      {"half", builder.getF16Type()},
      {"bfloat16", builder.getBF16Type()},
      {"f32", builder.getF32Type()},
      {"f64", builder.getF64Type()},
      {"complex64", mlir::ComplexType::get(builder.getF32Type())},
      {"complex128", mlir::ComplexType::get(builder.getF64Type())},
  });
}

Type TypeNamed(StringRef name, mlir::MLIRContext* context) {
  const bool is_ref = name.consume_back(kRefSuffix);
  for (const Spelling& spelling : Spellings(context)) {
    if (spelling.name != name) continue;
    if (is_ref) return RefType::get(spelling.type);
    if (llvm::isa<TfTypeDialect>(spelling.type.getDialect())) {
      return spelling.type;
    }
  }
  return {};
}

StringRef NameOf(Type type) {
  if (llvm::isa<ResourceType>(type)) return "resource";
  if (llvm::isa<VariantType>(type)) return "variant";
  for (const Spelling& spelling : Spellings(type.getContext())) {
    if (spelling.type == type) return spelling.name;
  }
  return "unknown";
}

template <typename Handle>
Type ParseHandle(DialectAsmParser& parser) {
  llvm::SmallVector<TensorType, 1> subtypes;
  if (parser.parseCommaSeparatedList(mlir::AsmParser::Delimiter::OptionalLessGreater,
                                     [&] { return parser.parseType(subtypes.emplace_back()); })) {
    return {};
  }
  return Handle::get(parser.getContext(), subtypes);
}

void PrintSubtypes(llvm::ArrayRef<TensorType> subtypes, DialectAsmPrinter& printer) {
  if (subtypes.empty()) return;
  printer << '<';
  llvm::interleaveComma(subtypes, printer);
  printer << '>';
}

Attribute ParseShape(DialectAsmParser& parser) {
  if (parser.parseLess()) return {};
  if (mlir::succeeded(parser.parseOptionalStar())) {
    if (parser.parseGreater()) return {};
    return ShapeAttr::getUnranked(parser.getContext());
  }

  llvm::SmallVector<int64_t> shape;
  if (parser.parseDimensionList(shape, /*allowDynamic=*/true,
                                /*withTrailingX=*/false) ||
      parser.parseGreater()) {
    return {};
  }
  return ShapeAttr::get(parser.getContext(), shape);
}

void PrintShape(ShapeAttr shape, DialectAsmPrinter& printer) {
  printer << "shape<";
  if (shape.hasRank()) {
    printer.printDimensionList(shape.getShape());
  } else {
    printer << '*';
  }
  printer << '>';
}

Attribute ParseFunc(DialectAsmParser& parser) {
  Attribute name;
  mlir::DictionaryAttr attributes;
  if (parser.parseLess() || parser.parseAttribute(name) || parser.parseComma() ||
      parser.parseAttribute(attributes) || parser.parseGreater()) {
    return {};
  }

  // An attribute that names no function is written with an empty string.
  if (auto text = dyn_cast<mlir::StringAttr>(name); text && text.empty()) {
    name = mlir::FlatSymbolRefAttr::get(text);
  }
  auto symbol = dyn_cast<mlir::SymbolRefAttr>(name);
  if (!symbol) {
    parser.emitError(parser.getNameLoc(), "expected a function's symbol");
    return {};
  }
  return FuncAttr::get(parser.getContext(), symbol, attributes);
}

void PrintFunc(FuncAttr func, DialectAsmPrinter& printer) {
  printer << "func<";
  if (func.getName().getRootReference().empty()) {
    printer << "\"\"";
  } else {
    printer << func.getName();
  }
  printer << ", " << func.getAttrs() << '>';
}

Attribute ParsePlaceholder(DialectAsmParser& parser) {
  std::string name;
  if (parser.parseLess() || parser.parseString(&name) || parser.parseGreater()) {
    return {};
  }
  return PlaceholderAttr::get(parser.getContext(), name);
}

Attribute ParseTensorProto(DialectAsmParser& parser, Type type) {
  std::string text;
  if (parser.parseColon() || parser.parseString(&text)) return {};

  StringRef digits = text;
  std::string bytes;
  auto shaped = llvm::dyn_cast_if_present<mlir::ShapedType>(type);
  if (!shaped || !digits.consume_front(kHexPrefix) || !llvm::tryGetFromHex(digits, bytes)) {
    parser.emitError(parser.getNameLoc(), "expected a hexadecimal string and a tensor type");
    return {};
  }
  return TensorProtoAttr::get(parser.getContext(), shaped, bytes);
}

}  // namespace

TfTypeDialect::TfTypeDialect(mlir::MLIRContext* context)
    : Dialect(getDialectNamespace(), context, mlir::TypeID::get<TfTypeDialect>()) {
  addTypes<StringType, QuantizedType, ResourceType, VariantType, RefType>();
  addAttributes<ShapeAttr, FuncAttr, PlaceholderAttr, TensorProtoAttr>();
}

Type TfTypeDialect::parseType(DialectAsmParser& parser) const {
  StringRef name;
  if (parser.parseKeyword(&name)) return {};
  if (name == "resource") return ParseHandle<ResourceType>(parser);
  if (name == "variant") return ParseHandle<VariantType>(parser);
  if (const Type type = TypeNamed(name, getContext())) return type;
  parser.emitError(parser.getNameLoc()) << "unknown tf_type type: " << name;
  return {};
}

void TfTypeDialect::printType(Type type, DialectAsmPrinter& printer) const {
  if (auto ref = dyn_cast<RefType>(type)) {
    printer << NameOf(ref.getValueType()) << kRefSuffix;
    return;
  }
  printer << NameOf(type);
  if (auto resource = dyn_cast<ResourceType>(type)) {
    PrintSubtypes(resource.getSubtypes(), printer);
  } else if (auto variant = dyn_cast<VariantType>(type)) {
    PrintSubtypes(variant.getSubtypes(), printer);
  }
}

Attribute TfTypeDialect::parseAttribute(DialectAsmParser& parser, Type type) const {
  StringRef kind;
  if (parser.parseKeyword(&kind)) return {};
  if (kind == "shape") return ParseShape(parser);
  if (kind == "func") return ParseFunc(parser);
  if (kind == "placeholder") return ParsePlaceholder(parser);
  if (kind == "tensor_proto") return ParseTensorProto(parser, type);
  parser.emitError(parser.getNameLoc()) << "unknown tf_type attribute: " << kind;
  return {};
}

void TfTypeDialect::printAttribute(Attribute attribute, DialectAsmPrinter& printer) const {
  if (auto shape = dyn_cast<ShapeAttr>(attribute)) {
    PrintShape(shape, printer);
  } else if (auto func = dyn_cast<FuncAttr>(attribute)) {
    PrintFunc(func, printer);
  } else if (auto placeholder = dyn_cast<PlaceholderAttr>(attribute)) {
    printer << "placeholder<";
    printer.printString(placeholder.getValue());
    printer << '>';
  } else {
    printer << "tensor_proto : \"" << kHexPrefix
            << llvm::toHex(llvm::cast<TensorProtoAttr>(attribute).getValue()) << '"';
  }
}

}  // namespace weir::tf_type
