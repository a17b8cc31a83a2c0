#include "compiler/lite/builder/kernel_types.h"

#include <algorithm>
#include <initializer_list>

#include "runtime/core/status.h"

namespace weir::lite {
namespace {

using enum DType;
using enum tfl::Kind;

struct Kernels {
  std::initializer_list<DType> dtypes;
  std::initializer_list<tfl::Kind> kinds;
};

// These only move elements, so any type of the same size will do.
constexpr Kernels kMovers[] = {
    {{kFloat32, kInt32, kInt64, kUInt8, kInt8, kInt16, kBool, kString},
     {kGather, kGatherNd, kSlice, kStridedSlice}},
    {{kFloat32, kInt32, kInt64, kUInt8, kInt8, kInt16, kBool},
     {kConcatenation, kReverseV2, kSelect, kSelectV2, kTranspose}},
    {{kFloat32, kInt32, kInt64, kUInt8, kInt8, kBool, kString}, {kTile}},
    {{kFloat32, kInt32, kInt64, kInt8, kInt16, kBool, kString}, {kFill}},
    {{kFloat32, kInt32, kInt64, kInt8, kBool}, {kDynamicUpdateSlice}},
    {{kFloat32, kUInt8, kInt8, kInt16}, {kResizeNearestNeighbor}},
    {{kFloat32, kInt32, kInt64, kUInt8, kInt8, kBool}, {kOneHot}},
    {{kFloat32, kInt32, kUInt8, kInt8, kInt16, kBool}, {kUnpack}},
    {{kFloat32, kInt32, kInt64, kUInt8, kInt8},
     {kDepthToSpace, kMatrixDiag, kMatrixSetDiag, kMirrorPad, kPack, kSpaceToDepth, kSparseToDense,
      kSplit, kSplitV}},
    {{kFloat32, kInt32, kInt64},
     {kBatchToSpaceNd, kPad, kPadV2, kReverseSequence, kSpaceToBatchNd, kZerosLike}},
};

// Kernels that take narrow integers here would treat them as quantised. Any that is in no list
// takes float32 alone.
constexpr Kernels kCalculators[] = {
    {{kFloat32, kInt32},
     {kAbs, kAddN, kDiv, kFloorDiv, kPow, kSegmentSum, kSquaredDifference, kUnsortedSegmentMax,
      kUnsortedSegmentMin, kUnsortedSegmentProd, kUnsortedSegmentSum}},
    {{kFloat32, kInt32, kInt64},
     {kAdd, kCumsum, kFloorMod, kGreater, kGreaterEqual, kLess, kLessEqual, kMaximum, kMean,
      kMinimum, kNeg, kReduceMax, kReduceMin, kReduceProd, kScatterNd, kSub, kSum}},
    {{kFloat32, kInt32, kInt64, kComplex64}, {kMul}},
    {{kFloat32, kInt32, kInt64, kBool, kString}, {kEqual, kNotEqual}},
    {{kFloat32, kInt32, kInt64, kUInt8, kInt8, kInt16}, {kTopKV2, kUnique}},
    {{kFloat32, kInt32, kUInt8, kInt8, kBool}, {kArgMax, kArgMin}},
    {{kFloat32, kInt32, kInt64, kUInt8, kInt8, kUInt32, kBool}, {kWhere}},
    {{kFloat32, kFloat64}, {kAtan2}},
    {{kFloat32, kFloat64, kInt32}, {kSign}},
    {{kFloat32, kFloat64, kInt32, kInt64}, {kBucketize}},
    {{kInt8, kUInt8, kInt16, kUInt16, kInt32, kUInt32}, {kBitwiseXor, kRightShift}},
    {{kBool}, {kLogicalAnd, kLogicalNot, kLogicalOr, kReduceAll, kReduceAny}},
    {{kComplex64, kComplex128}, {kComplexAbs, kImag, kReal}},
    {{kBool, kInt8, kUInt8, kInt16, kUInt16, kInt32, kUInt32, kInt64, kFloat16, kBFloat16, kFloat32,
      kFloat64, kComplex64},
     {kCast}},
};

// These never look at an element.
constexpr tfl::Kind kIndifferent[] = {
    kAssignVariable, kBitcast,         kCustom, kDequantize, kEmbeddingLookup, kExpandDims,
    kHashtableFind,  kHashtableImport, kRank,   kReshape,    kShape,           kSqueeze,
};

const Kernels* Find(std::span<const Kernels> table, tfl::Kind kind) {
  const auto found = std::ranges::find_if(
      table, [&](const Kernels& row) { return std::ranges::count(row.kinds, kind) > 0; });
  return found == table.end() ? nullptr : &*found;
}

// A type that holds every value of `dtype`.
DType Wider(DType dtype) {
  if (dtype == kFloat16 || dtype == kBFloat16) return kFloat32;
  if (dtype == kUInt32) return kInt64;
  const bool is_narrow = dtype == kBool || (IsInteger(dtype) && SizeOf(dtype) < SizeOf(kInt32));
  return is_narrow ? kInt32 : kInvalid;
}

}  // namespace

Carrier CarrierFor(tfl::Kind kind, DType dtype) {
  if (std::ranges::count(kIndifferent, kind) > 0) return {dtype};
  if (kind == kBroadcastTo && IsPlainData(dtype)) return {dtype};

  const Kernels* mover = Find(kMovers, kind);
  const Kernels* row = mover != nullptr ? mover : Find(kCalculators, kind);
  const auto takes = [&](DType candidate) {
    return row != nullptr ? std::ranges::count(row->dtypes, candidate) > 0 : candidate == kFloat32;
  };
  if (takes(dtype)) return {dtype};
  for (const DType same_size : {kInt32, kInt64}) {
    if (mover != nullptr && SizeOf(dtype) == SizeOf(same_size) && takes(same_size)) {
      return {same_size, true};
    }
  }
  if (takes(Wider(dtype))) return {Wider(dtype)};
  Unsupported("TensorFlow Lite's ", tfl::BuiltinOf(kind).name, " does not take ", dtype);
}

}  // namespace weir::lite
