#include "compiler/reference/element_function.h"

#include <bit>
#include <cmath>
#include <compare>
#include <complex>
#include <limits>
#include <numbers>
#include <optional>

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/reference/special_functions.h"
#include "compiler/support/tensor_attribute.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/TypeUtilities.h"
#include "runtime/core/status.h"

namespace weir::reference {
namespace {

using stablehlo::ComparisonDirection;
using stablehlo::OpKind;

constexpr int kBitsPerByte = 8;
constexpr int kWordBits = 64;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The functions that the library has for both real and complex numbers.
template <typename T>
T Elementary(OpKind kind, T a, T b) {
  switch (kind) {
    case OpKind::kAdd:
      return a + b;
    case OpKind::kSubtract:
      return a - b;
    case OpKind::kMultiply:
      return a * b;
    case OpKind::kDivide:
      return a / b;
    case OpKind::kNegate:
      return -a;
    case OpKind::kChloSquare:
      return a * a;
    case OpKind::kRsqrt:
      return 1.0 / std::sqrt(a);
    case OpKind::kCosine:
      return std::cos(a);
    case OpKind::kSine:
      return std::sin(a);
    case OpKind::kTan:
    case OpKind::kChloTan:
      return std::tan(a);
    case OpKind::kTanh:
      return std::tanh(a);
    case OpKind::kExponential:
      return std::exp(a);
    case OpKind::kLog:
      return std::log(a);
    case OpKind::kSqrt:
      return std::sqrt(a);
    case OpKind::kChloAcos:
      return std::acos(a);
    case OpKind::kChloAcosh:
      return std::acosh(a);
    case OpKind::kChloAsin:
      return std::asin(a);
    case OpKind::kChloAsinh:
      return std::asinh(a);
    case OpKind::kChloAtan:
      return std::atan(a);
    case OpKind::kChloAtanh:
      return std::atanh(a);
    case OpKind::kChloCosh:
      return std::cosh(a);
    case OpKind::kChloSinh:
      return std::sinh(a);
    default:  // The real part or the conjugate of a real number.
      return a;
  }
}

double Maximum(double a, double b) {
  if (a == b) {
    return std::signbit(a) ? b : a;
  }
  return a > b || std::isnan(a) ? a : b;
}

double RealFunction(OpKind kind, double a, double b) {
  switch (kind) {
    case OpKind::kAbs:
      return std::abs(a);
    case OpKind::kAtan2:
      return std::atan2(a, b);
    case OpKind::kCbrt:
      return std::cbrt(a);
    case OpKind::kCeil:
      return std::ceil(a);
    case OpKind::kFloor:
      return std::floor(a);
    case OpKind::kExponentialMinusOne:
      return std::expm1(a);
    case OpKind::kLogPlusOne:
      return std::log1p(a);
    case OpKind::kLogistic:
      return a < 0 ? std::exp(a) / (1 + std::exp(a)) : 1 / (1 + std::exp(-a));
    case OpKind::kMaximum:
      return Maximum(a, b);
    case OpKind::kMinimum:
      return -Maximum(-a, -b);
    case OpKind::kPower:
      return std::pow(a, b);
    case OpKind::kRemainder:
      return std::fmod(a, b);
    case OpKind::kRoundNearestAfz:
      return std::round(a);
    case OpKind::kRoundNearestEven:
      return std::nearbyint(a);
    case OpKind::kSign:
      return a == 0 || std::isnan(a) ? a : std::copysign(1.0, a);
    case OpKind::kImag:
      return 0;
    case OpKind::kChloBesselI1e:
      return BesselI1e(a);
    case OpKind::kChloDigamma:
      return Digamma(a);
    case OpKind::kChloErf:
      return std::erf(a);
    case OpKind::kChloErfc:
      return std::erfc(a);
    case OpKind::kChloErfInv:
      return ErfInv(a);
    case OpKind::kChloLgamma:
      return LogGamma(a);
    case OpKind::kChloPolygamma:
      return Polygamma(a, b);
    case OpKind::kChloZeta:
      return Zeta(a, b);
    default:
      return Elementary(kind, a, b);
  }
}

// Complex numbers are ordered by their real parts, then by their imaginary parts.
std::partial_ordering Order(Complex a, Complex b) {
  return a.real() == b.real() ? a.imag() <=> b.imag() : a.real() <=> b.real();
}

Complex ExponentialMinusOne(Complex z) {
  const double half_sine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
          z.imag() == 0 ? z.imag() : std::exp(z.real()) * std::sin(z.imag())};
}

Complex LogPlusOne(Complex z) {
  constexpr double kSmall = 0.5;
  if (!(std::abs(z) < kSmall)) {
    return std::log(1.0 + z);
  }
  return {std::log1p(z.real() * (2 + z.real()) + z.imag() * z.imag()) / 2, std::arg(1.0 + z)};
}

Complex Power(Complex base, Complex exponent) {
  if (exponent == 0.0) {
    return 1;
  }
  return base == 0.0 && exponent.real() > 0 ? 0 : std::exp(exponent * std::log(base));
}

Complex ComplexFunction(OpKind kind, Complex a, Complex b) {
  switch (kind) {
    case OpKind::kAbs:
      return std::abs(a);
    case OpKind::kReal:
      return a.real();
    case OpKind::kImag:
      return a.imag();
    case OpKind::kChloConj:
      return std::conj(a);
    case OpKind::kAtan2:
      return Complex(0, -1) * std::log((b + Complex(0, 1) * a) / std::sqrt(a * a + b * b));
    case OpKind::kCbrt:
      return std::polar(std::cbrt(std::abs(a)), std::arg(a) / 3);
    case OpKind::kExponentialMinusOne:
      return ExponentialMinusOne(a);
    case OpKind::kLogPlusOne:
      return LogPlusOne(a);
    case OpKind::kLogistic:
      return 1.0 / (1.0 + std::exp(-a));
    case OpKind::kMaximum:
      return Order(a, b) > 0 ? a : b;
    case OpKind::kMinimum:
      return Order(a, b) < 0 ? a : b;
    case OpKind::kPower:
      return Power(a, b);
    case OpKind::kSign:
      return a == 0.0 ? a : a / std::abs(a);
    default:
      return Elementary(kind, a, b);
  }
}

uint64_t IntegerPower(Number base, Number exponent, bool is_signed) {
  if (is_signed && exponent.integer() < 0 && base.integer() != 1 && base.integer() != -1) {
    return 0;
  }
  uint64_t result = 1;
  uint64_t square = base.bits();
  for (uint64_t rest = exponent.bits(); rest != 0; rest >>= 1) {
    result *= (rest & 1) != 0 ? square : 1;
    square *= square;
  }
  return result;
}

uint64_t Quotient(Number a, Number b, bool is_signed) {
  if (b.bits() == 0) {
    return ~uint64_t{0};
  }
  if (!is_signed) {
    return a.bits() / b.bits();
  }
  return b.integer() == -1 ? -a.bits() : a.integer() / b.integer();
}

}  // namespace

