// Arithmetic, transcendental functions, selections and conversions.

#include <numbers>
#include <utility>

#include "compiler/gradients/rule.h"

namespace weir::gradients {
namespace {

using V = const Value&;

constexpr double kTwoOverRootPi = 2 * std::numbers::inv_sqrtpi;

Value Rsqrt(V x) { return Op("Rsqrt", {x}); }
Value IsZero(V x) { return Op("Equal", {x, ScalarLike(x, 0)}); }
Value OneIfZero(V x) { return Op("SelectV2", {IsZero(x), ScalarLike(x, 1), x}); }

// The derivative of y = f(x).
struct UnaryRow {
  const char* ops;
  Value (*derivative)(V x, V y);
};

constexpr UnaryRow kUnaryRows[] = {
    {"Acos", [](V x, V y) { return -Rsqrt(1 - Square(x)); }},
    {"Acosh", [](V x, V y) { return 1 / Op("Sinh", {y}); }},
    {"Asin", [](V x, V y) { return Rsqrt(1 - Square(x)); }},
    {"Asinh", [](V x, V y) { return 1 / Op("Cosh", {y}); }},
    {"Atan", [](V x, V y) { return 1 / (Square(x) + 1); }},
    {"Atanh", [](V x, V y) { return 1 / (1 - Square(x)); }},
    {"BesselI0", [](V x, V y) { return Op("BesselI1", {x}); }},
    {"BesselI0e", [](V x, V y) { return Op("BesselI1e", {x}) - Op("Sign", {x}) * y; }},
    {"BesselK0", [](V x, V y) { return -Op("BesselK1", {x}); }},
    {"BesselK0e", [](V x, V y) { return y - Op("BesselK1e", {x}); }},
    {"BesselK1", [](V x, V y) { return -Op("BesselK0", {x}) - y / x; }},
    {"BesselK1e", [](V x, V y) { return y - y / x - Op("BesselK0e", {x}); }},
    {"Cos", [](V x, V y) { return -Op("Sin", {x}); }},
    {"Cosh", [](V x, V y) { return Op("Sinh", {x}); }},
    {"Digamma", [](V x, V y) { return Op("Polygamma", {ScalarLike(x, 1), x}); }},
    {"Erf", [](V x, V y) { return Exp(-Square(x)) * kTwoOverRootPi; }},
    {"Erfc", [](V x, V y) { return Exp(-Square(x)) * -kTwoOverRootPi; }},
    {"Erfinv", [](V x, V y) { return Exp(Square(y)) * (1 / kTwoOverRootPi); }},
    {"Exp", [](V x, V y) { return y; }},
    {"Expm1", [](V x, V y) { return Exp(x); }},
    {"Inv Reciprocal", [](V x, V y) { return -Square(y); }},
    {"Lgamma", [](V x, V y) { return Op("Digamma", {x}); }},
    {"Log", [](V x, V y) { return 1 / x; }},
    {"Log1p", [](V x, V y) { return 1 / (x + 1); }},
    {"Ndtri",
     [](V x, V y) {
       return Exp(Square(y) * 0.5) * (std::numbers::sqrt2 / std::numbers::inv_sqrtpi);
     }},
    {"Rsqrt", [](V x, V y) { return Square(y) * y * -0.5; }},
    {"Sigmoid", [](V x, V y) { return y * (1 - y); }},
    {"Sin", [](V x, V y) { return Op("Cos", {x}); }},
    {"Sinh", [](V x, V y) { return Op("Cosh", {x}); }},
    {"Softplus", [](V x, V y) { return Op("Sigmoid", {x}); }},
    {"Softsign", [](V x, V y) { return 1 / Square(Op("Abs", {x}) + 1); }},
    {"Sqrt", [](V x, V y) { return 0.5 / y; }},
    {"Square", [](V x, V y) { return x * 2; }},
    {"Tan", [](V x, V y) { return Square(y) + 1; }},
    {"Tanh", [](V x, V y) { return 1 - Square(y); }},
};

// The gradients of x and y in z = f(x, y), before they are summed to their operands' shapes. The
// rows get the conjugates of x, y and z.
struct BinaryRow {
  const char* ops;
  Values (*gradients)(V x, V y, V z, V dz);
};

Values Route(V to_first, V dz) {
  return {Masked(to_first, dz), Masked(Op("LogicalNot", {to_first}), dz)};
}

Values PowerGradients(V x, V y, V z, V dz) {
  // Where the logarithm is not real, the exponent gets nothing.
  const Value base = IsComplex(x.dtype()) ? x : Op("Maximum", {x, ScalarLike(x, 0)});
  const Value by_base = dz * y * Op("Pow", {x, y - 1});
  return {by_base, IsInteger(x.dtype()) ? Value() : dz * z * Log(OneIfZero(base))};
}

// The limit at zero is 1/2.
Value BesselI1Derivative(V x, V y, V other_terms) {
  return Op("SelectV2", {IsZero(x), ScalarLike(x, 0.5), other_terms - y / OneIfZero(x)});
}

constexpr BinaryRow kBinaryRows[] = {
    {"Add AddV2", [](V x, V y, V z, V dz) { return Values{dz, dz}; }},
    {"Sub", [](V x, V y, V z, V dz) { return Values{dz, -dz}; }},
    {"Mul", [](V x, V y, V z, V dz) { return Values{dz * y, dz * x}; }},
    {"MulNoNan",
     [](V x, V y, V z, V dz) { return Values{Op("MulNoNan", {dz, y}), Op("MulNoNan", {x, dz})}; }},
    {"Div RealDiv", [](V x, V y, V z, V dz) { return Values{dz / y, -dz * (z / y)}; }},
    {"DivNoNan",
     [](V x, V y, V z, V dz) {
       return Values{Op("DivNoNan", {dz, y}), -dz * Op("DivNoNan", {z, y})};
     }},
    {"Xdivy",
     [](V x, V y, V z, V dz) {
       return Values{Masked(Op("LogicalNot", {IsZero(x)}), dz / y),
                     -dz * Op("Xdivy", {x, Square(y)})};
     }},
    {"Xlogy",
     [](V x, V y, V z, V dz) {
       return Values{Masked(Op("LogicalNot", {IsZero(x)}), dz * Log(y)), dz * Op("Xdivy", {x, y})};
     }},
    {"Xlog1py",
     [](V x, V y, V z, V dz) {
       return Values{Masked(Op("LogicalNot", {IsZero(x)}), dz * Op("Log1p", {y})),
                     dz * Op("Xdivy", {x, y + 1})};
     }},
    {"FloorMod", [](V x, V y, V z, V dz) { return Values{dz, -dz * Op("FloorDiv", {x, y})}; }},
    {"Mod TruncateMod",
     [](V x, V y, V z, V dz) { return Values{dz, dz * Op("Round", {(z - x) / y})}; }},
    {"SquaredDifference",
     [](V x, V y, V z, V dz) {
       // For complex numbers this is the squared distance, which is real.
       const Value by_x = IsComplex(x.dtype()) ? (dz + Conj(dz)) * Conj(x - y) : dz * (x - y) * 2;
       return Values{by_x, -by_x};
     }},
    {"Pow", PowerGradients},
    {"Maximum", [](V x, V y, V z, V dz) { return Route(Op("GreaterEqual", {x, y}), dz); }},
    {"Minimum", [](V x, V y, V z, V dz) { return Route(Op("LessEqual", {x, y}), dz); }},
    {"Atan2",
     [](V y, V x, V z, V dz) {
       const Value scale = dz / (Square(x) + Square(y));
       return Values{x * scale, -y * scale};
     }},
    // As in TensorFlow, the order of these two is held constant.
    {"Polygamma", [](V n, V x, V z, V dz) { return Values{{}, dz * Op("Polygamma", {n + 1, x})}; }},
    {"Zeta", [](V s, V q, V z, V dz) { return Values{{}, -dz * s * Op("Zeta", {s + 1, q})}; }},

    // The ops in which TensorFlow spells first gradients, so that those can be differentiated too.
    {"TanhGrad",
     [](V y, V dy, V z, V dz) { return Values{dz * dy * y * -2, dz * (1 - Square(y))}; }},
    {"SigmoidGrad",
     [](V y, V dy, V z, V dz) { return Values{dz * dy * (1 - y * 2), dz * y * (1 - y)}; }},
    {"SqrtGrad", [](V y, V dy, V z, V dz) { return Values{-dz * z / y, dz * 0.5 / y}; }},
    {"RsqrtGrad",
     [](V y, V dy, V z, V dz) {
       return Values{dz * dy * Square(y) * -1.5, dz * Square(y) * y * -0.5};
     }},
    {"InvGrad ReciprocalGrad",
     [](V y, V dy, V z, V dz) { return Values{dz * dy * y * -2, -dz * Square(y)}; }},
};

void AddTables(RuleTable& table) {
  for (const auto [ops, derivative] : kUnaryRows) {
    Add(table, ops, [derivative](const Backward& op) {
      return Values{op.dy() * Conj(derivative(op.x(), op.y()))};
    });
  }
  for (const auto [ops, gradients] : kBinaryRows) {
    Add(table, ops, [gradients](const Backward& op) {
      Values both = gradients(Conj(op.x(0)), Conj(op.x(1)), Conj(op.y()), op.dy());
      for (const int index : {0, 1}) {
        if (both[index]) both[index] = Unbroadcast(both[index], op.x(index));
      }
      return both;
    });
  }
}

Value ComplexOf(V real, V imaginary, DType dtype) {
  return Op("Complex", {real, imaginary}, {{"Tout", dtype}});
}
Value PartOf(const char* part, V x) { return Op(part, {x}, {{"Tout", ComponentType(x.dtype())}}); }

void AddConversions(RuleTable& table) {
  Add(table, "Cast", [](const Backward& op) {
    const bool flows =
        IsFloat(ComponentType(op.x().dtype())) && IsFloat(ComponentType(op.y().dtype()));
    return flows ? Values{Cast(op.dy(), op.x().dtype())} : Values();
  });
  Add(table, "Conj", [](const Backward& op) { return Values{Conj(op.dy())}; });
  Add(table, "Real", [](const Backward& op) { return Values{Cast(op.dy(), op.x().dtype())}; });
  Add(table, "Imag", [](const Backward& op) {
    return Values{ComplexOf(ZerosLike(op.dy()), op.dy(), op.x().dtype())};
  });
  Add(table, "Complex", [](const Backward& op) {
    return Values{Unbroadcast(PartOf("Real", op.dy()), op.x(0)),
                  Unbroadcast(PartOf("Imag", op.dy()), op.x(1))};
  });
  Add(table, "ComplexAbs", [](const Backward& op) {
    return Values{op.x() * Cast(Op("DivNoNan", {op.dy(), op.y()}), op.x().dtype())};
  });
  Add(table, "Angle", [](const Backward& op) {
    return Values{ComplexOf(ZerosLike(op.dy()), op.dy(), op.x().dtype()) / Conj(op.x())};
  });
}

void AddSelections(RuleTable& table) {
  Add(table, "Select", [](const Backward& op) {
    const Value zeros = ZerosLike(op.dy());
    return Values{
        {}, Op("Select", {op.x(), op.dy(), zeros}), Op("Select", {op.x(), zeros, op.dy()})};
  });
  Add(table, "SelectV2", [](const Backward& op) {
    const Values routed = Route(op.x(), op.dy());
    return Values{{}, Unbroadcast(routed[0], op.x(1)), Unbroadcast(routed[1], op.x(2))};
  });
  Add(table, "ClipByValue", [](const Backward& op) {
    const Values low = Route(Op("Less", {op.x(), op.x(1)}), op.dy());
    const Values high = Route(Op("Greater", {op.x(), op.x(2)}), low[1]);
    return Values{high[1], Unbroadcast(low[0], op.x(1)), Unbroadcast(high[0], op.x(2))};
  });
}

}  // namespace

void AddElementwiseRules(RuleTable& table) {
  AddTables(table);
  AddConversions(table);
  AddSelections(table);

  Add(table, "Neg", [](const Backward& op) { return Values{-op.dy()}; });
  Add(table, "Abs", [](const Backward& op) { return Values{op.dy() * Op("Sign", {op.x()})}; });
  Add(table, "Sign", [](const Backward& op) {
    if (IsComplex(op.x().dtype())) Unsupported("it has no gradient for complex numbers");
    return Values{ZerosLike(op.x())};
  });
  Add(table, "AddN AccumulateNV2",
      [](const Backward& op) { return Values(op.xs().size(), op.dy()); });
  Add(table, "BesselI1", [](const Backward& op) {
    return Values{op.dy() * BesselI1Derivative(op.x(), op.y(), Op("BesselI0", {op.x()}))};
  });
  Add(table, "BesselI1e", [](const Backward& op) {
    const Value other_terms = Op("BesselI0e", {op.x()}) - op.y() * Op("Sign", {op.x()});
    return Values{op.dy() * BesselI1Derivative(op.x(), op.y(), other_terms)};
  });
  Add(table, "Ceil Floor FloorDiv Rint Round TruncateDiv",
      [](const Backward& /*op*/) { return Values(); });
}

}  // namespace weir::gradients
