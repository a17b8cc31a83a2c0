#include "compiler/algorithms/trigonometry.h"

#include <numbers>

#include "compiler/algorithms/precision.h"
#include "compiler/builder/hlo.h"

namespace weir::hlo {
namespace {

// From here on x² + 1 rounds to x² in every dtype, and the square may overflow.
constexpr double kHuge = 1e9;

// From here on exp(-x) vanishes beside exp(x) in every dtype.
constexpr double kOneSided = 20;

// sqrt(1 - x²), without cancellation near ±1.
Array OtherLeg(Array x) { return Sqrt((1 - x) * (1 + x)); }

// exp(x) / 2, which stays finite a little longer than exp(x).
Array HalfExp(Array x) {
  const Array root = Exp(x * 0.5);
  return root * 0.5 * root;
}

Array RealAsin(Array x) { return Atan2(x, OtherLeg(x)); }
Array RealAcos(Array x) { return Atan2(OtherLeg(x), x); }

Array RealSinh(Array x) {
  const Array a = Abs(x);
  const Array t = Expm1(a);
  return Sign(x) * Select(a < kOneSided, (t + t / (t + 1)) * 0.5, HalfExp(a));
}

Array RealCosh(Array x) {
  const Array half = HalfExp(Abs(x));
  return half + 0.25 / half;
}

Array RealAsinh(Array x) {
  const Array a = Abs(x);
  const Array moderate = Log1p(a + a * a / (1 + Sqrt(1 + a * a)));
  return Sign(x) * Select(a < kHuge, moderate, Log(a) + std::numbers::ln2);
}

Array RealAcosh(Array x) {
  const Array moderate = Log1p(x - 1 + Sqrt((x - 1) * (x + 1)));
  return Select(x < 1, kNan, Select(x < kHuge, moderate, Log(x) + std::numbers::ln2));
}

// These move the parts of a complex number one by one: arithmetic would lose the sign of a zero,
// which picks the side of a branch cut.
Array Shifted(Array z, double offset) { return Complex(Real(z) + offset, Imag(z)); }
Array TimesI(Array z) { return Complex(-Imag(z), Real(z)); }
Array OverI(Array z) { return Complex(Imag(z), -Real(z)); }

// The complex inverses are Kahan's, which are built on sqrt(1 - z) and sqrt(1 + z).
Array ComplexAsin(Array z) {
  const Array below = Sqrt(Shifted(-z, 1));
  const Array above = Sqrt(Shifted(z, 1));
  return Complex(Atan2(Real(z), Real(below * above)), RealAsinh(Imag(Conj(below) * above)));
}

Array ComplexAcos(Array z) {
  const Array below = Sqrt(Shifted(-z, 1));
  const Array above = Sqrt(Shifted(z, 1));
  return Complex(2 * Atan2(Real(below), Real(above)), RealAsinh(Imag(Conj(above) * below)));
}

Array ComplexAcosh(Array z) {
  const Array below = Sqrt(Shifted(z, -1));
  const Array above = Sqrt(Shifted(z, 1));
  return Complex(RealAsinh(Real(Conj(below) * above)), 2 * Atan2(Imag(below), Real(above)));
}

}  // namespace

Array Asin(Array x) {
  return IsComplex(x.dtype()) ? ComplexAsin(x) : InSinglePrecision(RealAsin, x);
}

Array Acos(Array x) {
  return IsComplex(x.dtype()) ? ComplexAcos(x) : InSinglePrecision(RealAcos, x);
}

Array Atan(Array x) { return IsComplex(x.dtype()) ? OverI(Atanh(TimesI(x))) : Atan2(x, 1); }

Array Sinh(Array x) {
  if (!IsComplex(x.dtype())) return InSinglePrecision(RealSinh, x);
  return Complex(RealSinh(Real(x)) * Cos(Imag(x)), RealCosh(Real(x)) * Sin(Imag(x)));
}

Array Cosh(Array x) {
  if (!IsComplex(x.dtype())) return InSinglePrecision(RealCosh, x);
  return Complex(RealCosh(Real(x)) * Cos(Imag(x)), RealSinh(Real(x)) * Sin(Imag(x)));
}

Array Asinh(Array x) {
  return IsComplex(x.dtype()) ? TimesI(ComplexAsin(OverI(x))) : InSinglePrecision(RealAsinh, x);
}

Array Acosh(Array x) {
  return IsComplex(x.dtype()) ? ComplexAcosh(x) : InSinglePrecision(RealAcosh, x);
}

Array Atanh(Array x) {
  return InSinglePrecision([](Array y) { return (Log1p(y) - Log1p(-y)) * 0.5; }, x);
}

}  // namespace weir::hlo
