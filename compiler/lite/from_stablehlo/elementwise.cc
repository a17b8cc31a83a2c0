#include <cmath>
#include <limits>

#include "compiler/lite/from_stablehlo/translator.h"

namespace weir::lite {
namespace {

using enum Kind;
using Hlo = OpKind;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr std::pair<Hlo, Kind> kCounterparts[] = {
    {Hlo::kAbs, kAbs},         {Hlo::kAdd, kAdd},
    {Hlo::kAtan2, kAtan2},     {Hlo::kCeil, kCeil},
    {Hlo::kCosine, kCos},      {Hlo::kDivide, kDiv},
    {Hlo::kExponential, kExp}, {Hlo::kFloor, kFloor},
    {Hlo::kLog, kLog},         {Hlo::kLogistic, kLogistic},
    {Hlo::kMaximum, kMaximum}, {Hlo::kMinimum, kMinimum},
    {Hlo::kMultiply, kMul},    {Hlo::kNegate, kNeg},
    {Hlo::kPower, kPow},       {Hlo::kRoundNearestEven, kRound},
    {Hlo::kRsqrt, kRsqrt},     {Hlo::kSign, kSign},
    {Hlo::kSine, kSin},        {Hlo::kSqrt, kSqrt},
    {Hlo::kSubtract, kSub},    {Hlo::kTanh, kTanh},
    {Hlo::kXor, kBitwiseXor},
};

constexpr std::pair<Hlo, Kind> kLogicalCounterparts[] = {
    {Hlo::kAdd, kLogicalOr},      {Hlo::kAnd, kLogicalAnd},      {Hlo::kMaximum, kLogicalOr},
    {Hlo::kMinimum, kLogicalAnd}, {Hlo::kMultiply, kLogicalAnd}, {Hlo::kNot, kLogicalNot},
    {Hlo::kOr, kLogicalOr},       {Hlo::kXor, kNotEqual},
};

// In the order of ComparisonDirection.
constexpr Kind kComparisons[] = {kEqual, kNotEqual, kGreaterEqual, kGreater, kLessEqual, kLess};

// Near zero it is 2 * atanh(s) with s = x / (2 + x), whose series soon reaches float32's precision.
Value Log1p(Builder& b, Value x) {
  const Value s = b.Binary(kDiv, x, b.Binary(kAdd, x, 2));
  const Value square = b.Binary(kMul, s, s);
  Value series = b.ScalarLike(x, 2.0 / 7);
  for (const double power : {5, 3, 1})
    series = b.Binary(kAdd, b.Binary(kMul, square, series), 2 / power);
  return b.Select(b.Binary(kLess, b.Unary(kAbs, x), 0.25), b.Binary(kMul, s, series),
                  b.Unary(kLog, b.Binary(kAdd, x, 1)));
}

// Near zero, tanh(x / 2) * (e^x + 1) cancels nothing.
Value Expm1(Builder& b, Value x) {
  const Value power = b.Unary(kExp, x);
  const Value near =
      b.Binary(kMul, b.Unary(kTanh, b.Binary(kMul, x, 0.5)), b.Binary(kAdd, power, 1));
  return b.Select(b.Binary(kLess, b.Unary(kAbs, x), 0.5), near, b.Binary(kSub, power, 1));
}

Value RoundAwayFromZero(Builder& b, Value x) {
  const Value size = b.Unary(kAbs, x);
  const Value below = b.Unary(kFloor, size);
  const Value goes_up = b.Binary(kGreaterEqual, b.Binary(kSub, size, below), 0.5);
  return b.Binary(kMul, b.Unary(kSign, x), b.Binary(kAdd, below, b.Cast(goes_up, DTypeOf(x))));
}

// It has the sign of the dividend, where floor_mod has the divisor's.
Value Remainder(Builder& b, Value x, Value y) {
  const auto magnitude = [&](Value v) { return b.Binary(kMaximum, v, b.Unary(kNeg, v)); };
  if (IsUnsignedInteger(DTypeOf(x))) return b.Binary(kFloorMod, x, y);
  const Value size = b.Binary(kFloorMod, magnitude(x), magnitude(y));
  return b.Select(b.Binary(kLess, x, 0), b.Unary(kNeg, size), size);
}

// Null but for the ops whose kernels stop at 32 bits.
Value OfLongIntegers(Builder& b, Operation* op, Value x) {
  if (stablehlo::KindOf(op) == Hlo::kAbs) return b.Binary(kMaximum, x, b.Unary(kNeg, x));
  if (stablehlo::KindOf(op) == Hlo::kSign) return b.Binary(kMaximum, b.Binary(kMinimum, x, 1), -1);
  return {};
}

// Null if `op` needs more than a few ops.
Value Decompose(Builder& b, Operation* op, mlir::ValueRange operands) {
  const Value x = operands[0];
  switch (stablehlo::KindOf(op)) {
    case Hlo::kCbrt:
      return b.Binary(kMul, b.Unary(kSign, x), b.Binary(kPow, b.Unary(kAbs, x), 1.0 / 3));
    case Hlo::kClamp:
      return b.Binary(kMinimum, b.Binary(kMaximum, operands[1], x), operands[2]);
    case Hlo::kCompare: {
      auto compare = llvm::cast<stablehlo::CompareOp>(op);
      if (compare.is_total_order()) return {};
      return b.Binary(kComparisons[static_cast<int>(compare.comparison_direction())], x,
                      operands[1]);
    }
    case Hlo::kConvert:
      return b.Cast(x, DTypeOf(op->getResult(0)));
    case Hlo::kExponentialMinusOne:
      return Expm1(b, x);
    case Hlo::kIsFinite:
      return b.Binary(kLess, b.Unary(kAbs, x), kInfinity);
    case Hlo::kLogPlusOne:
      return Log1p(b, x);
    case Hlo::kNot:
      return b.Binary(kBitwiseXor, x, b.Constant(Tensor::FromIntegers(DTypeOf(x), {}, Ints{-1})));
    case Hlo::kRemainder:
      return Remainder(b, x, operands[1]);
    case Hlo::kRoundNearestAfz:
      return RoundAwayFromZero(b, x);
    case Hlo::kSelect:
      return b.Select(x, operands[1], operands[2]);
    case Hlo::kShiftRightArithmetic:
      return IsSignedInteger(DTypeOf(x)) ? b.Binary(kRightShift, x, operands[1]) : Value();
    case Hlo::kTan:
      return b.Binary(kDiv, b.Unary(kSin, x), b.Unary(kCos, x));
    default:
      return {};
  }
}

}  // namespace

Value TranslateElementwise(Builder& builder, Operation* op, mlir::ValueRange operands) {
  if (DTypeOf(operands[0]) == DType::kInt64) {
    if (const Value result = OfLongIntegers(builder, op, operands[0])) return result;
  }
  const bool is_logical = DTypeOf(operands[0]) == DType::kBool;
  for (const auto& [source, kind] :
       is_logical ? llvm::ArrayRef(kLogicalCounterparts) : llvm::ArrayRef(kCounterparts)) {
    if (source != stablehlo::KindOf(op)) continue;
    return operands.size() == 1 ? builder.Unary(kind, operands[0])
                                : builder.Binary(kind, operands[0], operands[1]);
  }
  return Decompose(builder, op, operands);
}

}  // namespace weir::lite
