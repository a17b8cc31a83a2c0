#include "compiler/builder/elementwise.h"

#include <array>
#include <cstdint>
#include <initializer_list>
#include <limits>

#include "compiler/builder/builder.h"
#include "compiler/builder/emitter.h"
#include "compiler/builder/movement.h"
#include "compiler/dialect/stablehlo/attributes.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

using Domain = bool (*)(DType);

bool AnyDType(DType /*dtype*/) { return true; }
bool IsNumber(DType dtype) { return dtype != DType::kBool; }
bool IsRealNumber(DType dtype) { return IsInteger(dtype) || IsFloat(dtype); }
bool IsInexact(DType dtype) { return IsFloat(dtype) || IsComplex(dtype); }
bool IsBits(DType dtype) { return IsInteger(dtype) || dtype == DType::kBool; }
bool IsComplexPart(DType dtype) { return dtype == DType::kFloat32 || dtype == DType::kFloat64; }

void RequireDomain(OpKind kind, Domain domain, DType dtype) {
  Require(domain(dtype), stablehlo::NameOf(kind), " is not defined on ", dtype);
}

// The operands as arrays of one dtype and one shape, which is at least `shape`.
Arrays Align(std::initializer_list<const Operand*> operands, Shape shape = {}) {
  Array first;
  for (const Operand* operand : operands) {
    if (const auto* array = std::get_if<Array>(&operand->content())) {
      first = first.is_null() ? *array : first;
      shape = BroadcastShapes(shape, array->shape());
    }
  }
  Require(!first.is_null(), "an elementwise op needs at least one array");

  Arrays arrays;
  for (const Operand* operand : operands) {
    arrays.push_back(BroadcastTo(AsArray(first.builder(), first.dtype(), *operand), shape));
  }
  return arrays;
}

Array Unary(OpKind kind, Domain domain, Array x, DType result) {
  RequireDomain(kind, domain, x.dtype());
  return Emitter::Of(x).Emit(kind, {x}, {result, x.shape()});
}

Array Unary(OpKind kind, Domain domain, Array x) { return Unary(kind, domain, x, x.dtype()); }

Array Binary(OpKind kind, Domain domain, const Operand& a, const Operand& b) {
  const Arrays operands = Align({&a, &b});
  RequireDomain(kind, domain, operands[0].dtype());
  return Emitter::Of(operands[0]).Emit(kind, operands, TypeOf(operands[0]));
}

Array EmitCompare(Comparison comparison, const Operand& a, const Operand& b, bool total_order) {
  using stablehlo::ComparisonDirection;
  constexpr std::array kDirections = {ComparisonDirection::EQ, ComparisonDirection::NE,
                                      ComparisonDirection::LT, ComparisonDirection::LE,
                                      ComparisonDirection::GT, ComparisonDirection::GE};
  const Arrays operands = Align({&a, &b});
  const DType dtype = operands[0].dtype();
  Require(!IsComplex(dtype) || comparison == Comparison::kEq || comparison == Comparison::kNe,
          "complex numbers have no order");

  Emitter& emitter = Emitter::Of(operands[0]);
  llvm::SmallVector<mlir::NamedAttribute, 2> attributes = {
      emitter.Attribute("comparison_direction",
                        stablehlo::ComparisonDirectionAttr::get(
                            emitter.context(), kDirections.at(static_cast<size_t>(comparison))))};
  if (total_order && IsFloat(dtype)) {
    attributes.push_back(emitter.Attribute(
        "compare_type", stablehlo::ComparisonTypeAttr::get(emitter.context(),
                                                           stablehlo::ComparisonType::TOTALORDER)));
  }
  return emitter.Emit(OpKind::kCompare, operands, {DType::kBool, operands[0].shape()}, attributes);
}

}  // namespace

Array Abs(Array x) {
  return IsUnsignedInteger(x.dtype()) ? x
                                      : Unary(OpKind::kAbs, IsNumber, x, ComponentType(x.dtype()));
}

Array Sign(Array x) {
  return IsUnsignedInteger(x.dtype()) ? Minimum(x, 1) : Unary(OpKind::kSign, IsNumber, x);
}

Array Neg(Array x) { return Unary(OpKind::kNegate, IsNumber, x); }
Array Cbrt(Array x) { return Unary(OpKind::kCbrt, IsInexact, x); }
Array Cos(Array x) { return Unary(OpKind::kCosine, IsInexact, x); }
Array Exp(Array x) { return Unary(OpKind::kExponential, IsInexact, x); }
Array Expm1(Array x) { return Unary(OpKind::kExponentialMinusOne, IsInexact, x); }
Array Log(Array x) { return Unary(OpKind::kLog, IsInexact, x); }
Array Log1p(Array x) { return Unary(OpKind::kLogPlusOne, IsInexact, x); }
Array Logistic(Array x) { return Unary(OpKind::kLogistic, IsInexact, x); }
Array Rsqrt(Array x) { return Unary(OpKind::kRsqrt, IsInexact, x); }
Array Sin(Array x) { return Unary(OpKind::kSine, IsInexact, x); }
Array Sqrt(Array x) { return Unary(OpKind::kSqrt, IsInexact, x); }
Array Tan(Array x) { return Unary(OpKind::kTan, IsInexact, x); }
Array Tanh(Array x) { return Unary(OpKind::kTanh, IsInexact, x); }

