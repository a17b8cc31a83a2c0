// The operations on single elements that kernels are made of.

#ifndef WEIR_COMPILER_CODEGEN_GRAPH_SCALAR_OP_H_
#define WEIR_COMPILER_CODEGEN_GRAPH_SCALAR_OP_H_

#include <cstdint>

namespace weir::codegen {

// Float32 holds every integer up to this.
inline constexpr int64_t kLargestWholeFloat = int64_t{1} << 24;

// Each means what the StableHLO op of its name means, for real types.
enum class ScalarOp : uint8_t {
  // One operand.
  kAbs,
  kBitcast,
  kCbrt,
  kCeil,
  kConvert,
  // To int32, for a float32 known to be a whole number up to kLargestWholeFloat in magnitude.
  kConvertWhole,
  kCos,
  kCountLeadingZeros,
  kExp,
  kExpm1,
  kFloor,
  kIsFinite,
  kLog,
  kLog1p,
  kLogistic,
  kNegate,
  kNot,
  kPopcount,
  kRoundNearestAway,
  kRoundNearestEven,
  kRsqrt,
  kSign,
  kSin,
  kSqrt,
  kTan,
  kTanh,
  // Two operands.
  kAdd,
  kAnd,
  kAtan2,
  // kMax and kMin of floats, the second of which is not NaN.
  kAtLeast,
  kAtMost,
  kDivide,
  kMax,
  kMin,
  kMultiply,
  kOr,
  kPower,
  kRemainder,
  kShiftLeft,
  kShiftRightArithmetic,
  kShiftRightLogical,
  kSubtract,
  kXor,
  // Comparisons, which give bool. Only kNotEqual holds for a NaN.
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  // A bool and two operands.
  kSelect,
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_GRAPH_SCALAR_OP_H_
