// The pretty forms of the sdy ops. What stands between their angle brackets is kept as text.

#include <string>

#include "compiler/dialect/stablehlo/syntax.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"

namespace weir::stablehlo {
namespace {

using mlir::failure;
using mlir::ParseResult;
using mlir::succeeded;

// Skips one token of a mesh or a sharding.
bool SkipToken(mlir::AsmParser& parser) {
  std::string text;
  llvm::StringRef keyword;
  mlir::StringAttr symbol;
  llvm::APInt number;
  if (const mlir::OptionalParseResult found = parser.parseOptionalInteger(number);
      found.has_value()) {
    return succeeded(*found);
  }
  return succeeded(parser.parseOptionalLSquare()) || succeeded(parser.parseOptionalRSquare()) ||
         succeeded(parser.parseOptionalLBrace()) || succeeded(parser.parseOptionalRBrace()) ||
         succeeded(parser.parseOptionalLParen()) || succeeded(parser.parseOptionalRParen()) ||
         succeeded(parser.parseOptionalComma()) || succeeded(parser.parseOptionalColon()) ||
         succeeded(parser.parseOptionalEqual()) || succeeded(parser.parseOptionalQuestion()) ||
         succeeded(parser.parseOptionalString(&text)) ||
         succeeded(parser.parseOptionalKeyword(&keyword)) ||
         succeeded(parser.parseOptionalSymbolName(symbol));
}

// `<...>`, as the attribute #sdy.NAME<...>.
ParseResult ParseText(OpParser& op, llvm::StringRef name) {
  const char* begin = op.parser.getCurrentLocation().getPointer();
  if (op.parser.parseLess()) {
    return failure();
  }
  while (SkipToken(op.parser)) {
  }
  const char* end = op.parser.getCurrentLocation().getPointer();
  if (op.parser.parseGreater()) {
    return failure();
  }
  mlir::Builder& builder = op.parser.getBuilder();
  const std::string text = name.str() + std::string(begin, end) + ">";
  op.state.addAttribute(
      name, mlir::OpaqueAttr::get(builder.getStringAttr("sdy"), text, builder.getNoneType()));
  return mlir::success();
}

void PrintText(OpPrinter& op, llvm::StringRef name) {
  llvm::StringRef text = op.Take<mlir::OpaqueAttr>(name).getAttrData();
  text.consume_front(name);
  op.out << " " << text;
}

// sdy.mesh @mesh = <["x"=2]>
ParseResult ParseMesh(OpParser& op) {
  mlir::StringAttr name;
  return failure(op.parser.parseSymbolName(name, "sym_name", op.state.attributes) ||
                 op.parser.parseEqual() || ParseText(op, "mesh") ||
                 op.parser.parseOptionalAttrDict(op.state.attributes));
}

void PrintMesh(OpPrinter& op) {
  op.out << " ";
  op.out.printSymbolName(op.Take<mlir::StringAttr>("sym_name"));
  op.out << " =";
  PrintText(op, "mesh");
  op.out.printOptionalAttrDict(op->getAttrDictionary().getValue(), op.printed);
}

// sdy.sharding_constraint %a <@mesh, [{"x"}, {}]>
ParseResult ParseShardingConstraint(OpParser& op) {
  return failure(op.Operand() || ParseText(op, "sharding"));
}

void PrintShardingConstraint(OpPrinter& op) {
  op.out << " " << op.operand();
  PrintText(op, "sharding");
}

}  // namespace

const Syntax syntax::kMesh = {ParseMesh, PrintMesh, TypeSyntax::kInHead};
const Syntax syntax::kShardingConstraint = {ParseShardingConstraint, PrintShardingConstraint,
                                            TypeSyntax::kSame};

}  // namespace weir::stablehlo
