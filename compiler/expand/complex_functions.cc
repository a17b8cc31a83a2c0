#include "compiler/expand/complex_functions.h"

#include "compiler/algorithms/precision.h"
#include "compiler/algorithms/trigonometry.h"
#include "compiler/builder/hlo.h"
#include "compiler/expand/bit_patterns.h"

namespace weir::expand {
namespace {

using hlo::Array;
using stablehlo::ComparisonDirection;
using stablehlo::OpKind;

Pair operator+(Pair a, Pair b) { return {a.real + b.real, a.imag + b.imag}; }
Pair operator-(Pair a, Pair b) { return {a.real - b.real, a.imag - b.imag}; }
Pair operator-(Pair a) { return {-a.real, -a.imag}; }
Pair operator*(Pair a, Pair b) {
  return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

Pair TimesI(Pair z) { return {-z.imag, z.real}; }
Pair OverI(Pair z) { return {z.imag, -z.real}; }
Pair Constant(Pair like, int value) {
  return {hlo::FullLike(like.real, value), hlo::ZerosLike(like.real)};
}
Array IsZero(Pair z) { return (z.real == 0) & (z.imag == 0); }

Pair Select(Array condition, Pair a, Pair b) {
  return {hlo::Select(condition, a.real, b.real), hlo::Select(condition, a.imag, b.imag)};
}

Pair Convert(Pair z, DType dtype) {
  return {hlo::Convert(z.real, dtype), hlo::Convert(z.imag, dtype)};
}

Array WithSignOf(Array size, Array sign) { return hlo::Select(SignBit(sign), -size, size); }

// Smith's method, which does not overflow on the way.
Pair operator/(Pair a, Pair b) {
  const Array is_wide = hlo::Abs(b.real) >= hlo::Abs(b.imag);
  const Pair top = Select(is_wide, a, OverI(a));
  const Pair bottom = Select(is_wide, b, OverI(b));
  const Array ratio = bottom.imag / bottom.real;
  const Array scale = bottom.real + bottom.imag * ratio;
  return Select(b.imag == 0, {a.real / b.real, a.imag / b.real},
                {(top.real + top.imag * ratio) / scale, (top.imag - top.real * ratio) / scale});
}

Array Abs(Pair z) {
  const Array large = hlo::Maximum(hlo::Abs(z.real), hlo::Abs(z.imag));
  const Array ratio = hlo::Minimum(hlo::Abs(z.real), hlo::Abs(z.imag)) / large;
  const Array size = hlo::Select(large == 0, large, large * hlo::Sqrt(1 + ratio * ratio));
  return hlo::Select(hlo::IsInf(z.real) | hlo::IsInf(z.imag), hlo::kInfinity, size);
}

Array Angle(Pair z) { return hlo::Atan2(z.imag, z.real); }

// Keeps a real number real, even an infinite one.
Pair Polar(Array size, Array angle) {
  return {size * hlo::Cos(angle), hlo::Select(angle == 0, angle, size * hlo::Sin(angle))};
}

Pair Exp(Pair z) { return Polar(hlo::Exp(z.real), z.imag); }

Pair Expm1(Pair z) {
  const Array half_sine = hlo::Sin(z.imag / 2);
  return {hlo::Expm1(z.real) * hlo::Cos(z.imag) - 2 * half_sine * half_sine, Exp(z).imag};
}

// Near the unit circle, |z|^2 - 1 is taken without the cancellation.
Pair Log(Pair z) {
  const Array large = hlo::Maximum(hlo::Abs(z.real), hlo::Abs(z.imag));
  const Array small = hlo::Minimum(hlo::Abs(z.real), hlo::Abs(z.imag));
  const Array near_circle = hlo::Log1p((large - 1) * (large + 1) + small * small) / 2;
  return {hlo::Select((2 * large > 1) & (large < 2), near_circle, hlo::Log(Abs(z))), Angle(z)};
}

Pair Log1p(Pair z) {
  const Pair plain = Log({z.real + 1, z.imag});
  const Array near_zero = hlo::Log1p(z.real * (2 + z.real) + z.imag * z.imag) / 2;
  return {hlo::Select(2 * Abs(z) < 1, near_zero, plain.real), plain.imag};
}

Pair Sqrt(Pair z) {
  const Array large = hlo::Sqrt(hlo::Abs(z.real) / 2 + Abs(z) / 2);
  const Array small = hlo::Select((z.imag == 0) | hlo::IsInf(z.imag), hlo::Abs(z.imag),
                                  hlo::Abs(z.imag) / (2 * large));
  const Pair root = Select(z.real >= 0, {large, small}, {small, large});
  return {root.real, WithSignOf(root.imag, z.imag)};
}

Pair Power(Pair base, Pair exponent) {
  const Pair power = Exp(exponent * Log(base));
  return Select(IsZero(exponent), Constant(base, 1),
                Select(IsZero(base) & (exponent.real > 0), Constant(base, 0), power));
}

Pair Sin(Pair z) {
  return {hlo::Sin(z.real) * hlo::Cosh(z.imag), hlo::Cos(z.real) * hlo::Sinh(z.imag)};
}

Pair Cos(Pair z) {
  return {hlo::Cos(z.real) * hlo::Cosh(z.imag), -hlo::Sin(z.real) * hlo::Sinh(z.imag)};
}

// Kahan's formula, up to where the real part has saturated.
Pair Tanh(Pair z) {
  constexpr int kSaturation = 22;
  const Array tangent = hlo::Tan(z.imag);
  const Array secant_squared = 1 + tangent * tangent;
  const Array sinh = hlo::Sinh(z.real);
  const Array scale = 1 + secant_squared * sinh * sinh;
  const Pair far = {hlo::Sign(z.real),
                    4 * tangent / secant_squared * hlo::Exp(-2 * hlo::Abs(z.real))};
  return Select(hlo::Abs(z.real) > kSaturation, far,
                {secant_squared * hlo::Cosh(z.real) * sinh / scale, tangent / scale});
}

Pair Transcendental(OpKind kind, Pair a, Pair b) {
  switch (kind) {
    case OpKind::kAbs:
      return {Abs(a), a.imag};
    case OpKind::kAtan2:
      return OverI(Log((b + TimesI(a)) / Sqrt(a * a + b * b)));
    case OpKind::kCbrt:
      return Polar(hlo::Cbrt(Abs(a)), Angle(a) / 3);
    case OpKind::kCosine:
      return Cos(a);
    case OpKind::kDivide:
      return a / b;
    case OpKind::kExponential:
      return Exp(a);
    case OpKind::kExponentialMinusOne:
      return Expm1(a);
    case OpKind::kLog:
      return Log(a);
    case OpKind::kLogPlusOne:
      return Log1p(a);
    case OpKind::kLogistic:
      return Constant(a, 1) / (Constant(a, 1) + Exp(-a));
    case OpKind::kPower:
      return Power(a, b);
    case OpKind::kRsqrt:
      return Constant(a, 1) / Sqrt(a);
    case OpKind::kSign:
      return Select(IsZero(a), a, {a.real / Abs(a), a.imag / Abs(a)});
    case OpKind::kSine:
      return Sin(a);
    case OpKind::kSqrt:
      return Sqrt(a);
    case OpKind::kTan:
      return OverI(Tanh(TimesI(a)));
    case OpKind::kTanh:
      return Tanh(a);
    default:
      Unsupported("it is not defined for complex numbers");
  }
}

}  // namespace

Pair ComplexFunction(OpKind kind, Pair a, Pair b) {
  switch (kind) {
    case OpKind::kAdd:
      return a + b;
    case OpKind::kSubtract:
      return a - b;
    case OpKind::kMultiply:
      return a * b;
    case OpKind::kNegate:
      return -a;
    case OpKind::kMaximum:
      return Select(CompareComplex(ComparisonDirection::GT, a, b), a, b);
    case OpKind::kMinimum:
      return Select(CompareComplex(ComparisonDirection::LT, a, b), a, b);
    default:
      // In double, complex64 loses no digits to cancellation and cannot overflow.
      return Convert(Transcendental(kind, Convert(a, DType::kFloat64), Convert(b, DType::kFloat64)),
                     a.real.dtype());
  }
}

Array CompareComplex(ComparisonDirection direction, Pair a, Pair b) {
  const Array tied = a.real == b.real;
  switch (direction) {
    case ComparisonDirection::EQ:
      return tied & (a.imag == b.imag);
    case ComparisonDirection::NE:
      return !(tied & (a.imag == b.imag));
    case ComparisonDirection::GE:
      return (a.real > b.real) | (tied & (a.imag >= b.imag));
    case ComparisonDirection::GT:
      return (a.real > b.real) | (tied & (a.imag > b.imag));
    case ComparisonDirection::LE:
      return CompareComplex(ComparisonDirection::GE, b, a);
    case ComparisonDirection::LT:
      break;
  }
  return CompareComplex(ComparisonDirection::GT, b, a);
}

}  // namespace weir::expand
