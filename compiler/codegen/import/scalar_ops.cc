#include "compiler/codegen/import/scalar_ops.h"

#include <cstring>

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/support/tensor_attribute.h"
#include "llvm/ADT/DenseMap.h"

namespace weir::codegen {
namespace {

using stablehlo::OpKind;

constexpr auto kCounterparts = std::to_array<std::pair<OpKind, ScalarOp>>({
    {OpKind::kAbs, ScalarOp::kAbs},
    {OpKind::kAdd, ScalarOp::kAdd},
    {OpKind::kAnd, ScalarOp::kAnd},
    {OpKind::kAtan2, ScalarOp::kAtan2},
    {OpKind::kBitcastConvert, ScalarOp::kBitcast},
    {OpKind::kCbrt, ScalarOp::kCbrt},
    {OpKind::kCeil, ScalarOp::kCeil},
    {OpKind::kConvert, ScalarOp::kConvert},
    {OpKind::kCosine, ScalarOp::kCos},
    {OpKind::kCountLeadingZeros, ScalarOp::kCountLeadingZeros},
    {OpKind::kDivide, ScalarOp::kDivide},
    {OpKind::kExponential, ScalarOp::kExp},
    {OpKind::kExponentialMinusOne, ScalarOp::kExpm1},
    {OpKind::kFloor, ScalarOp::kFloor},
    {OpKind::kIsFinite, ScalarOp::kIsFinite},
    {OpKind::kLog, ScalarOp::kLog},
    {OpKind::kLogPlusOne, ScalarOp::kLog1p},
    {OpKind::kLogistic, ScalarOp::kLogistic},
    {OpKind::kMaximum, ScalarOp::kMax},
    {OpKind::kMinimum, ScalarOp::kMin},
    {OpKind::kMultiply, ScalarOp::kMultiply},
    {OpKind::kNegate, ScalarOp::kNegate},
    {OpKind::kNot, ScalarOp::kNot},
    {OpKind::kOr, ScalarOp::kOr},
    {OpKind::kPopcnt, ScalarOp::kPopcount},
    {OpKind::kPower, ScalarOp::kPower},
    {OpKind::kRemainder, ScalarOp::kRemainder},
    {OpKind::kRoundNearestAfz, ScalarOp::kRoundNearestAway},
    {OpKind::kRoundNearestEven, ScalarOp::kRoundNearestEven},
    {OpKind::kRsqrt, ScalarOp::kRsqrt},
    {OpKind::kSelect, ScalarOp::kSelect},
    {OpKind::kShiftLeft, ScalarOp::kShiftLeft},
    {OpKind::kShiftRightArithmetic, ScalarOp::kShiftRightArithmetic},
    {OpKind::kShiftRightLogical, ScalarOp::kShiftRightLogical},
    {OpKind::kSign, ScalarOp::kSign},
    {OpKind::kSine, ScalarOp::kSin},
    {OpKind::kSqrt, ScalarOp::kSqrt},
    {OpKind::kSubtract, ScalarOp::kSubtract},
    {OpKind::kTan, ScalarOp::kTan},
    {OpKind::kTanh, ScalarOp::kTanh},
    {OpKind::kXor, ScalarOp::kXor},
});

std::optional<ScalarOp> CounterpartOf(OpKind kind) {
  const auto* found = std::ranges::find(kCounterparts, kind, &std::pair<OpKind, ScalarOp>::first);
  return found == kCounterparts.end() ? std::nullopt : std::optional(found->second);
}

// The signed integer that orders as the float does in IEEE 754's total order.
ValueId TotalOrderKey(Body& body, ValueId value) {
  const int bits = 8 * SizeOf(body.dtype(value));
  const DType integer = bits == 16 ? DType::kInt16 : bits == 32 ? DType::kInt32 : DType::kInt64;
  const ValueId raw = body.Scalar(ScalarOp::kBitcast, integer, {&value, 1});
  const ValueId sign =
      body.Scalar(ScalarOp::kShiftRightArithmetic, {raw, body.Constant(integer, bits - 1)});
  const ValueId flip = body.Scalar(ScalarOp::kShiftRightLogical, {sign, body.Constant(integer, 1)});
  return body.Scalar(ScalarOp::kXor, {raw, flip});
}

ValueId AppendComparison(Body& body, stablehlo::CompareOp op, ValueId lhs, ValueId rhs) {
  // In the order of ComparisonDirection.
  constexpr std::array kComparisons = {ScalarOp::kEqual,        ScalarOp::kNotEqual,
                                       ScalarOp::kGreaterEqual, ScalarOp::kGreater,
                                       ScalarOp::kLessEqual,    ScalarOp::kLess};
  if (op.is_total_order() && IsFloat(body.dtype(lhs))) {
    lhs = TotalOrderKey(body, lhs);
    rhs = TotalOrderKey(body, rhs);
  }
  return body.Scalar(kComparisons[static_cast<int>(op.comparison_direction())], {lhs, rhs});
}

ValueId AppendOp(Body& body, mlir::Operation* op, std::span<const ValueId> operands) {
  const OpKind kind = stablehlo::KindOf(op);
  if (std::optional<ScalarOp> scalar = CounterpartOf(kind)) {
    return body.Scalar(*scalar, DTypeOf(op->getResult(0)), operands);
  }
  switch (kind) {
    case OpKind::kCompare:
      return AppendComparison(body, stablehlo::CompareOp(op), operands[0], operands[1]);
    case OpKind::kClamp:
      return body.Scalar(ScalarOp::kMin,
                         {body.Scalar(ScalarOp::kMax, {operands[1], operands[0]}), operands[2]});
    case OpKind::kBroadcastInDim:
    case OpKind::kReshape:
      return operands[0];
    default:
      Unsupported("a region holds ", op->getName().getStringRef().str(),
                  ", which is not elementwise");
  }
}

ValueId AppendConstant(Body& body, mlir::Value value) {
  auto constant = llvm::dyn_cast_if_present<stablehlo::ConstantOp>(value.getDefiningOp());
  const std::optional<Tensor> scalar = constant ? SplatValue(constant.value()) : std::nullopt;
  if (!scalar) Unsupported("a region uses an outer value that is not a constant");
  uint64_t bits = 0;
  std::memcpy(&bits, scalar->data(), scalar->byte_size());
  return body.Constant(scalar->dtype(), bits);
}

}  // namespace

DType DTypeOf(mlir::Value value) {
  const std::optional<DType> dtype = BuiltinDType(value.getType());
  if (!dtype || IsComplex(*dtype)) Unsupported("kernels cannot hold its element type");
  return *dtype;
}

bool IsScalarOp(mlir::Operation* op) {
  const OpKind kind = stablehlo::KindOf(op);
  return kind == OpKind::kCompare || kind == OpKind::kClamp || CounterpartOf(kind);
}

Body BodyOf(mlir::Operation* op) {
  Body body;
  std::vector<ValueId> operands;
  for (mlir::Value operand : op->getOperands()) {
    operands.push_back(body.Parameter(DTypeOf(operand), static_cast<int>(operands.size())));
  }
  body.results = {AppendOp(body, op, operands)};
  return body;
}

Body BodyOf(mlir::Region& region) {
  Body body;
  llvm::DenseMap<mlir::Value, ValueId> values;
  for (mlir::BlockArgument argument : region.getArguments()) {
    values[argument] = body.Parameter(DTypeOf(argument), static_cast<int>(argument.getArgNumber()));
  }
  for (mlir::Operation& op : region.front()) {
    if (llvm::isa<stablehlo::ConstantOp>(op)) continue;
    std::vector<ValueId> operands;
    for (mlir::Value operand : op.getOperands()) {
      operands.push_back(values.contains(operand) ? values[operand]
                                                  : AppendConstant(body, operand));
    }
    if (&op == &region.front().back()) {
      body.results = operands;
    } else {
      values[op.getResult(0)] = AppendOp(body, &op, operands);
    }
  }
  return body;
}

}  // namespace weir::codegen
