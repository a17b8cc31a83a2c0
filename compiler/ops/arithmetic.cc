// Sums, products, quotients, powers and rounding.

#include <optional>

#include "compiler/algorithms/float_bits.h"
#include "compiler/algorithms/precision.h"
#include "compiler/ops/elementwise.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

// An operand that broadcasts to nothing is never read, so it cannot be at fault.
void CheckOperand(Array ok, Array result, std::string_view message) {
  if (result.elements() > 0) Check(ok, message);
}

Array CheckedDivision(Array result, Array divisor) {
  if (IsInteger(divisor.dtype())) CheckOperand(divisor != 0, result, "integer division by zero");
  return result;
}

Array Quotient(Array x, Array y) { return CheckedDivision(x / y, y); }
Array Remainder(Array x, Array y) { return CheckedDivision(x % y, y); }

// Whether rounding towards zero went up, given the remainder that it left.
Array RoundedUp(Array remainder, Array divisor) {
  return (remainder != 0) & ((remainder < 0) != (divisor < 0));
}

Array FloorDiv(Array x, Array y) {
  if (IsFloat(x.dtype())) return Floor(x / y);
  const Array quotient = Quotient(x, y);
  return Select(RoundedUp(x % y, y), quotient - 1, quotient);
}

Array FloorMod(Array x, Array y) {
  const Array remainder = Remainder(x, y);
  return Select(RoundedUp(remainder, y), remainder + y, remainder);
}

Array TruncateDiv(Array x, Array y) {
  const Array quotient = Quotient(x, y);
  return IsFloat(x.dtype()) ? Select(quotient < 0, Ceil(quotient), Floor(quotient)) : quotient;
}

// Squares and cubes, as in variances and GELU, are far cheaper as products.
std::optional<Array> PowerAsProduct(Array x, Array exponent) {
  if (exponent.rank() != 0 || !IsFloat(x.dtype())) return std::nullopt;
  const std::optional<Tensor> known = TryEvaluate(Convert(exponent, DType::kFloat64));
  if (!known) return std::nullopt;
  const double power = known->scalar<double>();
  if (power == 2) return x * x;
  if (power == 3) return InSinglePrecision([](Array y) { return y * y * y; }, x);
  return std::nullopt;
}

Array Power(Array x, Array y) {
  if (const std::optional<Array> product = PowerAsProduct(x, y)) return *product;
  const Array power = Pow(x, y);
  if (IsInteger(y.dtype())) {
    CheckOperand(y >= 0, power, "integers cannot be raised to negative powers");
  }
  return power;
}

Array SquaredDifference(Array x, Array y) {
  const Array difference = x - y;
  return Conj(difference) * difference;
}

Array Reciprocal(Array x) { return Quotient(ScalarLike(x, 1), x); }

// Unlike stablehlo's, it gives +0 for -0.
Array Signum(Array x) { return IsFloat(x.dtype()) ? Select(x == 0, 0, Sign(x)) : Sign(x); }

Array Round(Array x) { return IsFloat(x.dtype()) ? RoundHalfEven(x) : x; }

Results LowerAddN(Lowering& op) {
  const Arrays terms = op.InputList(0);
  Array sum = Widen(terms.front());
  for (size_t i = 1; i < terms.size(); ++i) {
    RequireSameShape(terms.front(), terms[i]);
    sum = sum + Widen(terms[i]);
  }
  return Convert(sum, op.OutputDType());
}

// A bound that is NaN does not bind, and the lower one wins over the upper.
Results LowerClipByValue(Lowering& op) {
  const Array x = op.Input(0);
  const Array low = op.Input(1);
  const Array high = op.Input(2);
  for (const Array bound : {low, high}) {
    Require(bound.rank() == 0 || bound.shape() == x.shape(),
            "a bound must be a scalar or shaped like ", x, ", but is ", bound);
  }
  const auto clip = [&](Array (*part)(Array)) {
    const Array capped = Select(part(high) < part(x), part(high), part(x));
    return Select(capped < part(low), part(low), capped);
  };
  return IsComplex(x.dtype()) ? Complex(clip(hlo::Real), clip(hlo::Imag)) : clip(hlo::Real);
}

void RegisterUnary(OpTable& table) {
  AddUnary(table, "Abs", "{floating, signed}", hlo::Abs);
  AddUnary(table, "Neg", "{inexact, signed}", hlo::Neg);
  AddUnary(table, "Sign", "{inexact, signed}", Signum);
  AddUnary(table, "Square", "{inexact, integer}", [](Array x) { return x * x; });
  AddUnary(table, "Reciprocal", "{inexact, signed}", Reciprocal);
  AddUnary(table, "Inv", "{inexact, signed}", Reciprocal);
  AddUnary(table, "Floor", "floating", hlo::Floor);
  AddUnary(table, "Ceil", "floating", hlo::Ceil);
  AddUnary(table, "Rint", "floating", hlo::RoundHalfEven);
  AddUnary(table, "Round", "{floating, signed}", Round);
}

void RegisterBinary(OpTable& table) {
  constexpr std::string_view kNumbers = "{inexact, integer}";
  constexpr std::string_view kReals = "{floating, integer}";
  AddBinary(table, "Add", "{inexact, integer, string}", hlo::Add);
  AddBinary(table, "AddV2", kNumbers, hlo::Add);
  AddBinary(table, "Sub", kNumbers, hlo::Sub);
  AddBinary(table, "Mul", kNumbers, hlo::Mul);
  AddBinary(table, "Div", kNumbers, Quotient);
  AddBinary(table, "RealDiv", kNumbers, Quotient);
  AddBinary(table, "FloorDiv", kReals, FloorDiv);
  AddBinary(table, "FloorMod", kReals, FloorMod);
  AddBinary(table, "TruncateDiv", kNumbers, TruncateDiv);
  AddBinary(table, "TruncateMod", kReals, Remainder);
  AddBinary(table, "Mod", kReals, Remainder);
  AddBinary(table, "Pow", "{inexact, signed}", Power);
  AddBinary(table, "Maximum", kReals, hlo::Maximum);
  AddBinary(table, "Minimum", kReals, hlo::Minimum);
  AddBinary(table, "SquaredDifference", "{inexact, index}", SquaredDifference);
  AddBinary(table, "NextAfter", "{float, double} = float", hlo::NextAfter,
            {.in = "x1: T, x2: T", .out = "output: T"});

  AddBinary(table, "DivNoNan", "inexact",
            [](Array x, Array y) { return Select(y == 0, 0, x / y); });
  AddBinary(table, "MulNoNan", "inexact",
            [](Array x, Array y) { return Select(y == 0, 0, x * y); });
  AddBinary(table, "Xdivy", "inexact", [](Array x, Array y) { return Select(x == 0, x, x / y); });
}

}  // namespace

void RegisterArithmeticOps(OpTable& table) {
  RegisterUnary(table);
  RegisterBinary(table);

  table.Add("AddN")
      .In("inputs: N * T")
      .Out("sum: T")
      .Attr("N: int >= 1, T: {numeric, variant}")
      .Shape(SameAsInput)
      .Lower(LowerAddN);
  table.Add("AccumulateNV2")
      .In("inputs: N * T")
      .Out("sum: T")
      .Attr("N: int >= 1, T: numeric, shape: shape")
      .Shape(SameAsInput)
      .Lower(LowerAddN);
  table.Add("ClipByValue")
      .In("t: T, clip_value_min: T, clip_value_max: T")
      .Out("output: T")
      .Attr("T: numeric")
      .Shape(SameAsInput)
      .Lower(LowerClipByValue);
}

}  // namespace weir::ops