DType DTypeOf(mlir::Type type) {
  const std::optional<DType> dtype = BuiltinDType(type);
  if (!dtype) {
    std::string text;
    llvm::raw_string_ostream(text) << type;
    Unsupported("the element type of ", text, " is not supported");
  }
  return *dtype;
}

bool ElementFunction::Covers(mlir::Operation* op) {
  const OpKind kind = stablehlo::KindOf(op);
  if (kind == OpKind::kBitcastConvert) {
    const DType from = DTypeOf(op->getOperand(0).getType());
    const DType to = DTypeOf(op->getResult(0).getType());
    return SizeOf(from) == SizeOf(to) && (from == DType::kBool) == (to == DType::kBool);
  }
  return stablehlo::IsElementwise(kind) || (kind >= OpKind::kChloAcos && kind <= OpKind::kChloZeta);
}

ElementFunction::ElementFunction(mlir::Operation* op)
    : kind_(stablehlo::KindOf(op)),
      operand_(DTypeOf(op->getOperands().back().getType())),
      result_(DTypeOf(op->getResult(0).getType())),
      family_(FamilyOf(operand_)),
      width_(kBitsPerByte * SizeOf(operand_)) {
  if (auto compare = llvm::dyn_cast<stablehlo::CompareOp>(op)) {
    direction_ = compare.comparison_direction();
    total_order_ = compare.is_total_order();
  }
  if (kind_ == OpKind::kReducePrecision) {
    exponent_bits_ = stablehlo::OpView(op).Integer("exponent_bits");
    mantissa_bits_ = stablehlo::OpView(op).Integer("mantissa_bits");
    auto type = llvm::cast<mlir::FloatType>(mlir::getElementTypeOrSelf(op->getOperand(0)));
    own_mantissa_bits_ = static_cast<int>(type.getFPMantissaWidth()) - 1;
  }
  if (kind_ == OpKind::kRemainder && family_ == Family::kComplex) {
    Unsupported("the remainder of complex numbers is not defined");
  }
}

