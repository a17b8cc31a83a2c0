// The operations on single elements that kernels are made of.

#ifndef WEIR_COMPILER_CODEGEN_GRAPH_SCALAR_OP_H_
#define WEIR_COMPILER_CODEGEN_GRAPH_SCALAR_OP_H_

#include <cstdint>

namespace weir::codegen {

// Each means what the StableHLO op of its name means, for real types.
enum class ScalarOp : uint8_t {
  // One operand.
  kAbs,
  kBitcast,
  kCbrt,
  kCeil,
  kConvert,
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
