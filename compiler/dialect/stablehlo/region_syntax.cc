// The pretty forms of reduce and while.

#include "compiler/dialect/stablehlo/attribute_types.h"
#include "compiler/dialect/stablehlo/syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::stablehlo {
namespace {

using mlir::failure;
using mlir::ParseResult;
using mlir::succeeded;
using mlir::success;
using Argument = mlir::OpAsmParser::Argument;
using Delimiter = mlir::AsmParser::Delimiter;

// (%a init: %x), (%b init: %y)
ParseResult ParseReduceOperands(OpParser& op) {
  mlir::OpAsmParser& parser = op.parser;
  llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand> initial;
  auto parse_pair = [&] {
    return failure(parser.parseLParen() || op.Operand() || parser.parseKeyword("init") ||
                   parser.parseColon() || parser.parseOperand(initial.emplace_back()) ||
                   parser.parseRParen());
  };
  const ParseResult result = parser.parseCommaSeparatedList(parse_pair);
  op.operands.append(initial);
  return result;
}

// reducer(%a0: T, %b0: T) (%a1: U, %b1: U) { ... }, whose block takes %a0, %a1, %b0, %b1.
ParseResult ParseReducer(OpParser& op) {
  mlir::OpAsmParser& parser = op.parser;
  llvm::SmallVector<Argument> arguments;
  llvm::SmallVector<Argument> second_halves;
  if (parser.parseKeyword("reducer")) {
    return failure();
  }
  while (succeeded(parser.parseOptionalLParen())) {
    if (parser.parseArgument(arguments.emplace_back(), /*allowType=*/true) || parser.parseComma() ||
        parser.parseArgument(second_halves.emplace_back(), /*allowType=*/true) ||
        parser.parseRParen()) {
      return failure();
    }
  }
  arguments.append(second_halves);
  return parser.parseRegion(*op.state.addRegion(), arguments);
}

// The body that `applies NAME` stands for.
void BuildBody(mlir::OperationName name, mlir::OperationState& state) {
  const mlir::Type scalar =
      mlir::RankedTensorType::get({}, mlir::getElementTypeOrSelf(state.operands.front()));
  mlir::OpBuilder builder(state.getContext());
  mlir::Block* block = builder.createBlock(state.addRegion(), {}, {scalar, scalar},
                                           {state.location, state.location});
  mlir::Operation* combined =
      builder.create(state.location, name.getIdentifier(), block->getArguments(), scalar);
  builder.create(state.location, builder.getStringAttr(NameOf(OpKind::kReturn)),
                 combined->getResults());
}

// stablehlo.reduce(%a init: %x) applies stablehlo.add across dimensions = [0] : types
ParseResult ParseReduce(OpParser& op) {
  mlir::OpAsmParser& parser = op.parser;
  if (ParseReduceOperands(op)) {
    return failure();
  }
  mlir::FailureOr<mlir::OperationName> applied = failure();
  if (succeeded(parser.parseOptionalKeyword("applies"))) {
    applied = parser.parseCustomOperationName();
    if (mlir::failed(applied)) {
      return failure();
    }
  }
  if (parser.parseKeyword("across") || parser.parseKeyword("dimensions") || parser.parseEqual() ||
      op.Value("dimensions", kIntegers) || op.Tail(TypeSyntax::kFunction)) {
    return failure();
  }
  if (mlir::failed(applied)) {
    return ParseReducer(op);
  }
  if (!llvm::isa<mlir::RankedTensorType>(op.state.operands.front().getType())) {
    return parser.emitError(parser.getNameLoc(), "expected a tensor to reduce");
  }
  BuildBody(*applied, op.state);
  return success();
}

// Whether `applies` says all there is to say about the body.
bool HasShortForm(ReduceOp reduce) {
  const OpKind kind = SoleOpOf(reduce.body());
  const bool commutes = kind == OpKind::kAdd || kind == OpKind::kMultiply ||
                        kind == OpKind::kMaximum || kind == OpKind::kMinimum ||
                        kind == OpKind::kAnd || kind == OpKind::kOr || kind == OpKind::kXor;
  return commutes && reduce.body().front().front().getAttrDictionary().empty() &&
         mlir::getElementTypeOrSelf(reduce.operand()) ==
             mlir::getElementTypeOrSelf(reduce.body().getArgument(0));
}

void PrintReduce(OpPrinter& op) {
  ReduceOp reduce(op);
  const size_t count = reduce.inputs().size();
  for (size_t i = 0; i < count; ++i) {
    op.out << (i > 0 ? ", (" : "(") << reduce.inputs()[i] << " init: " << reduce.init_values()[i]
           << ")";
  }
  const bool is_short = HasShortForm(reduce);
  if (is_short) {
    op.out << " applies " << reduce.body().front().front().getName();
  }
  op.out << " across dimensions = ";
  kIntegers.print(op.out, op.Take("dimensions"));
  op.Tail(TypeSyntax::kFunction);
  if (is_short) {
    return;
  }

  op.out.printNewline();
  op.out << " reducer";
  for (size_t i = 0; i < count; ++i) {
    op.out << "(";
    op.out.printRegionArgument(reduce.body().getArgument(i));
    op.out << ", ";
    op.out.printRegionArgument(reduce.body().getArgument(count + i));
    op.out << ") ";
  }
  op.out.printRegion(reduce.body(), /*printEntryBlockArgs=*/false);
}

// stablehlo.while(%i = %a, %j = %b) : T, U cond { ... } do { ... }
ParseResult ParseWhile(OpParser& op) {
  mlir::OpAsmParser& parser = op.parser;
  llvm::SmallVector<Argument> arguments;
  auto parse_binding = [&] {
    return failure(parser.parseArgument(arguments.emplace_back()) || parser.parseEqual() ||
                   op.Operand());
  };
  if (parser.parseCommaSeparatedList(Delimiter::Paren, parse_binding) ||
      (!arguments.empty() && op.Tail(TypeSyntax::kPairwise))) {
    return failure();
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i].type = op.state.operands[i].getType();
  }
  return failure(parser.parseOptionalAttrDictWithKeyword(op.state.attributes) ||
                 parser.parseKeyword("cond") ||
                 parser.parseRegion(*op.state.addRegion(), arguments) ||
                 parser.parseKeyword("do") || parser.parseRegion(*op.state.addRegion(), arguments));
}

// The printer numbers sibling regions alike, so one list of names serves for both.
void PrintWhile(OpPrinter& op) {
  WhileOp loop(op);
  op.out << "(";
  for (unsigned i = 0; i < op->getNumOperands(); ++i) {
    op.out << (i > 0 ? ", " : "") << loop.body().getArgument(i) << " = " << op.operand(i);
  }
  op.out << ")" << (op->getNumOperands() > 0 ? " : " : "") << op->getOperandTypes();
  op.out.printOptionalAttrDictWithKeyword(op->getAttrs());
  op.out.printNewline();
  op.out << "cond ";
  op.out.printRegion(loop.cond(), /*printEntryBlockArgs=*/false);
  op.out << " do ";
  op.out.printRegion(loop.body(), /*printEntryBlockArgs=*/false);
}

}  // namespace

const Syntax syntax::kReduce = {ParseReduce, PrintReduce, TypeSyntax::kInHead};
const Syntax syntax::kWhile = {ParseWhile, PrintWhile, TypeSyntax::kInHead};

}  // namespace weir::stablehlo
