// The table of TensorFlow Lite's builtin ops. It drives the dialect's verifier, and the reader and
// the writer of files.

#ifndef WEIR_COMPILER_DIALECT_TFL_BUILTINS_H_
#define WEIR_COMPILER_DIALECT_TFL_BUILTINS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace weir::tfl {

// A builtin's value is its code in a file.
enum class Kind : int16_t {
  kOther = -100,  // an op of another dialect
#define WEIR_TFL_OP(kind, code, ...) kind = (code),
#include "compiler/dialect/tfl/builtins.inc"
#undef WEIR_TFL_OP
};

// How an option is stored in a file, and the attribute that holds it.
enum class OptionKind : uint8_t {
  kUnused,      // a slot that means nothing to the op
  kBool,        // BoolAttr
  kInt,         // IntegerAttr of i32
  kLong,        // IntegerAttr of i64
  kFloat,       // FloatAttr of f32
  kString,      // StringAttr
  kIntList,     // ArrayAttr of integers
  kFloatList,   // ArrayAttr of f32
  kEnum,        // a byte; StringAttr of one of `Option::names`
  kType,        // a byte; TypeAttr of an element type
  kResultType,  // a byte; no attribute, as it is the element type of the last result
  kSubgraph,    // an index; see `Subgraphs` in ops.h
};

struct Option {
  std::string_view name;
  OptionKind kind = OptionKind::kUnused;
  // Of an absent attribute, and of an absent field.
  int default_value = 0;
  std::span<const std::string_view> names;
};

// A member of the schema's union of options. A field's place in `fields` is its slot.
struct OptionTable {
  uint8_t code = 0;
  std::span<const Option> fields;
};

enum class Role : uint8_t {
  kData,     // an activation
  kWeights,  // usually a constant, and worth quantising
  kBias,     // added to a sum of products of data and weights
  kIndex,    // a shape, axis, index, mask or limit, which is never quantised
  kState,    // overwritten by the op
  kHandle,   // a variable or a table
};

inline constexpr int kAnyNumber = -1;

struct Builtin {
  Kind kind;
  std::string_view name;  // without "tfl."
  OptionTable options;
  std::string_view roles;
  int results;

  // Whether the op can have that many operands.
  bool Takes(size_t operands) const;
  // `operand` must be one that the op can have.
  Role RoleOf(size_t operand) const;
  bool IsOptional(size_t operand) const;
  // Null if there is none of that name.
  const Option* FindOption(std::string_view option) const;
  // Whether the op reads or changes anything but its operands and results.
  bool HasEffects() const;
};

std::span<const Builtin> AllBuiltins();
// By its code in a file. Null if the dialect lacks it.
const Builtin* FindBuiltin(int code);
const Builtin& BuiltinOf(Kind kind);

}  // namespace weir::tfl

#endif  // WEIR_COMPILER_DIALECT_TFL_BUILTINS_H_
