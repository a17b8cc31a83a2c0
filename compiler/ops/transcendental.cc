// Roots, exponentials, trigonometry and special functions, and the gradients of some.

#include "compiler/algorithms/bessel.h"
#include "compiler/algorithms/error_function.h"
#include "compiler/algorithms/gamma_function.h"
#include "compiler/algorithms/precision.h"
#include "compiler/algorithms/trigonometry.h"
#include "compiler/ops/elementwise.h"
#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

struct UnaryRow {
  std::string_view name;
  Array (*function)(Array);
};

constexpr UnaryRow kElementaryFunctions[] = {
    {"Sqrt", hlo::Sqrt},   {"Rsqrt", hlo::Rsqrt}, {"Exp", hlo::Exp},          {"Expm1", hlo::Expm1},
    {"Log", hlo::Log},     {"Log1p", hlo::Log1p}, {"Sin", hlo::Sin},          {"Cos", hlo::Cos},
    {"Tan", hlo::Tan},     {"Asin", hlo::Asin},   {"Acos", hlo::Acos},        {"Atan", hlo::Atan},
    {"Sinh", hlo::Sinh},   {"Cosh", hlo::Cosh},   {"Tanh", hlo::Tanh},        {"Asinh", hlo::Asinh},
    {"Acosh", hlo::Acosh}, {"Atanh", hlo::Atanh}, {"Sigmoid", hlo::Logistic},
};

Array BesselI0(Array x) { return BesselI0e(x) * Exp(Abs(x)); }
Array BesselI1(Array x) { return BesselI1e(x) * Exp(Abs(x)); }
Array BesselK0(Array x) { return BesselK0e(x) * Exp(-x); }
Array BesselK1(Array x) { return BesselK1e(x) * Exp(-x); }

constexpr UnaryRow kSpecialFunctions[] = {
    {"Erf", hlo::Erf},
    {"Erfc", hlo::Erfc},
    {"Erfinv", hlo::ErfInv},
    {"Ndtri", hlo::Ndtri},
    {"Lgamma", hlo::Lgamma},
    {"Digamma", hlo::Digamma},
    {"BesselI0", BesselI0},
    {"BesselI1", BesselI1},
    {"BesselK0", BesselK0},
    {"BesselK1", BesselK1},
    {"BesselI0e", hlo::BesselI0e},
    {"BesselI1e", hlo::BesselI1e},
    {"BesselK0e", hlo::BesselK0e},
    {"BesselK1e", hlo::BesselK1e},
};

// Each takes the function's result y, and the gradient dy with respect to that. TensorFlow
// conjugates a complex y in all but TanhGrad and SigmoidGrad.
struct GradientRow {
  std::string_view name;
  Array (*function)(Array y, Array dy);
};

Array ReciprocalGrad(Array y, Array dy) { return Select(dy == 0, 0, -dy * Conj(y * y)); }

constexpr GradientRow kGradients[] = {
    {"TanhGrad", [](Array y, Array dy) { return dy * (1 - y * y); }},
    {"SigmoidGrad", [](Array y, Array dy) { return dy * y * (1 - y); }},
    {"SqrtGrad", [](Array y, Array dy) { return Select(dy == 0, 0, dy * 0.5 / Conj(y)); }},
    {"RsqrtGrad",
     [](Array y, Array dy) { return Select(dy == 0, 0, dy * -0.5 * Conj(y * y * y)); }},
    {"ReciprocalGrad", ReciprocalGrad},
    {"InvGrad", ReciprocalGrad},
};

}  // namespace

void RegisterTranscendentalOps(OpTable& table) {
  for (const UnaryRow& row : kElementaryFunctions)
    AddUnary(table, row.name, "inexact", row.function);
  for (const UnaryRow& row : kSpecialFunctions) {
    AddUnary(table, row.name, "floating",
             [&row](Array x) { return InSinglePrecision(row.function, x); });
  }
  for (const GradientRow& row : kGradients) {
    const auto gradient = [&row](Array y, Array dy) {
      RequireSameShape(y, dy);
      return InSinglePrecision(row.function, y, dy);
    };
    AddBinary(table, row.name, "inexact", gradient, {.in = "y: T, dy: T", .out = "z: T"});
  }

  AddBinary(table, "Xlogy", "inexact",
            [](Array x, Array y) { return Select(x == 0, x, x * Log(y)); });
  AddBinary(table, "Xlog1py", "inexact",
            [](Array x, Array y) { return Select(x == 0, x, x * Log1p(y)); });
  AddBinary(table, "Atan2", "floating", hlo::Atan2, {.in = "y: T, x: T", .out = "z: T"});
  AddBinary(table, "Zeta", "floating", hlo::Zeta, {.in = "x: T, q: T", .out = "z: T"});

  constexpr Arguments kParameterAndPoint = {.in = "a: T, x: T", .out = "z: T"};
  AddBinary(table, "Igamma", "floating", hlo::Igamma, kParameterAndPoint);
  AddBinary(table, "Igammac", "floating", hlo::Igammac, kParameterAndPoint);
  AddBinary(table, "Polygamma", "floating", hlo::Polygamma, kParameterAndPoint);

  table.Add("Betainc")
      .In("a: T, b: T, x: T")
      .Out("z: T")
      .Attr("T: floating")
      .Shape(BroadcastOfInputs)
      .Lower([](Lowering& op) { return Betainc(op.Input(0), op.Input(1), op.Input(2)); });
}

}  // namespace weir::ops