Array Ceil(Array x) { return Unary(OpKind::kCeil, IsFloat, x); }
Array Floor(Array x) { return Unary(OpKind::kFloor, IsFloat, x); }
Array RoundHalfEven(Array x) { return Unary(OpKind::kRoundNearestEven, IsFloat, x); }
Array RoundHalfAway(Array x) { return Unary(OpKind::kRoundNearestAfz, IsFloat, x); }
Array IsFinite(Array x) { return Unary(OpKind::kIsFinite, IsFloat, x, DType::kBool); }
Array IsInf(Array x) { return Abs(x) == std::numeric_limits<double>::infinity(); }
Array IsNan(Array x) { return Compare(Comparison::kNe, x, x); }

Array ReducePrecision(Array x, int64_t exponent_bits, int64_t mantissa_bits) {
  RequireDomain(OpKind::kReducePrecision, IsFloat, x.dtype());
  Require(exponent_bits >= 1 && mantissa_bits >= 0,
          "a float needs an exponent bit and no fewer than 0 mantissa bits");
  Emitter& emitter = Emitter::Of(x);
  const auto bits = [&](llvm::StringRef name, int64_t count) {
    return emitter.Attribute(
        name, mlir::Builder(emitter.context()).getI32IntegerAttr(static_cast<int32_t>(count)));
  };
  return emitter.Emit(OpKind::kReducePrecision, {x}, TypeOf(x),
                      {bits("exponent_bits", exponent_bits), bits("mantissa_bits", mantissa_bits)});
}

Array Not(Array x) { return Unary(OpKind::kNot, IsBits, x); }
Array And(const Operand& a, const Operand& b) { return Binary(OpKind::kAnd, IsBits, a, b); }
Array Or(const Operand& a, const Operand& b) { return Binary(OpKind::kOr, IsBits, a, b); }
Array Xor(const Operand& a, const Operand& b) { return Binary(OpKind::kXor, IsBits, a, b); }

Array PopulationCount(Array x) { return Unary(OpKind::kPopcnt, IsInteger, x); }
Array CountLeadingZeros(Array x) { return Unary(OpKind::kCountLeadingZeros, IsInteger, x); }
Array ShiftLeft(const Operand& a, const Operand& b) {
  return Binary(OpKind::kShiftLeft, IsInteger, a, b);
}
Array ShiftRightLogical(const Operand& a, const Operand& b) {
  return Binary(OpKind::kShiftRightLogical, IsInteger, a, b);
}
Array ShiftRightArithmetic(const Operand& a, const Operand& b) {
  return Binary(OpKind::kShiftRightArithmetic, IsInteger, a, b);
}

Array Add(const Operand& a, const Operand& b) { return Binary(OpKind::kAdd, AnyDType, a, b); }
Array Sub(const Operand& a, const Operand& b) { return Binary(OpKind::kSubtract, IsNumber, a, b); }
Array Mul(const Operand& a, const Operand& b) { return Binary(OpKind::kMultiply, AnyDType, a, b); }
Array Div(const Operand& a, const Operand& b) { return Binary(OpKind::kDivide, IsNumber, a, b); }
Array Rem(const Operand& a, const Operand& b) {
  return Binary(OpKind::kRemainder, IsRealNumber, a, b);
}
Array Pow(const Operand& a, const Operand& b) { return Binary(OpKind::kPower, IsNumber, a, b); }
Array Atan2(const Operand& y, const Operand& x) { return Binary(OpKind::kAtan2, IsInexact, y, x); }
Array Maximum(const Operand& a, const Operand& b) {
  return Binary(OpKind::kMaximum, AnyDType, a, b);
}
Array Minimum(const Operand& a, const Operand& b) {
  return Binary(OpKind::kMinimum, AnyDType, a, b);
}

Array Clamp(const Operand& low, const Operand& x, const Operand& high) {
  const Arrays operands = Align({&low, &x, &high});
  return Emitter::Of(operands[0]).Emit(OpKind::kClamp, operands, TypeOf(operands[0]));
}

Array Compare(Comparison comparison, const Operand& a, const Operand& b) {
  return EmitCompare(comparison, a, b, /*total_order=*/false);
}

Array CompareTotalOrder(Comparison comparison, const Operand& a, const Operand& b) {
  return EmitCompare(comparison, a, b, /*total_order=*/true);
}

Array Select(Array condition, const Operand& on_true, const Operand& on_false) {
  Require(condition.dtype() == DType::kBool, "a condition must be bool, not ", condition.dtype());
  const Arrays choices = Align({&on_true, &on_false}, condition.shape());
  return Emitter::Of(condition).Emit(
      OpKind::kSelect, {BroadcastTo(condition, choices[0].shape()), choices[0], choices[1]},
      TypeOf(choices[0]));
}