Number ElementFunction::operator()(Number a, Number b, Number c) const {
  switch (kind_) {
    case OpKind::kConvert:
      return Convert(a, family_, result_);
    case OpKind::kBitcastConvert:
      return Reinterpret(a, operand_, result_);
    case OpKind::kCompare:
      return Number::OfBool(Compare(a, b));
    case OpKind::kSelect:
      return a.bits() != 0 ? b : c;
    case OpKind::kClamp:
      return Apply(OpKind::kMinimum, Apply(OpKind::kMaximum, b, a), c);
    default:
      return Apply(kind_, a, b);
  }
}

Number ElementFunction::Apply(OpKind kind, Number a, Number b) const {
  if (family_ == Family::kReal) {
    return OnReals(kind, a.real(), b.real());
  }
  if (family_ == Family::kComplex) {
    return OnComplexes(kind, a.complex(), b.complex());
  }
  return OnIntegers(kind, a, b);
}

Number ElementFunction::OnIntegers(OpKind kind, Number a, Number b) const {
  const bool is_signed = family_ == Family::kSigned;
  const int spare = kWordBits - width_;
  const uint64_t x = a.bits();
  const uint64_t y = b.bits();
  const uint64_t unsigned_x = x << spare >> spare;
  const int64_t signed_x = static_cast<int64_t>(x << spare) >> spare;
  const bool shifts_out = y >= static_cast<uint64_t>(width_);
  const bool less = is_signed ? a.integer() < b.integer() : x < y;
  switch (kind) {
    case OpKind::kAdd:
      return Number::OfBits(x + y);
    case OpKind::kSubtract:
      return Number::OfBits(x - y);
    case OpKind::kMultiply:
      return Number::OfBits(x * y);
    case OpKind::kDivide:
      return Number::OfBits(Quotient(a, b, is_signed));
    case OpKind::kRemainder:
      return Number::OfBits(x - Quotient(a, b, is_signed) * y);
    case OpKind::kPower:
      return Number::OfBits(IntegerPower(a, b, is_signed));
    case OpKind::kMaximum:
      return Number::OfBits(less ? y : x);
    case OpKind::kMinimum:
      return Number::OfBits(less ? x : y);
    case OpKind::kNegate:
      return Number::OfBits(-x);
    case OpKind::kAbs:
      return Number::OfBits(signed_x < 0 ? -x : x);
    case OpKind::kSign:
      return Number::OfBits(signed_x < 0 ? ~uint64_t{0} : std::min<uint64_t>(x, 1));
    case OpKind::kAnd:
      return Number::OfBits(x & y);
    case OpKind::kOr:
      return Number::OfBits(x | y);
    case OpKind::kXor:
      return Number::OfBits(x ^ y);
    case OpKind::kNot:
      return Number::OfBits(family_ == Family::kBool ? x ^ 1 : ~x);
    case OpKind::kPopcnt:
      return Number::OfBits(std::popcount(unsigned_x));
    case OpKind::kCountLeadingZeros:
      return Number::OfBits(std::countl_zero(unsigned_x) - spare);
    case OpKind::kShiftLeft:
      return Number::OfBits(shifts_out ? 0 : x << y);
    case OpKind::kShiftRightLogical:
      return Number::OfBits(shifts_out ? 0 : unsigned_x >> y);
    case OpKind::kShiftRightArithmetic:
      return Number::OfBits(signed_x >> (shifts_out ? width_ - 1 : y));
    default:  // The high half of the product.
      return Number::OfBits(
          (is_signed ? __int128_t{a.integer()} * b.integer() : __uint128_t{x} * y) >> width_);
  }
}

