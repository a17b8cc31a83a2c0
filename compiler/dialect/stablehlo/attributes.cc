#include "compiler/dialect/stablehlo/attributes.h"

#include <cstdint>

#include "compiler/dialect/stablehlo/attribute_types.h"
#include "compiler/dialect/stablehlo/dialect.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/ADT/bit.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"

namespace weir::stablehlo {
namespace {

mlir::FailureOr<uint64_t> ParseTolerance(mlir::AsmParser& parser) {
  double tolerance = 0;
  if (parser.parseFloat(tolerance)) {
    return mlir::failure();
  }
  return llvm::bit_cast<uint64_t>(tolerance);
}

mlir::Attribute ParseEmptyRecord(mlir::AsmParser& parser) {
  mlir::MLIRContext* context = parser.getContext();
  llvm::StringRef mnemonic;
  if (parser.parseKeyword(&mnemonic) || parser.parseLess() || parser.parseGreater()) {
    return {};
  }
  if (mnemonic == DotDimensionNumbersAttr::getMnemonic()) {
    return DotDimensionNumbersAttr::get(context, {}, {}, {}, {});
  }
  if (mnemonic == GatherDimensionNumbersAttr::getMnemonic()) {
    return GatherDimensionNumbersAttr::get(context, {}, {}, {}, {}, {}, 0);
  }
  if (mnemonic == ScatterDimensionNumbersAttr::getMnemonic()) {
    return ScatterDimensionNumbersAttr::get(context, {}, {}, {}, {}, {}, 0);
  }
  parser.emitError(parser.getNameLoc()) << "'" << mnemonic << "' cannot be empty";
  return {};
}

}  // namespace
}  // namespace weir::stablehlo

#include "compiler/dialect/stablehlo/enums.cc.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/dialect/stablehlo/attributes.cc.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/dialect/stablehlo/types.cc.inc"

namespace weir::stablehlo {

mlir::Attribute ConvDimensionNumbersAttr::parse(mlir::AsmParser& parser, mlir::Type /*type*/) {
  if (parser.parseLess()) {
    return {};
  }
  const ConvDimensionNumbersAttr numbers = ParseConvLayouts(parser);
  return numbers && !parser.parseGreater() ? numbers : nullptr;
}

void ConvDimensionNumbersAttr::print(mlir::AsmPrinter& printer) const {
  printer << "<";
  PrintConvLayouts(printer, *this);
  printer << ">";
}

void StablehloDialect::RegisterAttributesAndTypes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "compiler/dialect/stablehlo/attributes.cc.inc"
      >();
  addTypes<TokenType, FutureType>();
}

mlir::Attribute StablehloDialect::parseAttribute(mlir::DialectAsmParser& parser,
                                                 mlir::Type type) const {
  // The generated parsers want at least one field, though the printers may leave out all.
  if (parser.getFullSymbolSpec().ends_with("<>")) {
    return ParseEmptyRecord(parser);
  }
  llvm::StringRef mnemonic;
  mlir::Attribute attribute;
  if (!generatedAttributeParser(parser, &mnemonic, type, attribute).has_value()) {
    parser.emitError(parser.getNameLoc()) << "unknown stablehlo attribute '" << mnemonic << "'";
  }
  return attribute;
}

void StablehloDialect::printAttribute(mlir::Attribute attribute,
                                      mlir::DialectAsmPrinter& printer) const {
  (void)generatedAttributePrinter(attribute, printer);
}

mlir::Type StablehloDialect::parseType(mlir::DialectAsmParser& parser) const {
  llvm::StringRef mnemonic;
  mlir::Type type;
  if (!generatedTypeParser(parser, &mnemonic, type).has_value()) {
    parser.emitError(parser.getNameLoc()) << "unknown stablehlo type '" << mnemonic << "'";
  }
  return type;
}

void StablehloDialect::printType(mlir::Type type, mlir::DialectAsmPrinter& printer) const {
  (void)generatedTypePrinter(type, printer);
}

}  // namespace weir::stablehlo
