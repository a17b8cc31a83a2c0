#include "compiler/lite/quantize/op_forms.h"

#include <cmath>
#include <limits>

#include "compiler/dialect/tfl/ops.h"
#include "mlir/IR/TypeUtilities.h"

namespace weir::lite {
namespace {

using tfl::Kind;
using enum tfl::Kind;

constexpr Kind kWeightedOps[] = {kBatchMatMul, kConv2d, kDepthwiseConv2d, kFullyConnected,
                                 kTransposeConv};

constexpr Kind kRescalingOps[] = {kAbs,         kAdd,
                                  kBatchMatMul, kElu,
                                  kExp,         kGelu,
                                  kHardSwish,   kL2Normalization,
                                  kLeakyRelu,   kLog,
                                  kLogSoftmax,  kLogistic,
                                  kMean,        kMul,
                                  kPrelu,       kRelu,
                                  kRelu0To1,    kRelu6,
                                  kReluN1To1,   kRsqrt,
                                  kSoftmax,     kSquaredDifference,
                                  kSub,         kSum,
                                  kTanh};

constexpr Kind kSelectingOps[] = {kBatchToSpaceNd,
                                  kBroadcastTo,
                                  kConcatenation,
                                  kDepthToSpace,
                                  kExpandDims,
                                  kGather,
                                  kGatherNd,
                                  kMaxPool2d,
                                  kMaximum,
                                  kMinimum,
                                  kMirrorPad,
                                  kPack,
                                  kPad,
                                  kPadV2,
                                  kReduceMax,
                                  kReduceMin,
                                  kReshape,
                                  kResizeNearestNeighbor,
                                  kReverseV2,
                                  kSelect,
                                  kSelectV2,
                                  kSlice,
                                  kSpaceToBatchNd,
                                  kSpaceToDepth,
                                  kSplit,
                                  kSplitV,
                                  kSqueeze,
                                  kStridedSlice,
                                  kTile,
                                  kTranspose,
                                  kUnpack};

constexpr Kind kBlendingOps[] = {kAveragePool2d, kResizeBilinear};

constexpr Kind kReadingOps[] = {kArgMax, kArgMin, kRank, kShape};

struct FixedResult {
  Kind kind;
  float scale;
  int zero;
};

constexpr FixedResult kFixedResults[] = {{kL2Normalization, 1.0F / 128, 0},
                                         {kLogSoftmax, 1.0F / 16, 127},
                                         {kLogistic, 1.0F / 256, -128},
                                         {kSoftmax, 1.0F / 256, -128},
                                         {kTanh, 1.0F / 128, 0}};

constexpr float kInfinity = std::numeric_limits<float>::infinity();

struct Sensitivity {
  Kind kind;
  Range range;
};

constexpr Sensitivity kSensitivities[] = {{kGelu, {-4, kInfinity}}, {kHardSwish, {-3, kInfinity}},
                                          {kLogistic, {-6.5, 6.5}}, {kRelu, {0, kInfinity}},
                                          {kRelu0To1, {0, 1}},      {kRelu6, {0, 6}},
                                          {kReluN1To1, {-1, 1}},    {kTanh, {-3.5, 3.5}}};

// The integer kernels broadcast over fewer axes than those for floats.
bool HasTooManyAxes(mlir::Operation* op) {
  constexpr int64_t kMaxRank = 4;
  if (!llvm::is_contained({kPrelu, kSquaredDifference, kSelect, kSelectV2}, tfl::KindOf(op))) {
    return false;
  }
  auto type = llvm::dyn_cast<mlir::RankedTensorType>(op->getResult(0).getType());
  return !type || type.getRank() > kMaxRank;
}

}  // namespace

Form FormOf(mlir::Operation* op) {
  const Kind kind = tfl::KindOf(op);
  if (llvm::is_contained(kReadingOps, kind)) return Form::kReading;
  if (op->getNumResults() == 0 || !IsReal(op->getResult(0)) || HasTooManyAxes(op) ||
      tfl::StringOption(op, tfl::kActivationOption) == "TANH") {
    return Form::kFloatOnly;
  }
  const auto is_constant = [](mlir::Value value) { return tfl::IsConstant(value.getDefiningOp()); };
  if (llvm::is_contained(kWeightedOps, kind) && is_constant(op->getOperand(kWeightsOperand))) {
    const std::optional<unsigned> position = LayoutOf(op).bias;
    const mlir::Value bias = position ? tfl::OptionalOperand(op, *position) : mlir::Value();
    return !bias || is_constant(bias) ? Form::kWeighted : Form::kFloatOnly;
  }
  if (llvm::is_contained(kRescalingOps, kind)) return Form::kRescaling;
  if (llvm::is_contained(kSelectingOps, kind)) return Form::kSelecting;
  return llvm::is_contained(kBlendingOps, kind) ? Form::kBlending : Form::kFloatOnly;
}

std::optional<Scheme> FixedResultScheme(mlir::Operation* op) {
  const FixedResult* fixed = std::ranges::find(kFixedResults, tfl::KindOf(op), &FixedResult::kind);
  if (fixed == std::end(kFixedResults)) return std::nullopt;
  return Scheme{DType::kInt8, {fixed->scale}, {fixed->zero}};
}

Range SensitiveRange(mlir::Operation* op) {
  const Sensitivity* found = std::ranges::find(kSensitivities, tfl::KindOf(op), &Sensitivity::kind);
  return found == std::end(kSensitivities) ? Range{-kInfinity, kInfinity} : found->range;
}

WeightedLayout LayoutOf(mlir::Operation* op) {
  switch (tfl::KindOf(op)) {
    case kBatchMatMul:
      return {};
    case kDepthwiseConv2d:
      return {.bias = 2, .channel_axis = 3};
    case kTransposeConv:
      return {.data = 2, .bias = 3, .channel_axis = 0};
    default:
      return {.bias = 2, .channel_axis = 0};
  }
}

bool IsReal(mlir::Value value) {
  return llvm::isa<mlir::TensorType>(value.getType()) && mlir::getElementTypeOrSelf(value).isF32();
}

std::optional<Tensor> FiniteConstant(mlir::Value value) {
  std::optional<Tensor> tensor = value && IsReal(value) ? tfl::ConstantValue(value) : std::nullopt;
  return tensor && std::isfinite(LargestMagnitude(*tensor)) ? tensor : std::nullopt;
}

}  // namespace weir::lite
