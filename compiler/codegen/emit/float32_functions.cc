#include "compiler/codegen/emit/float32_functions.h"

#include <limits>
#include <numbers>

#include "compiler/codegen/emit/lanes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace weir::codegen::float32 {
namespace {

namespace arith = ::mlir::arith;
using std::numbers::ln2;
using std::numbers::log2e;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

constexpr int kMantissaBits = 23;
constexpr int kExponentBias = 127;
constexpr int kWideMantissaBits = 52;
constexpr int kWideExponentBias = 1023;

// Adding one of these rounds a small number to an integer, and leaves that
// integer in the low bits of the sum.
constexpr double kRounder = 0x1.8p23;
constexpr double kWideRounder = 0x1.8p52;

// Split constants, whose leading part times a small integer is exact.
constexpr double kLn2High = 0x1.62e4p-1;
constexpr double kLn2Low = ln2 - kLn2High;
constexpr double kHalfPiHigh = 0x1.921fb544p0;
constexpr double kHalfPiLow = 0x1.0b4611a626331p-34;

// Beyond these, exp(x) is 0 or infinite, and exp(x) - 1 is -1.
constexpr double kExpUnderflow = -88;
constexpr double kExpOverflow = 89;
constexpr double kExpNegligible = -20;

// Minimax fits, for the least relative error of the function they stand in.
// exp(r) on [0, ln 2]:
constexpr double kExp[] = {
    1, 1, 0.500002265, 0.166632101, 0.0418543704, 0.00786927342, 0.00191206473};
// exp(r) on [-ln 2 / 2, ln 2 / 2]:
constexpr double kCentredExp[] = {1,           0.999999702,  0.499991506,
                                  0.166676491, 0.0418978259, 0.00828957092};
// (exp(r) - 1 - r) / r^2 on the same interval:
constexpr double kExpm1Tail[] = {0.49999997, 0.166665465, 0.041667439, 0.00836625136,
                                 0.00138702779};
// (log(1 + f) - f) / f^2 for 1 + f in [sqrt 0.5, sqrt 2]:
constexpr double kLogTail[] = {-0.499999911, 0.333339483, -0.250017822, 0.199621513,
                               -0.165701091, 0.149169251, -0.143093601, 0.0873943046};
// sin(r) / r and cos(r) in powers of r^2, on [-pi / 4, pi / 4]:
constexpr double kSin[] = {1, -0.166666552, 0.00833218917, -0.000195182918};
constexpr double kCos[] = {1, -0.5, 0.0416666456, -0.00138873106, 2.44325565e-05};

// Taylor series for float64: atanh(s) / s in powers of s^2, and exp(r).
constexpr double kWideAtanh[] = {1, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13};
constexpr double kWideExp[] = {1,         1,         1.0 / 2,    1.0 / 6,    1.0 / 24,
                               1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320};

Lanes Widen(Lanes x) { return x.Cast<arith::ExtFOp>(x.builder().getF64Type()); }
Lanes Narrow(Lanes x) { return x.Cast<arith::TruncFOp>(x.builder().getF32Type()); }

// exp(x) = scale * exp(remainder), where scale is a power of two.
struct ExpParts {
  Lanes scale;
  Lanes remainder;
};

// `rounded` is `rounder` plus the integer n nearest x / ln 2, and the rounder's
// low bits hold the exponent's bias. n = -127 gives 0, and n = 128 infinity.
ExpParts SplitExp(Lanes x, Lanes rounded, double rounder) {
  const Lanes n = rounded - rounder;
  return {(rounded.Bits() << kMantissaBits).AsFloat(),
          MulAdd(n, -kLn2Low, MulAdd(n, -kLn2High, x))};
}

Lanes Expm1NearZero(Lanes r) { return MulAdd(r * r, Polynomial(r, kExpm1Tail), r); }

// x = mantissa * 2^exponent, with the mantissa in [sqrt 0.5, sqrt 2).
struct LogParts {
  Lanes mantissa;
  Lanes exponent;
};

// For finite positive `x`.
LogParts SplitLog(Lanes x) {
  constexpr int kSqrtHalfBits = 0x3f3504f3;
  const Lanes is_subnormal = x < std::numeric_limits<float>::min();
  const Lanes bits = Select(is_subnormal, x * (1 << kMantissaBits), x).Bits();
  const Lanes exponent = (bits - kSqrtHalfBits) >> kMantissaBits;
  const Lanes unscaled = Select(is_subnormal, exponent - kMantissaBits, exponent);
  return {(bits - (exponent << kMantissaBits)).AsFloat(),
          unscaled.Cast<arith::SIToFPOp>(x.element_type())};
}

// Replaces `logarithm` where `x` is not finite and positive.
Lanes WithLogLimits(Lanes x, Lanes logarithm) {
  const Lanes of_positive = Select(x < kInfinity, logarithm, x);
  return Select(x < 0, kNan, Select(x == 0, -kInfinity, of_positive));
}

// log(x) + correction, where the correction is too small to survive in `x`.
template <typename Correct>
Lanes CorrectedLog(Lanes x, Correct correct) {
  const auto [mantissa, exponent] = SplitLog(x);
  const Lanes f = mantissa - 1;
  const Lanes tail = MulAdd(f * f, Polynomial(f, kLogTail), correct(exponent * kLn2Low));
  return WithLogLimits(x, MulAdd(exponent, kLn2High, f + tail));
}

// |x|^y as exp(y log |x|). The product needs more bits than float32 has.
Lanes PowOfMagnitude(Lanes magnitude, Lanes y) {
  constexpr double kBeyondFloat32 = 120;
  constexpr double kBiasedRounder = kWideRounder + kWideExponentBias;

  const auto [mantissa, exponent] = SplitLog(magnitude);
  const Lanes s = (Widen(mantissa) - 1) / (Widen(mantissa) + 1);
  const Lanes of_mantissa = (s + s) * Polynomial(s * s, kWideAtanh);
  const Lanes logarithm =
      WithLogLimits(Widen(magnitude), MulAdd(Widen(exponent), ln2, of_mantissa));

  const Lanes z = Clamp(Widen(y) * logarithm, -kBeyondFloat32, kBeyondFloat32);
  const Lanes rounded = MulAdd(z, log2e, kBiasedRounder);
  const Lanes scale = (rounded.Bits() << kWideMantissaBits).AsFloat();
  return Narrow(scale * Polynomial(MulAdd(rounded - kBiasedRounder, -ln2, z), kWideExp));
}

// x = quadrant * pi / 2 + r, with the sine and cosine of r.
struct Angle {
  Lanes quadrant;
  Lanes sine;
  Lanes cosine;
};

Angle SplitAngle(Lanes x) {
  const Lanes rounded = MulAdd(Widen(x), 2 * std::numbers::inv_pi, kWideRounder);
  const Lanes n = rounded - kWideRounder;
  const Lanes r = Narrow(MulAdd(n, -kHalfPiLow, MulAdd(n, -kHalfPiHigh, Widen(x))));
  const Lanes square = r * r;
  return {rounded.Bits().Cast<arith::TruncIOp>(x.builder().getI32Type()),
          r * Polynomial(square, kSin), Polynomial(square, kCos)};
}

Lanes SineInQuadrant(const Angle& angle, Lanes quadrant) {
  const Lanes value = Select((quadrant & 1) == 0, angle.sine, angle.cosine);
  return Select((quadrant & 2) == 0, value, -value);
}

// Yields `result`, unless some lane of `x` is too large for SplitAngle.
template <typename LibmOp>
Lanes WithLibmForHugeAngles(Lanes x, Lanes result) {
  constexpr double kLargestAngle = 0x1p20;
  mlir::ImplicitLocOpBuilder& builder = x.builder();
  mlir::Value is_huge = (Abs(x) > kLargestAngle).value();
  if (mlir::isa<mlir::VectorType>(is_huge.getType())) {
    is_huge = mlir::vector::ReductionOp::create(builder, mlir::vector::CombiningKind::OR, is_huge);
  }

  auto branch = mlir::scf::IfOp::create(builder, x.value().getType(), is_huge, /*withElse=*/true);
  const mlir::OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(branch.thenBlock());
  mlir::scf::YieldOp::create(builder,
                             Select(Abs(x) > kLargestAngle, x.Apply<LibmOp>(), result).value());
  builder.setInsertionPointToStart(branch.elseBlock());
  mlir::scf::YieldOp::create(builder, result.value());
  return x.Wrap(branch.getResult(0));
}

}  // namespace

