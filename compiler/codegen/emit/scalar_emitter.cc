#include "compiler/codegen/emit/scalar_emitter.h"

#include <cmath>
#include <limits>
#include <optional>

#include "compiler/codegen/emit/float32_functions.h"
#include "compiler/codegen/emit/lanes.h"
#include "compiler/codegen/emit/narrow_floats.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "runtime/core/status.h"

namespace weir::codegen {
namespace {

namespace arith = ::mlir::arith;
namespace math = ::mlir::math;

[[noreturn]] void FailOnOp(ScalarOp op, const char* operands) {
  FailWith(StatusCode::kInternal, "scalar op ", static_cast<int>(op), " does not take ", operands);
}

bool IsNarrowFloat(DType dtype) { return dtype == DType::kFloat16 || dtype == DType::kBFloat16; }
bool IsSigned(DType dtype) { return IsSignedInteger(ComponentType(dtype)); }

Lanes Decode(Lanes stored, DType dtype) {
  if (dtype == DType::kBool) return stored != 0;
  if (dtype == DType::kFloat16) return DecodeFloat16(stored);
  if (dtype == DType::kBFloat16) return DecodeBfloat16(stored);
  return stored;
}

Lanes Encode(Lanes x, DType dtype) {
  if (dtype == DType::kBool) return x.Cast<arith::ExtUIOp>(x.builder().getI8Type());
  if (dtype == DType::kFloat16) return EncodeFloat16(x);
  if (dtype == DType::kBFloat16) return EncodeBfloat16(x);
  return x;
}

Lanes RoundTo(Lanes x, DType dtype) {
  return IsNarrowFloat(dtype) ? Decode(Encode(x, dtype), dtype) : x;
}

// Saturates, and takes NaN to 0.
Lanes FloatToInteger(Lanes x, mlir::Type type, bool is_signed) {
  const unsigned width = type.getIntOrFloatBitWidth();
  const double limit = std::ldexp(1.0, static_cast<int>(width) - (is_signed ? 1 : 0));
  const Lanes bounded = AtLeast(Select(IsNan(x), 0, x), x.Constant(is_signed ? -limit : 0));
  const Lanes integer =
      is_signed ? bounded.Cast<arith::FPToSIOp>(type) : bounded.Cast<arith::FPToUIOp>(type);
  const llvm::APInt highest =
      is_signed ? llvm::APInt::getSignedMaxValue(width) : llvm::APInt::getMaxValue(width);
  return Select(x >= limit, integer.Constant(highest), integer);
}

Lanes Convert(Lanes x, DType from, DType to) {
  if (from == to) return x;
  if (to == DType::kBool) return x != 0;

  const mlir::Type type = RegisterType(x.builder().getContext(), to);
  const bool widens = type.getIntOrFloatBitWidth() > x.bit_width();
  if (type == x.element_type()) return RoundTo(x, to);
  if (IsFloat(from) && IsFloat(to)) {
    return RoundTo(widens ? x.Cast<arith::ExtFOp>(type) : x.Cast<arith::TruncFOp>(type), to);
  }
  if (IsFloat(from)) return FloatToInteger(x, type, IsSigned(to));
  if (IsFloat(to)) {
    return RoundTo(IsSigned(from) ? x.Cast<arith::SIToFPOp>(type) : x.Cast<arith::UIToFPOp>(type),
                   to);
  }
  if (!widens) return x.Cast<arith::TruncIOp>(type);
  return IsSigned(from) ? x.Cast<arith::ExtSIOp>(type) : x.Cast<arith::ExtUIOp>(type);
}

Lanes Bitcast(Lanes x, DType from, DType to) {
  const mlir::Type stored = StorageType(x.builder().getContext(), to);
  return Decode(Encode(x, from).Cast<arith::BitcastOp>(stored), to);
}

Lanes UnsignedLess(Lanes x, Lanes y) {
  return x.Wrap(
      arith::CmpIOp::create(x.builder(), arith::CmpIPredicate::ult, x.value(), y.value()));
}

// Gives nothing if `op` is no comparison.
std::optional<Lanes> Compare(ScalarOp op, Lanes x, Lanes y, bool is_signed) {
  switch (op) {
    case ScalarOp::kEqual:
      return x == y;
    case ScalarOp::kNotEqual:
      return x != y;
    case ScalarOp::kLess:
      return is_signed ? x < y : UnsignedLess(x, y);
    case ScalarOp::kLessEqual:
      return is_signed ? x <= y : ~UnsignedLess(y, x);
    case ScalarOp::kGreater:
      return is_signed ? x > y : UnsignedLess(y, x);
    case ScalarOp::kGreaterEqual:
      return is_signed ? x >= y : ~UnsignedLess(x, y);
    default:
      return std::nullopt;
  }
}

// The value of `x` if it is a constant other than NaN.
std::optional<double> KnownNumber(Lanes x) {
  mlir::Value value = x.value();
  if (auto broadcast = value.getDefiningOp<mlir::vector::BroadcastOp>())
    value = broadcast.getSource();
  llvm::APFloat number(0.0);
  if (!mlir::matchPattern(value, mlir::m_ConstantFloat(&number)) || number.isNaN())
    return std::nullopt;
  return number.convertToDouble();
}

template <typename GeneralOp>
Lanes FloatExtremum(Lanes x, Lanes y, Lanes (*bounded)(Lanes, Lanes)) {
  if (KnownNumber(y)) return bounded(x, y);
  if (KnownNumber(x)) return bounded(y, x);
  return x.Apply<GeneralOp>(y);
}

Lanes FloatPower(Lanes x, Lanes y) {
  const std::optional<double> exponent = KnownNumber(y);
  if (exponent == -1) return x.Constant(1) / x;
  if (exponent == 1) return x;
  if (exponent == 2) return x * x;
  if (exponent == 3) return x * x * x;
  return x.bit_width() == 32 ? float32::Pow(x, y) : x.Apply<math::PowFOp>(y);
}

template <typename LibmOp>
Lanes Elementary(Lanes x, Lanes (*of_float32)(Lanes)) {
  return x.bit_width() == 32 ? of_float32(x) : x.Apply<LibmOp>();
}

Lanes Logistic(Lanes x) {
  if (x.bit_width() == 32) return float32::Logistic(x);
  return x.Constant(1) / ((-x).Apply<math::ExpOp>() + 1);
}

// A 16-bit product must be rounded before it is added, so it may not be contracted.
template <typename Op>
Lanes Contractible(Lanes x, Lanes y, DType dtype) {
  const auto flags =
      IsNarrowFloat(dtype) ? arith::FastMathFlags::none : arith::FastMathFlags::contract;
  return x.Wrap(Op::create(x.builder(), x.value(), y.value(), flags));
}

// The ops whose results a 16-bit float may not hold exactly.
Lanes InexactFloatOp(ScalarOp op, Lanes x, Lanes y, DType dtype) {
  switch (op) {
    case ScalarOp::kAdd:
      return Contractible<arith::AddFOp>(x, y, dtype);
    case ScalarOp::kSubtract:
      return Contractible<arith::SubFOp>(x, y, dtype);
    case ScalarOp::kMultiply:
      return Contractible<arith::MulFOp>(x, y, dtype);
    case ScalarOp::kDivide:
      return x / y;
    case ScalarOp::kSqrt:
      return x.Apply<math::SqrtOp>();
    case ScalarOp::kRsqrt:
      return x.Constant(1) / x.Apply<math::SqrtOp>();
    case ScalarOp::kCbrt:
      return x.Apply<math::CbrtOp>();
    case ScalarOp::kAtan2:
      return x.Apply<math::Atan2Op>(y);
    case ScalarOp::kPower:
      return FloatPower(x, y);
    case ScalarOp::kLogistic:
      return Logistic(x);
    case ScalarOp::kExp:
      return Elementary<math::ExpOp>(x, float32::Exp);
    case ScalarOp::kExpm1:
      return Elementary<math::ExpM1Op>(x, float32::Expm1);
    case ScalarOp::kLog:
      return Elementary<math::LogOp>(x, float32::Log);
    case ScalarOp::kLog1p:
      return Elementary<math::Log1pOp>(x, float32::Log1p);
    case ScalarOp::kTanh:
      return Elementary<math::TanhOp>(x, float32::Tanh);
    case ScalarOp::kSin:
      return Elementary<math::SinOp>(x, float32::Sin);
    case ScalarOp::kCos:
      return Elementary<math::CosOp>(x, float32::Cos);
    case ScalarOp::kTan:
      return Elementary<math::TanOp>(x, float32::Tan);
    default:
      FailOnOp(op, "floats");
  }
}

Lanes FloatOp(ScalarOp op, Lanes x, Lanes y, DType dtype) {
  switch (op) {
    case ScalarOp::kAbs:
      return Abs(x);
    case ScalarOp::kNegate:
      return -x;
    case ScalarOp::kSign:
      return Select(Abs(x) > 0, CopySign(x.Constant(1), x), x);
    case ScalarOp::kCeil:
      return x.Apply<math::CeilOp>();
    case ScalarOp::kFloor:
      return x.Apply<math::FloorOp>();
    case ScalarOp::kRoundNearestAway:
      return x.Apply<math::RoundOp>();
    case ScalarOp::kRoundNearestEven:
      return x.Apply<math::RoundEvenOp>();
    case ScalarOp::kIsFinite:
      return Abs(x) < std::numeric_limits<double>::infinity();
    case ScalarOp::kMax:
      return FloatExtremum<arith::MaximumFOp>(x, y, AtLeast);
    case ScalarOp::kMin:
      return FloatExtremum<arith::MinimumFOp>(x, y, AtMost);
    case ScalarOp::kAtLeast:
      return AtLeast(x, y);
    case ScalarOp::kAtMost:
      return AtMost(x, y);
    case ScalarOp::kRemainder:
      return x.Apply<arith::RemFOp>(y);
    default:
      return RoundTo(InexactFloatOp(op, x, y, dtype), dtype);
  }
}

// 1 in place of a divisor that would trap. For the least integer over -1, that also gives the
// wrapped quotient and the remainder.
Lanes SafeDivisor(Lanes x, Lanes y, bool is_signed) {
  if (!is_signed) return Select(y == 0, 1, y);
  const Lanes overflows =
      (x == x.Constant(llvm::APInt::getSignedMinValue(x.bit_width()))) & (y == -1);
  return Select((y == 0) | overflows, 1, y);
}

Lanes IntegerDivide(Lanes x, Lanes y, bool is_signed) {
  const Lanes divisor = SafeDivisor(x, y, is_signed);
  return Select(y == 0, -1, is_signed ? x / divisor : x.Apply<arith::DivUIOp>(divisor));
}

Lanes IntegerRemainder(Lanes x, Lanes y, bool is_signed) {
  const Lanes divisor = SafeDivisor(x, y, is_signed);
  return Select(y == 0, x,
                is_signed ? x.Apply<arith::RemSIOp>(divisor) : x.Apply<arith::RemUIOp>(divisor));
}

// Squares and multiplies once for each bit of the exponent.
Lanes IntegerPower(Lanes x, Lanes y, bool is_signed) {
  mlir::ImplicitLocOpBuilder& builder = x.builder();
  const auto count = [&](unsigned n) -> mlir::Value {
    return arith::ConstantOp::create(builder, builder.getI64IntegerAttr(n));
  };
  auto loop =
      mlir::scf::ForOp::create(builder, count(0), count(x.bit_width()), count(1),
                               mlir::ValueRange{x.Constant(1).value(), x.value(), y.value()});
  {
    const mlir::OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    const Lanes product = x.Wrap(loop.getRegionIterArgs()[0]);
    const Lanes square = x.Wrap(loop.getRegionIterArgs()[1]);
    const Lanes bits = x.Wrap(loop.getRegionIterArgs()[2]);
    const Lanes next = Select((bits & 1) == 0, product, product * square);
    mlir::scf::YieldOp::create(builder,
                               {next.value(), (square * square).value(), (bits >> 1).value()});
  }
  const Lanes power = x.Wrap(loop.getResult(0));
  return is_signed ? Select((y < 0) & (Abs(x) != 1), 0, power) : power;
}

Lanes IntegerOp(ScalarOp op, Lanes x, Lanes y, bool is_signed) {
  const auto shift_fits = [&] { return UnsignedLess(y, y.Constant(y.bit_width())); };
  switch (op) {
    case ScalarOp::kAbs:
      return is_signed ? Abs(x) : x;
    case ScalarOp::kNegate:
      return -x;
    case ScalarOp::kSign:
      return is_signed ? Clamp(x, -1, 1) : Select(x != 0, 1, x);
    case ScalarOp::kNot:
      return ~x;
    case ScalarOp::kCountLeadingZeros:
      return x.Apply<math::CountLeadingZerosOp>();
    case ScalarOp::kPopcount:
      return x.Apply<math::CtPopOp>();
    case ScalarOp::kAdd:
      return x + y;
    case ScalarOp::kSubtract:
      return x - y;
    case ScalarOp::kMultiply:
      return x * y;
    case ScalarOp::kDivide:
      return IntegerDivide(x, y, is_signed);
    case ScalarOp::kRemainder:
      return IntegerRemainder(x, y, is_signed);
    case ScalarOp::kPower:
      return IntegerPower(x, y, is_signed);
    case ScalarOp::kAnd:
      return x & y;
    case ScalarOp::kOr:
      return x | y;
    case ScalarOp::kXor:
      return x ^ y;
    case ScalarOp::kMax:
      return is_signed ? x.Apply<arith::MaxSIOp>(y) : x.Apply<arith::MaxUIOp>(y);
    case ScalarOp::kMin:
      return is_signed ? x.Apply<arith::MinSIOp>(y) : x.Apply<arith::MinUIOp>(y);
    case ScalarOp::kShiftLeft:
      return Select(shift_fits(), x << y, x.Constant(0));
    case ScalarOp::kShiftRightLogical:
      return Select(shift_fits(), x.Apply<arith::ShRUIOp>(y), x.Constant(0));
    case ScalarOp::kShiftRightArithmetic:
      return x >> Select(shift_fits(), y, y.Constant(y.bit_width() - 1));
    default:
      FailOnOp(op, "integers");
  }
}

}  // namespace

mlir::Type RegisterType(mlir::MLIRContext* context, DType dtype) {
  if (dtype == DType::kBool) return mlir::IntegerType::get(context, 1);
  return StorageType(context, IsNarrowFloat(dtype) ? DType::kFloat32 : dtype);
}

mlir::Type StorageType(mlir::MLIRContext* context, DType dtype) {
  Require(IsPlainData(dtype) && !IsComplex(dtype), "generated code cannot hold ", ToString(dtype));
  if (dtype == DType::kFloat32) return mlir::Float32Type::get(context);
  if (dtype == DType::kFloat64) return mlir::Float64Type::get(context);
  return mlir::IntegerType::get(context, 8 * SizeOf(dtype));
}

mlir::Value FromStorage(mlir::ImplicitLocOpBuilder& builder, const Target& target, DType dtype,
                        mlir::Value stored) {
  return Decode(Lanes(builder, target, stored), dtype).value();
}

mlir::Value ToStorage(mlir::ImplicitLocOpBuilder& builder, const Target& target, DType dtype,
                      mlir::Value value) {
  return Encode(Lanes(builder, target, value), dtype).value();
}

mlir::Value EmitScalarOp(mlir::ImplicitLocOpBuilder& builder, const Target& target, ScalarOp op,
                         DType operand_type, DType result_type, mlir::ValueRange operands) {
  const Lanes x(builder, target, operands.front());
  const Lanes y = x.Wrap(operands.back());
  if (op == ScalarOp::kSelect) return Select(x, x.Wrap(operands[1]), y).value();
  if (op == ScalarOp::kConvert) return Convert(x, operand_type, result_type).value();
  if (op == ScalarOp::kConvertWhole) return x.Cast<arith::FPToSIOp>(builder.getI32Type()).value();
  if (op == ScalarOp::kBitcast) return Bitcast(x, operand_type, result_type).value();
  if (op == ScalarOp::kAdd && operand_type == DType::kBool) return (x | y).value();

  const bool is_signed = x.is_float() || IsSigned(operand_type);
  if (const std::optional<Lanes> holds = Compare(op, x, y, is_signed)) return holds->value();
  return (x.is_float() ? FloatOp(op, x, y, operand_type) : IntegerOp(op, x, y, is_signed)).value();
}

}  // namespace weir::codegen
