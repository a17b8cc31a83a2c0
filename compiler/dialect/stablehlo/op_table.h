// What the dialects know about each op: its operands, attributes, regions, syntax and typing rule.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_OP_TABLE_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_OP_TABLE_H_

#include <cstdint>
#include <initializer_list>
#include <span>

#include "compiler/dialect/stablehlo/op_kind.h"
#include "llvm/ADT/StringRef.h"
#include "mlir/IR/Attributes.h"
#include "mlir/IR/OpImplementation.h"

namespace weir::stablehlo {

class OpParser;
class OpPrinter;
class Typing;

// The values that an attribute may have, and how one is written after its keyword.
struct AttributeType {
  const char* description;
  bool (*accepts)(mlir::Attribute);
  mlir::Attribute (*parse)(mlir::AsmParser&) = nullptr;
  void (*print)(mlir::AsmPrinter&, mlir::Attribute) = nullptr;
};

struct AttributeSpec {
  llvm::StringLiteral name;
  const AttributeType* type;
  bool required;
  // If not empty, the pretty form has `keyword = value` after the operands.
  llvm::StringLiteral keyword;
};

// How the pretty form gives an op's types. The first five fall back on a function type.
enum class TypeSyntax : std::uint8_t {
  kSame,      // T, for every operand and result
  kSelect,    // predicate, T
  kComplex,   // the complex result
  kTuple,     // the tuple result
  kFunction,  // (operands) -> results
  kArrow,     // operands -> results
  kPairwise,  // operands, which are the results too
  kOperands,  // operands
  kCompared,  // T, for every operand; there are no results
  kResult,    // the result
  kInHead,    // The head reads and writes the whole op.
};

// The pretty form of an op: `head attr-dict : types`.
struct Syntax {
  mlir::ParseResult (*parse_head)(OpParser&);
  void (*print_head)(OpPrinter&);
  TypeSyntax types;
};

// The classes of operands that an op takes, as a bit mask.
enum OperandClass : std::uint8_t {
  kBool = 1,
  kSigned = 2,
  kUnsigned = 4,
  kFloat = 8,  // Quantized types count as floats.
  kComplex = 16,
  kNonTensor = 32,  // Tuples, tokens and futures.

  kInteger = kSigned | kUnsigned,
  kBits = kBool | kInteger,
  kInexact = kFloat | kComplex,
  kNumber = kInteger | kInexact,
  kAnyTensor = kBool | kNumber,
  kAnyValue = kAnyTensor | kNonTensor,
};

// A count of operands or regions that the typing rule checks itself.
inline constexpr int kVariadic = -1;

// Its alignment lets a row's address serve as the op's mlir::TypeID.
struct alignas(8) OpSpec {
  OpKind kind;
  llvm::StringLiteral name;
  int operand_count;
  int operand_classes;
  void (*rule)(Typing&);
  const Syntax* syntax;  // Null for an op that has only the generic form.
  std::initializer_list<AttributeSpec> attributes = {};
  int region_count = 0;
};

// All ops, in the order of OpKind.
std::span<const OpSpec> OpTable();

inline const OpSpec& SpecOf(OpKind kind) { return OpTable()[static_cast<int>(kind)]; }

}  // namespace weir::stablehlo

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_OP_TABLE_H_