Array Complex(const Operand& real, const Operand& imag) {
  const Arrays parts = Align({&real, &imag});
  RequireDomain(OpKind::kComplex, IsComplexPart, parts[0].dtype());
  const DType dtype = parts[0].dtype() == DType::kFloat32 ? DType::kComplex64 : DType::kComplex128;
  return Emitter::Of(parts[0]).Emit(OpKind::kComplex, parts, {dtype, parts[0].shape()});
}

Array Real(Array x) {
  return IsComplex(x.dtype()) ? Unary(OpKind::kReal, IsComplex, x, ComponentType(x.dtype())) : x;
}

Array Imag(Array x) {
  return IsComplex(x.dtype()) ? Unary(OpKind::kImag, IsComplex, x, ComponentType(x.dtype()))
                              : ZerosLike(x);
}

Array Conj(Array x) { return IsComplex(x.dtype()) ? Complex(Real(x), Neg(Imag(x))) : x; }

Array Convert(Array x, DType dtype) {
  if (x.dtype() == dtype) {
    return x;
  }
  if (dtype == DType::kBool) {
    return x != 0;
  }
  if (IsComplex(x.dtype()) && !IsComplex(dtype)) {
    return Convert(Real(x), dtype);
  }
  return Unary(OpKind::kConvert, AnyDType, x, dtype);
}

Array Bitcast(Array x, DType dtype) {
  if (x.dtype() == dtype) {
    return x;
  }
  Require(x.dtype() != DType::kBool && dtype != DType::kBool,
          "bool has no bit pattern to reinterpret");
  const int64_t from = SizeOf(x.dtype());
  const int64_t to = SizeOf(dtype);
  if (to > from && (x.rank() == 0 || x.dim(-1) != to / from)) {
    Fail("cannot reinterpret ", x, " as ", dtype, ": its last dimension must be ", to / from);
  }
  Shape shape = to > from ? x.shape().First(-1) : x.shape();
  if (to < from) {
    shape.push_back(from / to);
  }

  // stablehlo reinterprets only real numbers as real ones, so complex ones go by their parts.
  if (IsComplex(x.dtype()) || IsComplex(dtype)) {
    const Array flat = IsComplex(x.dtype()) ? Stack({Real(x), Imag(x)}, -1) : x;
    const DType part = ComponentType(dtype);
    const int64_t ratio = SizeOf(part) / SizeOf(flat.dtype());
    const Array bits =
        Bitcast(ratio > 1 ? Reshape(flat, {flat.elements() / ratio, ratio}) : flat, part);
    if (!IsComplex(dtype)) {
      return Reshape(bits, shape);
    }
    const Array pairs = Reshape(bits, Join(shape, {2}));
    return Complex(IndexInDim(pairs, -1, 0), IndexInDim(pairs, -1, 1));
  }
  const Array source = to > from ? Conform(x, Join(shape, {to / from})) : x;
  return Emitter::Of(x).Emit(OpKind::kBitcastConvert, {source}, {dtype, shape});
}

Array operator-(Array x) { return Neg(x); }
Array operator~(Array x) { return Not(x); }
Array operator!(Array x) { return Not(Convert(x, DType::kBool)); }
Array operator+(const Operand& a, const Operand& b) { return Add(a, b); }
Array operator-(const Operand& a, const Operand& b) { return Sub(a, b); }
Array operator*(const Operand& a, const Operand& b) { return Mul(a, b); }
Array operator/(const Operand& a, const Operand& b) { return Div(a, b); }
Array operator%(const Operand& a, const Operand& b) { return Rem(a, b); }
Array operator&(const Operand& a, const Operand& b) { return And(a, b); }
Array operator|(const Operand& a, const Operand& b) { return Or(a, b); }
Array operator^(const Operand& a, const Operand& b) { return Xor(a, b); }
Array operator<<(const Operand& a, const Operand& b) { return ShiftLeft(a, b); }
Array operator==(const Operand& a, const Operand& b) { return Compare(Comparison::kEq, a, b); }
Array operator!=(const Operand& a, const Operand& b) { return Compare(Comparison::kNe, a, b); }
Array operator<(const Operand& a, const Operand& b) { return Compare(Comparison::kLt, a, b); }
Array operator<=(const Operand& a, const Operand& b) { return Compare(Comparison::kLe, a, b); }
Array operator>(const Operand& a, const Operand& b) { return Compare(Comparison::kGt, a, b); }
Array operator>=(const Operand& a, const Operand& b) { return Compare(Comparison::kGe, a, b); }

Array operator>>(const Operand& a, const Operand& b) {
  const Arrays operands = Align({&a, &b});
  const auto shift =
      IsUnsignedInteger(operands[0].dtype()) ? ShiftRightLogical : ShiftRightArithmetic;
  return shift(operands[0], operands[1]);
}

}  // namespace weir::hlo