Lanes Exp(Lanes x) {
  // Rounding down, not to nearest, lets a single scale cover every normal result.
  constexpr double kNearlyHalf = 0x1.fffffep-2;
  constexpr double kBiasedRounder = kRounder + kExponentBias;
  const Lanes z = Clamp(x, kExpUnderflow, kExpOverflow);
  const Lanes rounded = MulAdd(z, log2e, -kNearlyHalf) + kBiasedRounder;
  const auto [scale, r] = SplitExp(z, rounded, kBiasedRounder);
  return scale * Polynomial(r, kExp);
}

Lanes Expm1(Lanes x) {
  // Half of the scale stays finite for all finite results.
  constexpr double kHalvingRounder = kRounder + kExponentBias - 1;
  constexpr double kLinear = 0x1p-25;
  const Lanes z = Clamp(x, kExpNegligible, kExpOverflow);
  const auto [half_scale, r] = SplitExp(z, MulAdd(z, log2e, kHalvingRounder), kHalvingRounder);
  const Lanes half = MulAdd(half_scale, Expm1NearZero(r), half_scale - 0.5);
  return Select(Abs(x) < kLinear, x, half + half);
}

Lanes Log(Lanes x) {
  return CorrectedLog(x, [](Lanes low) { return low; });
}

Lanes Log1p(Lanes x) {
  const Lanes sum = x + 1;
  const Lanes lost = x - (sum - 1);
  return Select(x == 0, x, CorrectedLog(sum, [&](Lanes low) { return low + lost / sum; }));
}

