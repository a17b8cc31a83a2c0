// Operations on the bits of integers.

#include <climits>

#include "compiler/ops/elementwise.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"

namespace weir::ops {
namespace {

// TensorFlow clamps a shift's distance to the width of the dtype, less one.
Array ShiftDistance(Array y) { return Clamp(0, y, SizeOf(y.dtype()) * CHAR_BIT - 1); }

}  // namespace

void RegisterBitwiseOps(OpTable& table) {
  AddUnary(table, "Invert", "integer", hlo::Not);
  AddBinary(table, "BitwiseAnd", "integer", hlo::And);
  AddBinary(table, "BitwiseOr", "integer", hlo::Or);
  AddBinary(table, "BitwiseXor", "integer", hlo::Xor);
  AddBinary(table, "LeftShift", "integer", [](Array x, Array y) { return x << ShiftDistance(y); });
  AddBinary(table, "RightShift", "integer", [](Array x, Array y) { return x >> ShiftDistance(y); });

  const auto count_ones = [](Array x) { return Convert(PopulationCount(x), DType::kUInt8); };
  AddUnary(table, "PopulationCount", "integer", count_ones, {.in = "x: T", .out = "y: uint8"});
}

}  // namespace weir::ops
