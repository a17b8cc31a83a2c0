#include "compiler/codegen/graph/value_range.h"

#include <algorithm>
#include <cmath>

namespace weir::codegen {
namespace {

constexpr int64_t kLargestScannedConstant = 16384;

bool IsSmallInteger(DType dtype) { return IsInteger(dtype) && SizeOf(dtype) <= 4; }

bool IsFinite(const ValueRange& x) { return std::isfinite(x.low) && std::isfinite(x.high); }

ValueRange RangeOfElements(const Tensor& tensor) {
  const std::vector<double> values = tensor.ToDoubles();
  if (values.empty() || std::ranges::any_of(values, [](double x) { return std::isnan(x); }))
    return {};
  const auto [low, high] = std::ranges::minmax(values);
  return {low, high, std::ranges::all_of(values, [](double x) { return x == std::floor(x); }),
          false};
}

// For an operation that is monotonic in each operand.
template <typename Operation>
ValueRange RangeOfCorners(const ValueRange& x, const ValueRange& y, Operation operation) {
  if (!IsFinite(x) || !IsFinite(y)) return {};
  const auto [low, high] = std::minmax({operation(x.low, y.low), operation(x.low, y.high),
                                        operation(x.high, y.low), operation(x.high, y.high)});
  return {low, high, x.whole && y.whole, x.may_be_nan || y.may_be_nan};
}

// As if the arithmetic neither rounded nor wrapped.
ValueRange ExactRange(ScalarOp op, const ValueRange& x, const ValueRange& y) {
  const bool whole = x.whole && y.whole;
  const bool may_be_nan = x.may_be_nan || y.may_be_nan;
  switch (op) {
    case ScalarOp::kAdd:
      return RangeOfCorners(x, y, std::plus());
    case ScalarOp::kSubtract:
      return RangeOfCorners(x, y, std::minus());
    case ScalarOp::kMultiply:
      return RangeOfCorners(x, y, std::multiplies());
    case ScalarOp::kMax:
      return {std::max(x.low, y.low), std::max(x.high, y.high), whole, may_be_nan};
    case ScalarOp::kMin:
      return {std::min(x.low, y.low), std::min(x.high, y.high), whole, may_be_nan};
    case ScalarOp::kCeil:
    case ScalarOp::kFloor:
    case ScalarOp::kRoundNearestAway:
    case ScalarOp::kRoundNearestEven:
      return {std::floor(x.low), std::ceil(x.high), true, x.may_be_nan};
    case ScalarOp::kLogistic:
      return {0, 1, false, x.may_be_nan};
    case ScalarOp::kTanh:
      return {-1, 1, false, x.may_be_nan};
    case ScalarOp::kConvertWhole:
      return {std::max(x.low, kWholeFloats.low), std::min(x.high, kWholeFloats.high), true, false};
    case ScalarOp::kConvert:
      return x;
    default:
      return {};
  }
}

// Allows for rounding, with or without a fused multiply-add, for flushed denormals and for
// overflow.
ValueRange AfterRounding(ValueRange range) {
  if (range.whole && range.IsWithin(kWholeFloats)) return range;
  const double error = std::max(std::max(-range.low, range.high) * 0x1p-22, 0x1p-126);
  if (error > 0x1p100) return {};
  range.low -= error;
  range.high += error;
  return range;
}

}  // namespace

ValueRange RangeOf(DType dtype) {
  if (!IsSmallInteger(dtype)) return {};
  const double count = std::ldexp(1.0, 8 * SizeOf(dtype));
  const double low = IsSignedInteger(dtype) ? -count / 2 : 0;
  return {low, low + count - 1, true, false};
}

ValueRange RangeOf(const Graph& graph, const Statement& statement,
                   std::span<const ValueRange> earlier) {
  const DType dtype = statement.dtype;
  if (dtype != DType::kFloat32 && !IsSmallInteger(dtype)) return {};
  if (statement.kind == Statement::Kind::kConstant) {
    return RangeOfElements(Tensor::View(dtype, {}, &statement.bits, nullptr));
  }
  if (statement.kind == Statement::Kind::kLoad && graph.IsConstant(statement.access.buffer)) {
    const Tensor& constant = graph.buffers[statement.access.buffer].constant;
    if (constant.size() <= kLargestScannedConstant) return RangeOfElements(constant);
  }
  if (statement.kind != Statement::Kind::kScalar) return RangeOf(dtype);

  const ValueRange& x = earlier[statement.operands[0]];
  const ValueRange& y = statement.operands[1] == kNoValue ? x : earlier[statement.operands[1]];
  const ValueRange exact = ExactRange(statement.op, x, y);
  if (IsSmallInteger(dtype)) {
    return exact.whole && !exact.may_be_nan && exact.IsWithin(RangeOf(dtype)) ? exact
                                                                              : RangeOf(dtype);
  }
  const bool rounds = statement.op == ScalarOp::kAdd || statement.op == ScalarOp::kSubtract ||
                      statement.op == ScalarOp::kMultiply || statement.op == ScalarOp::kConvert;
  return rounds ? AfterRounding(exact) : exact;
}

}  // namespace weir::codegen
