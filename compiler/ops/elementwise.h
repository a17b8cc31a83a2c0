// The signatures that ops working element by element share.

#ifndef WEIR_COMPILER_OPS_ELEMENTWISE_H_
#define WEIR_COMPILER_OPS_ELEMENTWISE_H_

#include <functional>
#include <string_view>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"

namespace weir::ops {

using UnaryFn = std::function<Array(Array)>;
using BinaryFn = std::function<Array(Array, Array)>;

// What the arguments are declared as, where an op differs from the usual.
struct Arguments {
  std::string_view in;
  std::string_view out;
};
inline constexpr Arguments kUnaryArguments = {.in = "x: T", .out = "y: T"};
inline constexpr Arguments kBinaryArguments = {.in = "x: T, y: T", .out = "z: T"};

// These define an op whose attribute T is one of `dtypes`, such as "inexact" or "{float, double}";
// an op with no `dtypes` has no such attribute. The operands of a binary op broadcast.
OpDef& AddUnary(OpTable& table, std::string_view name, std::string_view dtypes, UnaryFn function,
                Arguments arguments = kUnaryArguments);
OpDef& AddBinary(OpTable& table, std::string_view name, std::string_view dtypes, BinaryFn function,
                 Arguments arguments = kBinaryArguments);

// Throws Failure unless the two have one shape.
void RequireSameShape(Array a, Array b);

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_ELEMENTWISE_H_
