#include "compiler/dialect/stablehlo/syntax.h"

#include "compiler/dialect/stablehlo/op_table.h"
#include "llvm/ADT/STLExtras.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpImplementation.h"

namespace weir::stablehlo {
namespace {

using mlir::failure;
using mlir::ParseResult;
using mlir::success;
using mlir::Type;
using TypeList = llvm::SmallVector<Type>;

bool HasKeywords(const OpSpec& spec) {
  return llvm::any_of(spec.attributes, [](const AttributeSpec& attribute) {
    return attribute.required && !attribute.keyword.empty();
  });
}

// The operand types that a short form stands for, given its types. Its last type is the result's.
TypeList ImpliedOperandTypes(TypeSyntax syntax, llvm::ArrayRef<Type> types, size_t count) {
  if (types.size() != (syntax == TypeSyntax::kSelect ? 2 : 1)) {
    return {};
  }
  switch (syntax) {
    case TypeSyntax::kSame:
    case TypeSyntax::kCompared:
      return TypeList(count, types[0]);
    case TypeSyntax::kSelect:
      return {types[0], types[1], types[1]};
    case TypeSyntax::kTuple: {
      auto tuple = llvm::dyn_cast<mlir::TupleType>(types[0]);
      return tuple ? TypeList(tuple.getTypes()) : TypeList();
    }
    case TypeSyntax::kComplex: {
      auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(types[0]);
      auto complex = tensor ? llvm::dyn_cast<mlir::ComplexType>(tensor.getElementType()) : nullptr;
      return complex ? TypeList(2, tensor.clone(complex.getElementType())) : TypeList();
    }
    default:
      return {};
  }
}

ParseResult ParseHead(OpParser& op) { return op.OperandsAndKeywords(); }

void PrintHead(OpPrinter& op) {
  if (op->getNumOperands() == 0) {
    op.Keywords(" ");
    return;
  }
  op.out << " " << op->getOperands();
  op.Keywords();
}

}  // namespace

ParseResult OpParser::OperandsAndKeywords() {
  bool first = true;
  do {
    mlir::OpAsmParser::UnresolvedOperand operand;
    const mlir::OptionalParseResult found = parser.parseOptionalOperand(operand);
    if (!found.has_value()) {
      return first && !HasKeywords(spec) ? success() : failure(Keyword() || OptionalKeywords());
    }
    if (mlir::failed(*found)) {
      return failure();
    }
    operands.push_back(operand);
    first = false;
  } while (mlir::succeeded(parser.parseOptionalComma()));
  return success();
}

ParseResult OpParser::OptionalKeywords() {
  while (mlir::succeeded(parser.parseOptionalComma())) {
    if (Keyword()) {
      return failure();
    }
  }
  return success();
}

ParseResult OpParser::Keyword() {
  const llvm::SMLoc location = parser.getCurrentLocation();
  llvm::StringRef keyword;
  if (parser.parseKeyword(&keyword) || parser.parseEqual()) {
    return failure();
  }
  for (const AttributeSpec& attribute : spec.attributes) {
    if (attribute.keyword == keyword) {
      return Value(attribute.name, *attribute.type);
    }
  }
  return parser.emitError(location) << "unknown keyword '" << keyword << "'";
}

ParseResult OpParser::Value(llvm::StringRef name, const AttributeType& type) {
  const mlir::Attribute value = type.parse(parser);
  if (value) {
    state.addAttribute(name, value);
  }
  return success(value != nullptr);
}

ParseResult OpParser::Tail(TypeSyntax syntax) {
  if (parser.parseOptionalAttrDict(state.attributes) || parser.parseColon()) {
    return failure();
  }
  const llvm::SMLoc location = parser.getCurrentLocation();
  TypeList operand_types;
  return failure(Types(syntax, operand_types) ||
                 parser.resolveOperands(operands, operand_types, location, state.operands));
}

ParseResult OpParser::Types(TypeSyntax syntax, llvm::SmallVectorImpl<Type>& operand_types) {
  const llvm::SMLoc location = parser.getCurrentLocation();
  TypeList types;
  if (parser.parseTypeList(types)) {
    return failure();
  }
  if (auto function = llvm::dyn_cast<mlir::FunctionType>(types[0]); function && types.size() == 1) {
    llvm::append_range(operand_types, function.getInputs());
    state.addTypes(function.getResults());
    return success();
  }
  switch (syntax) {
    case TypeSyntax::kFunction:
      return parser.emitError(location, "expected a function type");
    case TypeSyntax::kArrow:
      operand_types = types;
      return parser.parseArrowTypeList(state.types);
    case TypeSyntax::kPairwise:
      state.addTypes(types);
      [[fallthrough]];
    case TypeSyntax::kOperands:
      operand_types = types;
      return success();
    default:
      operand_types = ImpliedOperandTypes(syntax, types, operands.size());
      if (syntax != TypeSyntax::kCompared) {
        state.addTypes(types.back());
      }
      return success();
  }
}

void OpPrinter::Keywords(llvm::StringRef separator) {
  for (const AttributeSpec& attribute : spec.attributes) {
    if (!attribute.keyword.empty() && getOperation()->hasAttr(attribute.name)) {
      out << separator << attribute.keyword << " = ";
      attribute.type->print(out, Take(attribute.name));
      separator = ", ";
    }
  }
}

void OpPrinter::Tail(TypeSyntax syntax) {
  mlir::Operation* op = getOperation();
  out.printOptionalAttrDict(op->getAttrDictionary().getValue(), printed);
  out << " : ";
  const TypeList operand_types(op->getOperandTypes());
  if (syntax == TypeSyntax::kArrow) {
    llvm::interleaveComma(operand_types, out);
    out.printArrowTypeList(op->getResultTypes());
    return;
  }

  TypeList types(op->getResultTypes());
  if (syntax == TypeSyntax::kOperands) {
    types = operand_types;
  } else if (syntax == TypeSyntax::kCompared || syntax == TypeSyntax::kSelect) {
    types.insert(types.begin(), operand_types.front());
  }
  const bool listed = syntax == TypeSyntax::kOperands || syntax == TypeSyntax::kPairwise;
  const TypeList implied =
      listed ? types : ImpliedOperandTypes(syntax, types, operand_types.size());
  if (syntax != TypeSyntax::kFunction && implied == operand_types) {
    llvm::interleaveComma(types, out);
  } else {
    out.printFunctionalType(op);
  }
}

ParseResult ParseOp(const OpSpec& spec, mlir::OpAsmParser& parser, mlir::OperationState& state) {
  if (spec.syntax == nullptr) {
    return parser.emitError(parser.getNameLoc(), "has only the generic form");
  }
  OpParser op(spec, parser, state);
  if (spec.syntax->parse_head(op) ||
      (spec.syntax->types != TypeSyntax::kInHead && op.Tail(spec.syntax->types))) {
    return failure();
  }
  if (auto repeated = state.attributes.findDuplicate()) {
    return parser.emitError(parser.getNameLoc()) << "has " << repeated->getName() << " twice";
  }
  return success();
}

void PrintOp(const OpSpec& spec, mlir::OpAsmPrinter& printer, mlir::Operation* op) {
  OpPrinter pieces(spec, printer, op);
  spec.syntax->print_head(pieces);
  if (spec.syntax->types != TypeSyntax::kInHead) {
    pieces.Tail(spec.syntax->types);
  }
}

const Syntax syntax::kSame = {ParseHead, PrintHead, TypeSyntax::kSame};
const Syntax syntax::kFunction = {ParseHead, PrintHead, TypeSyntax::kFunction};
const Syntax syntax::kResult = {ParseHead, PrintHead, TypeSyntax::kResult};
const Syntax syntax::kSelect = {ParseHead, PrintHead, TypeSyntax::kSelect};
const Syntax syntax::kComplex = {ParseHead, PrintHead, TypeSyntax::kComplex};
const Syntax syntax::kTuple = {ParseHead, PrintHead, TypeSyntax::kTuple};
const Syntax syntax::kArrow = {ParseHead, PrintHead, TypeSyntax::kArrow};
const Syntax syntax::kCompared = {ParseHead, PrintHead, TypeSyntax::kCompared};
const Syntax syntax::kOperands = {ParseHead, PrintHead, TypeSyntax::kOperands};

}  // namespace weir::stablehlo