Lanes Logistic(Lanes x) {
  constexpr double kBiasedRounder = kRounder + kExponentBias;
  const Lanes z = -Clamp(x, -kExpOverflow, -kExpNegligible);
  const auto [scale, r] = SplitExp(z, MulAdd(z, log2e, kBiasedRounder), kBiasedRounder);
  return x.Constant(1) / MulAdd(scale, Polynomial(r, kCentredExp), x.Constant(1));
}

// tanh |x| = -e / (e + 2), where e = exp(-2 |x|) - 1. Unlike a rational fit, this
// never exceeds 1.
Lanes Tanh(Lanes x) {
  constexpr double kBiasedRounder = kRounder + kExponentBias;
  const Lanes z = AtLeast(Abs(x) * -2, x.Constant(kExpNegligible));
  const Lanes rounded = MulAdd(z, log2e, kBiasedRounder);
  const Lanes scale = (rounded.Bits() << kMantissaBits).AsFloat();

  // One part of ln 2 is enough: its error grows with n, but the scale shrinks faster.
  const Lanes r = MulAdd(rounded - kBiasedRounder, -ln2, z);
  const Lanes e = MulAdd(scale, Expm1NearZero(r), scale - 1);
  return CopySign(e / (e + 2), x);
}

Lanes Pow(Lanes x, Lanes y) {
  const auto is_integer = [](Lanes value) { return value.Apply<mlir::math::FloorOp>() == value; };
  const Lanes is_odd = is_integer(y) & ~is_integer(y * 0.5);
  const Lanes is_complex = (x < 0) & (x > -kInfinity) & ~is_integer(y);
  const Lanes is_one = (y == 0) | (x == 1) | ((x == -1) & (Abs(y) == kInfinity));

  const Lanes magnitude = PowOfMagnitude(Abs(x), y);
  return Select(is_one, 1,
                Select(is_complex, kNan, Select(is_odd, CopySign(magnitude, x), magnitude)));
}

Lanes Sin(Lanes x) {
  const Angle angle = SplitAngle(x);
  return WithLibmForHugeAngles<mlir::math::SinOp>(x, SineInQuadrant(angle, angle.quadrant));
}

Lanes Cos(Lanes x) {
  const Angle angle = SplitAngle(x);
  return WithLibmForHugeAngles<mlir::math::CosOp>(x, SineInQuadrant(angle, angle.quadrant + 1));
}

Lanes Tan(Lanes x) {
  const Angle angle = SplitAngle(x);
  const Lanes is_even = (angle.quadrant & 1) == 0;
  const Lanes tangent =
      Select(is_even, angle.sine, -angle.cosine) / Select(is_even, angle.cosine, angle.sine);
  return WithLibmForHugeAngles<mlir::math::TanOp>(x, tangent);
}

}  // namespace weir::codegen::float32
