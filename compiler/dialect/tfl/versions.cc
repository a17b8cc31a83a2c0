#include "compiler/dialect/tfl/versions.h"

#include <algorithm>
#include <initializer_list>

#include "compiler/dialect/tf/values.h"
#include "compiler/dialect/tfl/ops.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"

namespace weir::tfl {
namespace {

using enum DType;
using enum Kind;
using mlir::Operation;
using mlir::Value;

// These ops first took data of that type in that version.
struct TypeRule {
  DType dtype;
  int version;
  std::initializer_list<Kind> kinds;
};

constexpr TypeRule kTypeRules[] = {
    {kInt8,
     2,
     {kAbs,
      kAdd,
      kArgMax,
      kArgMin,
      kAveragePool2d,
      kBatchMatMul,
      kBatchToSpaceNd,
      kConcatenation,
      kDepthToSpace,
      kDequantize,
      kEqual,
      kExp,
      kFloorMod,
      kGather,
      kGelu,
      kGreater,
      kGreaterEqual,
      kL2Normalization,
      kLess,
      kLessEqual,
      kLog,
      kLogSoftmax,
      kLogistic,
      kMaxPool2d,
      kMaximum,
      kMean,
      kMinimum,
      kMirrorPad,
      kMul,
      kNotEqual,
      kPack,
      kPad,
      kPadV2,
      kReduceMax,
      kReduceMin,
      kReduceProd,
      kRelu,
      kRelu6,
      kResizeBilinear,
      kResizeNearestNeighbor,
      kRsqrt,
      kSlice,
      kSpaceToBatchNd,
      kSpaceToDepth,
      kSplit,
      kSplitV,
      kSqrt,
      kSquaredDifference,
      kStridedSlice,
      kSub,
      kSum,
      kTanh,
      kTopKV2,
      kTranspose,
      kTransposeConv,
      kUnpack}},
    {kInt8,
     3,
     {kBroadcastTo, kConv2d, kDepthwiseConv2d, kFill, kFloorDiv, kReverseV2, kSparseToDense, kSvdf,
      kTile}},
    {kInt8, 4, {kFullyConnected}},
    {kUInt8, 2, {kAbs, kGelu, kRelu, kUnpack}},
    {kUInt8, 3, {kSparseToDense}},
    {kInt16, 2, {kExp, kFloorMod, kLeakyRelu, kLog, kReduceProd, kSqrt}},
    {kInt16,
     3,
     {kAbs,       kAveragePool2d, kBatchMatMul,  kBroadcastTo, kConcatenation, kDequantize, kFill,
      kFloorDiv,  kGatherNd,      kGreaterEqual, kLess,        kLogistic,      kMaxPool2d,  kMean,
      kMirrorPad, kPack,          kPad,          kPadV2,       kReduceMax,     kReduceMin,  kRelu,
      kRelu6,     kRsqrt,         kSoftmax,      kTanh,        kTopKV2}},
    {kInt16,
     4,
     {kBatchToSpaceNd, kDynamicUpdateSlice, kGather, kMaximum, kMinimum, kMul, kNotEqual,
      kResizeBilinear, kResizeNearestNeighbor, kSlice, kSpaceToBatchNd, kSplit, kUnpack}},
    {kInt16, 5, {kEqual, kTranspose, kUnidirectionalSequenceLstm}},
    {kInt32, 2, {kSign, kWhere}},
    {kInt32, 3, {kSplit}},
    {kInt32, 5, {kAbs}},
    {kUInt32, 2, {kSelectV2}},
    {kUInt32, 4, {kConcatenation, kPack, kSelect}},
    {kUInt32, 6, {kSlice}},
    {kUInt32, 7, {kMul, kStridedSlice}},
    {kInt64, 2, {kRange, kSparseToDense, kWhere}},
    {kInt64, 4, {kAdd, kSub}},
    {kInt64, 5, {kMul}},
    {kBool, 2, {kFill, kReverseV2}},
    {kBool, 3, {kArgMax, kArgMin, kGather, kStridedSlice, kTranspose, kUnpack}},
    {kBool, 5, {kGatherNd, kPad, kPadV2}},
    {kString, 2, {kFill, kGatherNd, kSqueeze, kTile}},
    {kString, 3, {kEqual, kNotEqual, kSlice}},
    {kString, 5, {kStridedSlice}},
    {kFloat16, 2, {kCos, kSin}},
    {kFloat16, 3, {kDequantize, kDynamicUpdateSlice, kGelu}},
    {kFloat16, 4, {kFill, kSoftmax}},
    {kFloat16, 5, {kUnpack}},
    {kFloat16, 6, {kAdd, kConcatenation}},
    {kFloat16, 8, {kMul, kSlice}},
    {kFloat16, 9, {kTranspose}},
    {kFloat32, 2, {kFloorDiv, kWhere}},
    {kComplex64, 6, {kMul}},
};

// These ops first took data of that rank in that version.
struct RankRule {
  int64_t rank;
  int version;
  std::initializer_list<Kind> kinds;
};

constexpr RankRule kRankRules[] = {
    {5, 2, {kDiv}},
    {5, 3, {kMaximum, kMinimum, kSelect, kSub}},
    {5, 4, {kPad, kPadV2, kStridedSlice, kTranspose}},
    {5, 5, {kSlice}},
    {6, 6, {kTranspose}},
    {7, 8, {kTranspose}},
};

int64_t RankOf(Value value) {
  auto type = llvm::dyn_cast<mlir::RankedTensorType>(value.getType());
  return type ? type.getRank() : 0;
}

bool IsPerChannel(Value value) {
  return llvm::isa<mlir::quant::UniformQuantizedPerAxisType>(mlir::getElementTypeOrSelf(value));
}

double ScaleOf(Value value) {
  auto type = llvm::dyn_cast<mlir::quant::UniformQuantizedType>(mlir::getElementTypeOrSelf(value));
  return type ? type.getScale() : 0;
}

// The operand whose type picks the kernel.
Value MainOperand(Operation* op) {
  for (const auto [index, operand] : llvm::enumerate(op->getOperands())) {
    if (BuiltinOf(op)->RoleOf(index) == Role::kData) return operand;
  }
  return op->getNumOperands() > 0 ? op->getOperand(0) : Value();
}

// Int8 weights that meet float data.
int HybridVersion(Operation* op) {
  const size_t position = KindOf(op) == kUnidirectionalSequenceLstm ? 2 : 1;
  const Value weights = OptionalOperand(op, position);
  if (!weights || StoredType(weights.getType()) != kInt8 ||
      StoredType(op->getOperand(0).getType()) != kFloat32) {
    return 1;
  }
  const bool asymmetric = IntOption(op, "asymmetric_quantize_inputs") != 0;
  switch (KindOf(op)) {
    case kConv2d:
      return IsPerChannel(weights) ? 5 : 2;
    case kDepthwiseConv2d:
      return IsPerChannel(weights) ? 6 : 4;
    case kFullyConnected:
      if (IsPerChannel(weights)) return 12;
      return asymmetric ? 9 : 3;
    case kBatchMatMul:
      return asymmetric ? 4 : 1;
    case kSvdf:
      return asymmetric ? 4 : 2;
    case kUnidirectionalSequenceLstm:
    case kUnidirectionalSequenceRnn:
      return asymmetric ? 3 : 2;
    default:
      return 1;
  }
}

int CastVersion(DType dtype) {
  constexpr std::pair<DType, int> kVersions[] = {
      {kUInt32, 2}, {kInt8, 3}, {kUInt16, 4}, {kFloat16, 5}, {kFloat64, 5}, {kBFloat16, 7},
  };
  const auto* found = std::ranges::find(kVersions, dtype, &std::pair<DType, int>::first);
  return found == std::end(kVersions) ? 1 : found->second;
}

bool IsGrouped(Operation* convolution) {
  const auto channels = [&](int operand) {
    auto type = llvm::cast<mlir::ShapedType>(convolution->getOperand(operand).getType());
    return type.hasRank() && type.getRank() > 0 ? type.getShape().back()
                                                : mlir::ShapedType::kDynamic;
  };
  return !mlir::ShapedType::isDynamic(channels(0)) && channels(0) != channels(1);
}

// The newest among versions that each hold under a condition.
int Newest(std::initializer_list<std::pair<bool, int>> conditions) {
  int newest = 1;
  for (const auto& [holds, version] : conditions) newest = std::max(newest, holds ? version : 1);
  return newest;
}

// What options and the other operands call for.
int FeatureVersion(Operation* op) {
  const auto has = [&](llvm::StringRef option) { return IntOption(op, option) != 0; };
  const auto type = [&](size_t operand) { return StoredType(op->getOperand(operand).getType()); };
  const auto is_plain_int16 = [&] { return type(0) == kInt16 && ScaleOf(op->getOperand(0)) == 0; };
  switch (KindOf(op)) {
    case kAbs:
      return Newest({{is_plain_int16(), 4}});
    case kAdd:
      return Newest({{is_plain_int16(), 5}});
    case kBatchToSpaceNd:
    case kSpaceToBatchNd:
      return Newest({{RankOf(op->getOperand(0)) != 4, 3}});
    case kBroadcastTo:
      return 2;
    case kCast:
      return std::max(CastVersion(type(0)), CastVersion(StoredType(op->getResult(0).getType())));
    case kConv2d:
      return Newest({{IsGrouped(op), 6}});
    case kDepthwiseConv2d:
      return Newest({{IntOption(op, "dilation_h_factor") != 1, 2},
                     {IntOption(op, "dilation_w_factor") != 1, 2}});
    case kDequantize:
      return Newest({{IsPerChannel(op->getOperand(0)), 5}});
    case kDynamicUpdateSlice:
      return Newest({{type(2) == kInt64, 2}});
    case kEmbeddingLookup:
      return Newest({{IsPerChannel(op->getOperand(1)), 4}});
    case kFakeQuant:
      return Newest({{has("narrow_range"), 2}});
    case kFullyConnected:
      return Newest({{has("keep_num_dims"), 5}, {op->getNumOperands() == 2, 6}});
    case kGather:
      return Newest({{has("batch_dims"), 5}, {type(1) == kInt16, 6}});
    case kGatherNd:
      return Newest({{type(1) == kInt16, 4}});
    case kMul: {
      const double product = ScaleOf(op->getOperand(0)) * ScaleOf(op->getOperand(1));
      return Newest(
          {{product > 0 && product >= ScaleOf(op->getResult(0)), 3}, {is_plain_int16(), 7}});
    }
    case kQuantize:
      return Newest({{StoredType(op->getResult(0).getType()) == kInt16, 2},
                     {IsPerChannel(op->getResult(0)), 3}});
    case kResizeBilinear:
      return Newest({{has("half_pixel_centers"), 3}});
    case kResizeNearestNeighbor:
      return Newest({{has("half_pixel_centers") || has("align_corners"), 3}});
    case kStridedSlice:
      return Newest({{has("ellipsis_mask") || has("new_axis_mask"), 6}, {has("offset"), 8}});
    case kTransposeConv:
      return Newest({{OptionalOperand(op, 3) != nullptr, 3},
                     {StringOption(op, kActivationOption) != "NONE", 4}});
    case kUnidirectionalSequenceLstm:
      return Newest({{has("diagonal_recurrent_tensors"), 4}});
    default:
      return 1;
  }
}

}  // namespace

DType StoredType(mlir::Type type) {
  const mlir::Type element = mlir::getElementTypeOrSelf(type);
  auto quantized = llvm::dyn_cast<mlir::quant::QuantizedType>(element);
  if (!quantized) return tf::DTypeOf(element).value_or(kInvalid);
  const auto signedness =
      quantized.isSigned() ? mlir::IntegerType::Signless : mlir::IntegerType::Unsigned;
  return StoredType(mlir::IntegerType::get(type.getContext(),
                                           quantized.getStorageTypeIntegralWidth(), signedness));
}

int VersionOf(Operation* op) {
  const Kind kind = KindOf(op);
  const Value data = MainOperand(op);
  if (!data) return 1;

  int version = std::max(FeatureVersion(op), HybridVersion(op));
  const DType dtype = StoredType(data.getType());
  for (const TypeRule& rule : kTypeRules) {
    if (rule.dtype == dtype && llvm::is_contained(rule.kinds, kind)) {
      version = std::max(version, rule.version);
    }
  }
  const int64_t rank =
      std::max(RankOf(data), op->getNumResults() > 0 ? RankOf(op->getResult(0)) : 0);
  for (const RankRule& rule : kRankRules) {
    if (rank >= rule.rank && llvm::is_contained(rule.kinds, kind)) {
      version = std::max(version, rule.version);
    }
  }
  return version;
}

}  // namespace weir::tfl
