// Making and inspecting `tfl` ops.
//
//   tfl.pseudo_const    `value`
//   tfl.pseudo_qconst   `value` holds the stored integers; the result has the quantised type
//   tfl.no_value        of type `none`, for an operand that is left out
//   tfl.custom          `custom_code`, and the bytes of `custom_option`, as strings
//   tfl.while, tfl.if   two regions, each of which passes its arguments to one function
//   tfl.call_once       `session_init_function` names a function
//
// A tensor's name is its op's location.

#ifndef WEIR_COMPILER_DIALECT_TFL_OPS_H_
#define WEIR_COMPILER_DIALECT_TFL_OPS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/dialect/tfl/builtins.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "runtime/core/tensor.h"

namespace weir::tfl {

// A string on each function that callers can run: the key of its signature.
inline constexpr llvm::StringLiteral kSignatureAttribute = "tfl.signature";
// A string on each argument and result of such a function: its key in the signature.
inline constexpr llvm::StringLiteral kNameAttribute = "tfl.name";
// Marks a constant that is only the first value of a tensor, which ops overwrite from run to run.
inline constexpr llvm::StringLiteral kStateAttribute = "tfl.state";
inline constexpr llvm::StringLiteral kActivationOption = "fused_activation_function";

// Null, and kOther, if `op` is null or of another dialect.
const Builtin* BuiltinOf(mlir::Operation* op);
Kind KindOf(mlir::Operation* op);
// The op that defines `value` if it is of that kind, else null.
mlir::Operation* DefinedBy(mlir::Value value, Kind kind);
bool IsConstant(mlir::Operation* op);

// The dialect must be loaded.
mlir::Operation* Create(mlir::OpBuilder& builder, mlir::Location location, Kind kind,
                        mlir::TypeRange results, mlir::ValueRange operands,
                        llvm::ArrayRef<mlir::NamedAttribute> options = {});
// With a quantised `element` type, `value` holds the stored integers.
mlir::Value CreateConstant(mlir::OpBuilder& builder, mlir::Location location, const Tensor& value,
                           mlir::Type element = {});
mlir::Value CreateNoValue(mlir::OpBuilder& builder, mlir::Location location);
// A `tfl.while` of (cond, body), a `tfl.if` of (then, else), or a `tfl.call_once`. The functions
// need their types, but no bodies yet. The first operand of a `tfl.if` is its condition.
mlir::Operation* CreateControlFlow(mlir::OpBuilder& builder, mlir::Location location, Kind kind,
                                   mlir::TypeRange results, mlir::ValueRange operands,
                                   llvm::ArrayRef<mlir::func::FuncOp> subgraphs);

// The names of the functions that `op` runs, in that order. A name is null if its region is more
// than a call.
llvm::SmallVector<mlir::StringAttr, 2> Subgraphs(mlir::Operation* op);

// Null if the operand is left out.
mlir::Value OptionalOperand(mlir::Operation* op, size_t index);
// The elements of a constant, which are the stored integers if it is quantised.
std::optional<Tensor> ConstantValue(mlir::Value value);

// An option of a verified op, or its default. `IntOption` reads booleans too, and `StringOption`
// enumerations.
int64_t IntOption(mlir::Operation* op, llvm::StringRef name);
float FloatOption(mlir::Operation* op, llvm::StringRef name);
llvm::StringRef StringOption(mlir::Operation* op, llvm::StringRef name);
std::vector<int64_t> IntListOption(mlir::Operation* op, llvm::StringRef name);

}  // namespace weir::tfl

#endif  // WEIR_COMPILER_DIALECT_TFL_OPS_H_
