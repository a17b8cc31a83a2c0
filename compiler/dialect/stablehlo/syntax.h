// The pretty textual form of the ops.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_SYNTAX_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_SYNTAX_H_

#include "compiler/dialect/stablehlo/op_table.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "llvm/ADT/SmallVector.h"
#include "mlir/IR/OpImplementation.h"

namespace weir::stablehlo {

// What follows an op's name.
mlir::ParseResult ParseOp(const OpSpec& spec, mlir::OpAsmParser& parser,
                          mlir::OperationState& state);
void PrintOp(const OpSpec& spec, mlir::OpAsmPrinter& printer, mlir::Operation* op);

// The pieces that the heads of ops are read from.
class OpParser {
 public:
  OpParser(const OpSpec& spec, mlir::OpAsmParser& parser, mlir::OperationState& state)
      : spec(spec), parser(parser), state(state) {}

  mlir::ParseResult Operand() { return parser.parseOperand(operands.emplace_back()); }
  // `%a, %b, keyword = value, ...`, or any tail of that.
  mlir::ParseResult OperandsAndKeywords();
  // `, keyword = value, ...`, if a comma is next.
  mlir::ParseResult OptionalKeywords();
  // The bare value of the attribute `name`.
  mlir::ParseResult Value(llvm::StringRef name, const AttributeType& type);
  // `attr-dict : types`, which also resolves the operands.
  mlir::ParseResult Tail(TypeSyntax syntax);

  const OpSpec& spec;
  mlir::OpAsmParser& parser;
  mlir::OperationState& state;
  llvm::SmallVector<mlir::OpAsmParser::UnresolvedOperand> operands;

 private:
  mlir::ParseResult Keyword();
  mlir::ParseResult Types(TypeSyntax syntax, llvm::SmallVectorImpl<mlir::Type>& operand_types);
};

// The pieces that the heads of ops are written with.
class OpPrinter : public OpView {
 public:
  OpPrinter(const OpSpec& spec, mlir::OpAsmPrinter& out, mlir::Operation* op)
      : OpView(op), spec(spec), out(out) {}

  // The attribute `name`, which the attribute dictionary then leaves out.
  template <typename Attribute = mlir::Attribute>
  Attribute Take(llvm::StringRef name) {
    printed.push_back(name);
    return llvm::cast_or_null<Attribute>(getOperation()->getAttr(name));
  }

  // `, keyword = value` for each attribute that has one; a first separator of its own if given.
  void Keywords(llvm::StringRef separator = ", ");
  void Tail(TypeSyntax syntax);

  const OpSpec& spec;
  mlir::OpAsmPrinter& out;
  llvm::SmallVector<llvm::StringRef> printed;
};

namespace syntax {

// Operands and keywords, followed by the types as the name says.
extern const Syntax kSame, kFunction, kResult, kSelect, kComplex, kTuple, kArrow, kCompared,
    kOperands;

// special_syntax.cc
extern const Syntax kCompare, kComposite, kConstant, kConvolution, kCustomCall, kDotGeneral;
extern const Syntax kExpectConstant, kGetTupleElement, kOptimizationBarrier, kReturn;
extern const Syntax kReducePrecision, kSlice, kTopK;

// shardy_syntax.cc
extern const Syntax kMesh, kShardingConstraint;

// region_syntax.cc
extern const Syntax kReduce, kWhile;

}  // namespace syntax
}  // namespace weir::stablehlo

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_SYNTAX_H_
