// Names every op of the dialects in dialect.h, so that code can switch on an op.

#ifndef WEIR_COMPILER_DIALECT_STABLEHLO_OP_KIND_H_
#define WEIR_COMPILER_DIALECT_STABLEHLO_OP_KIND_H_

#include <cstdint>
#include <string_view>

namespace mlir {
class Operation;
}  // namespace mlir

namespace weir::stablehlo {

enum class OpKind : std::uint8_t {
  // Elementwise, of one operand.
  kAbs,
  kCbrt,
  kCeil,
  kConvert,
  kCosine,
  kCountLeadingZeros,
  kExponential,
  kExponentialMinusOne,
  kFloor,
  kImag,
  kIsFinite,
  kLog,
  kLogPlusOne,
  kLogistic,
  kNegate,
  kNot,
  kPopcnt,
  kReal,
  kReducePrecision,
  kRoundNearestAfz,
  kRoundNearestEven,
  kRsqrt,
  kSign,
  kSine,
  kSqrt,
  kTan,
  kTanh,

  // Elementwise, of two or three operands.
  kAdd,
  kAnd,
  kAtan2,
  kCompare,
  kComplex,
  kDivide,
  kMaximum,
  kMinimum,
  kMultiply,
  kOr,
  kPower,
  kRemainder,
  kShiftLeft,
  kShiftRightArithmetic,
  kShiftRightLogical,
  kSubtract,
  kXor,
  kClamp,
  kSelect,

  // Making and moving elements.
  kConstant,
  kIota,
  kBitcastConvert,
  kBroadcast,
  kBroadcastInDim,
  kConcatenate,
  kPad,
  kReshape,
  kReverse,
  kSlice,
  kTranspose,
  kDynamicSlice,
  kDynamicUpdateSlice,
  kGather,
  kScatter,

  // Shapes given by operands.
  kDynamicBroadcastInDim,
  kDynamicConv,
  kDynamicGather,
  kDynamicIota,
  kDynamicPad,
  kDynamicReshape,
  kRealDynamicSlice,
  kGetDimensionSize,

  // Contractions and reductions.
  kConvolution,
  kDot,
  kDotGeneral,
  kMap,
  kReduce,
  kReduceWindow,
  kSelectAndScatter,
  kSort,

  // Numerical algorithms.
  kBatchNormGrad,
  kBatchNormInference,
  kBatchNormTraining,
  kCholesky,
  kFft,
  kRng,
  kRngBitGenerator,
  kTriangularSolve,
  kUniformDequantize,
  kUniformQuantize,

  // Control and structure.
  kCase,
  kComposite,
  kCustomCall,
  kGetTupleElement,
  kIf,
  kOptimizationBarrier,
  kReturn,
  kTuple,
  kWhile,

  // Communication.
  kAfterAll,
  kAllGather,
  kAllReduce,
  kAllToAll,
  kAsyncDone,
  kAsyncStart,
  kCollectiveBroadcast,
  kCollectivePermute,
  kCollectiveReduce,
  kCreateToken,
  kInfeed,
  kOutfeed,
  kPartitionId,
  kRecv,
  kReduceScatter,
  kReplicaId,
  kSend,

  // The chlo dialect.
  kChloAcos,
  kChloAcosh,
  kChloAsin,
  kChloAsinh,
  kChloAtan,
  kChloAtanh,
  kChloBesselI1e,
  kChloConj,
  kChloCosh,
  kChloDigamma,
  kChloErf,
  kChloErfInv,
  kChloErfc,
  kChloIsInf,
  kChloIsNegInf,
  kChloIsPosInf,
  kChloLgamma,
  kChloSinh,
  kChloSquare,
  kChloTan,
  kChloMulhi,
  kChloNextAfter,
  kChloPolygamma,
  kChloZeta,
  kChloConstant,
  kChloConstantLike,
  kChloTopK,

  // The check dialect.
  kCheckExpectAlmostEq,
  kCheckExpectAlmostEqConst,
  kCheckExpectClose,
  kCheckExpectEq,
  kCheckExpectEqConst,

  // The sdy dialect.
  kSdyMesh,
  kSdyShardingConstraint,

  // An op of another dialect.
  kOther,
};

// The kind of `op`, in constant time.
OpKind KindOf(mlir::Operation* op);

// The full name, such as "stablehlo.add". `kind` must not be kOther.
std::string_view NameOf(OpKind kind);

// Whether each result element depends only on the operands' elements at the same index. The
// bounds of clamp and the predicate of select may be scalars. bitcast_convert is not counted,
// because it may change the shape, and neither are the chlo ops.
constexpr bool IsElementwise(OpKind kind) { return kind <= OpKind::kSelect; }

}  // namespace weir::stablehlo

#endif  // WEIR_COMPILER_DIALECT_STABLEHLO_OP_KIND_H_