Number ElementFunction::OnReals(OpKind kind, double a, double b) const {
  switch (kind) {
    case OpKind::kIsFinite:
      return Number::OfBool(std::isfinite(a));
    case OpKind::kChloIsInf:
      return Number::OfBool(std::isinf(a));
    case OpKind::kChloIsNegInf:
      return Number::OfBool(a == -kInfinity);
    case OpKind::kChloIsPosInf:
      return Number::OfBool(a == kInfinity);
    case OpKind::kComplex:
      return Number::OfComplex({a, b});
    case OpKind::kReducePrecision:
      return Number::OfReal(ReducePrecision(a));
    case OpKind::kChloCosh:
      return Number::OfReal(HalfExponential(a) + HalfExponential(-a));
    case OpKind::kChloSinh:
      return Number::OfReal(std::abs(a) < 1 ? std::sinh(a)
                                            : HalfExponential(a) - HalfExponential(-a));
    case OpKind::kChloNextAfter:
      return Number::OfReal(NextAfter(a, b));
    default:
      return Number::OfReal(RealFunction(kind, a, b));
  }
}

Number ElementFunction::OnComplexes(OpKind kind, Complex a, Complex b) const {
  return Number::OfComplex(ComplexFunction(kind, a, b));
}

bool ElementFunction::Compare(Number a, Number b) const {
  const bool is_float = family_ == Family::kReal || family_ == Family::kComplex;
  const std::partial_ordering order =
      is_float && !total_order_ ? Order(a.complex(), b.complex()) : TotalOrder(a, b, family_);
  switch (direction_) {
    case ComparisonDirection::EQ:
      return order == 0;
    case ComparisonDirection::NE:
      return order != 0;
    case ComparisonDirection::GE:
      return order >= 0;
    case ComparisonDirection::GT:
      return order > 0;
    case ComparisonDirection::LE:
      return order <= 0;
    case ComparisonDirection::LT:
      return order < 0;
  }
  return false;
}

// CHLO defines cosh and sinh through exp(x + log(1/2)), rounding and all.
double ElementFunction::HalfExponential(double x) const {
  if (operand_ == DType::kFloat64) {
    return std::exp(x - std::numbers::ln2);
  }
  return std::exp(static_cast<double>(static_cast<float>(x) - std::numbers::ln2_v<float>));
}

double ElementFunction::NextAfter(double from, double towards) const {
  if (std::isnan(from) || from == towards || std::isnan(towards)) {
    return std::isnan(from) ? from : towards;
  }
  const int64_t next = Ordinal(from, operand_) + (from < towards ? 1 : -1);
  const double magnitude =
      Reinterpret(Number::OfInteger(std::abs(next)), DType::kInt64, operand_).real();
  return std::copysign(magnitude, from == 0 ? towards : from);
}

// The format's subnormal numbers become zero, unless it has the operand's range of exponents.
double ElementFunction::ReducePrecision(double value) const {
  if (std::isnan(value) && mantissa_bits_ == 0) {
    return kInfinity;  // A format without a mantissa has no NaN.
  }
  if (!std::isfinite(value) || value == 0) {
    return value;
  }
  const int own_exponent_bits = width_ - 1 - own_mantissa_bits_;
  const int own_lowest = 2 - (1 << (own_exponent_bits - 1));
  if (mantissa_bits_ < own_mantissa_bits_) {
    const int unit = std::max(std::ilogb(value), own_lowest) - static_cast<int>(mantissa_bits_);
    value = std::ldexp(std::nearbyint(std::ldexp(value, -unit)), unit);
  }
  if (exponent_bits_ >= own_exponent_bits || value == 0) {
    return value;
  }
  const int highest = (1 << (exponent_bits_ - 1)) - 1;
  if (std::ilogb(value) > highest) {
    return value * kInfinity;
  }
  return std::ilogb(value) <= -highest ? value * 0 : value;
}

}  // namespace weir::reference
