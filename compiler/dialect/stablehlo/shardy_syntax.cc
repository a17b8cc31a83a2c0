// The pretty forms of the sdy ops. What stands between their angle brackets is kept as text.

#include <string>

#include "compiler/dialect/stablehlo/manual_computation.h"
#include "compiler/dialect/stablehlo/syntax.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"

MLIR_DEFINE_EXPLICIT_TYPE_ID(weir::stablehlo::ManualReturnOp)
MLIR_DEFINE_EXPLICIT_TYPE_ID(weir::stablehlo::ManualComputationOp)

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

ParseResult SkipAngleBrackets(mlir::AsmParser& parser) {
  if (parser.parseLess()) {
    return failure();
  }
  while (SkipToken(parser)) {
  }
  return parser.parseGreater();
}

// What `skip` passes over, between `before` and `after`, as an attribute of the sdy dialect.
ParseResult ParseAsText(mlir::AsmParser& parser, llvm::function_ref<ParseResult()> skip,
                        llvm::StringRef before, llvm::StringRef after, mlir::Attribute& attribute) {
  const char* begin = parser.getCurrentLocation().getPointer();
  if (skip()) {
    return failure();
  }
  // The next token may come after comments.
  const llvm::StringRef passed(begin, parser.getCurrentLocation().getPointer() - begin);
  const std::string text = (before + passed.split("//").first.rtrim() + after).str();
  mlir::Builder& builder = parser.getBuilder();
  attribute = mlir::OpaqueAttr::get(builder.getStringAttr("sdy"), text, builder.getNoneType());
  return mlir::success();
}

// `<...>`, as the attribute #sdy.NAME<...>.
ParseResult ParseText(OpParser& op, llvm::StringRef name) {
  mlir::Attribute text;
  if (ParseAsText(op.parser, [&] { return SkipAngleBrackets(op.parser); }, name, "", text)) {
    return failure();
  }
  op.state.addAttribute(name, text);
  return mlir::success();
}

// A list that sdy.manual_computation writes as `name=...`, and its attribute's text around that.
struct ManualClause {
  llvm::StringLiteral name;
  mlir::AsmParser::Delimiter delimiter;
  llvm::StringLiteral before;
  llvm::StringLiteral after;
};

constexpr ManualClause kManualClauses[] = {
    {ManualComputationOp::kInShardings, mlir::AsmParser::Delimiter::Square, "sharding_per_value<",
     ">"},
    {ManualComputationOp::kOutShardings, mlir::AsmParser::Delimiter::Square, "sharding_per_value<",
     ">"},
    {ManualComputationOp::kManualAxes, mlir::AsmParser::Delimiter::Braces, "manual_axes", ""},
};

ParseResult ParseClause(mlir::AsmParser& parser, const ManualClause& clause,
                        mlir::OperationState& state) {
  const auto skip_item = [&] {
    std::string axis;
    return succeeded(parser.parseOptionalString(&axis)) ? ParseResult(mlir::success())
                                                        : SkipAngleBrackets(parser);
  };
  const auto skip_list = [&] {
    return parser.parseCommaSeparatedList(clause.delimiter, skip_item);
  };
  mlir::Attribute text;
  if (parser.parseKeyword(clause.name) || parser.parseEqual() ||
      ParseAsText(parser, skip_list, clause.before, clause.after, text)) {
    return failure();
  }
  state.addAttribute(clause.name, text);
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

ParseResult ManualReturnOp::parse(mlir::OpAsmParser& parser, mlir::OperationState& state) {
  llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand> operands;
  llvm::SmallVector<mlir::Type> types;
  return failure(parser.parseOperandList(operands) || parser.parseOptionalColonTypeList(types) ||
                 parser.resolveOperands(operands, types, parser.getNameLoc(), state.operands));
}

void ManualReturnOp::print(mlir::OpAsmPrinter& printer) {
  if (getNumOperands() > 0) printer << " " << getOperands() << " : " << getOperands().getTypes();
}

llvm::StringRef ManualComputationOp::Text(llvm::StringRef attribute) {
  const auto text = getOperation()->getAttrOfType<mlir::OpaqueAttr>(attribute);
  return text ? text.getAttrData() : "";
}

ParseResult ManualComputationOp::parse(mlir::OpAsmParser& parser, mlir::OperationState& state) {
  constexpr auto kParentheses = mlir::AsmParser::Delimiter::Paren;
  llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand> operands;
  llvm::SmallVector<mlir::OpAsmParser::Argument> arguments;
  mlir::FunctionType type;
  const auto parses = [&](const ManualClause& clause) {
    return succeeded(ParseClause(parser, clause, state));
  };
  if (parser.parseOperandList(operands, kParentheses) || !llvm::all_of(kManualClauses, parses) ||
      parser.parseArgumentList(arguments, kParentheses, /*allowType=*/true) ||
      parser.parseRegion(*state.addRegion(), arguments, /*enableNameShadowing=*/true) ||
      parser.parseOptionalAttrDict(state.attributes) || parser.parseColonType(type)) {
    return failure();
  }
  state.addTypes(type.getResults());
  return parser.resolveOperands(operands, type.getInputs(), parser.getNameLoc(), state.operands);
}

void ManualComputationOp::print(mlir::OpAsmPrinter& printer) {
  printer << "(" << getOperands() << ")";
  for (const ManualClause& clause : kManualClauses) {
    printer << " " << clause.name << "="
            << Text(clause.name).drop_front(clause.before.size()).drop_back(clause.after.size());
  }
  printer << " (";
  llvm::interleaveComma(body().getArguments(), printer,
                        [&](mlir::BlockArgument tile) { printer.printRegionArgument(tile); });
  printer << ") ";
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false);
  printer.printOptionalAttrDict(getOperation()->getAttrs(),
                                {kInShardings, kOutShardings, kManualAxes});
  printer << " : ";
  printer.printFunctionalType(getOperation());
}

mlir::LogicalResult ManualComputationOp::verify() {
  for (const ManualClause& clause : kManualClauses) {
    if (!Text(clause.name).starts_with(clause.before) ||
        !Text(clause.name).ends_with(clause.after)) {
      return emitOpError() << "needs the attribute " << clause.name;
    }
  }
  if (!getRegion().hasOneBlock() || body().empty() || !llvm::isa<ManualReturnOp>(body().back()) ||
      body().getNumArguments() != getNumOperands() ||
      body().back().getNumOperands() != getNumResults()) {
    return emitOpError() << "needs one block, which takes a tile for each operand and returns one "
                            "for each result";
  }
  return mlir::success();
}

}  // namespace weir::stablehlo
