// The `tfl` ops that are one `tf` op with the same operands, and options of the same names.

#include <algorithm>
#include <span>

#include "compiler/dialect/tf/dialect.h"
#include "compiler/lite/raise/rules.h"
#include "compiler/ops/op_def.h"

namespace weir::lite::raise {
namespace {

using enum tfl::Kind;

struct Counterpart {
  tfl::Kind kind;
  llvm::StringLiteral op_type;
};

// These compute on the numbers that quantised operands stand for.
constexpr Counterpart kOnNumbers[] = {
    {kAbs, "Abs"},
    {kAdd, "AddV2"},
    {kAddN, "AddN"},
    {kAtan2, "Atan2"},
    {kBucketize, "Bucketize"},
    {kCeil, "Ceil"},
    {kComplexAbs, "ComplexAbs"},
    {kCos, "Cos"},
    {kCumsum, "Cumsum"},
    {kDiv, "Div"},
    {kElu, "Elu"},
    {kEqual, "Equal"},
    {kExp, "Exp"},
    {kFakeQuant, "FakeQuantWithMinMaxArgs"},
    {kFloor, "Floor"},
    {kFloorDiv, "FloorDiv"},
    {kFloorMod, "FloorMod"},
    {kGreater, "Greater"},
    {kGreaterEqual, "GreaterEqual"},
    {kImag, "Imag"},
    {kLeakyRelu, "LeakyRelu"},
    {kLess, "Less"},
    {kLessEqual, "LessEqual"},
    {kLocalResponseNormalization, "LRN"},
    {kLog, "Log"},
    {kLogSoftmax, "LogSoftmax"},
    {kLogistic, "Sigmoid"},
    {kMatrixDiag, "MatrixDiag"},
    {kMean, "Mean"},
    {kMul, "Mul"},
    {kMultinomial, "Multinomial"},
    {kNeg, "Neg"},
    {kNonMaxSuppressionV4, "NonMaxSuppressionV4"},
    {kNonMaxSuppressionV5, "NonMaxSuppressionV5"},
    {kNotEqual, "NotEqual"},
    {kPow, "Pow"},
    {kReal, "Real"},
    {kReduceProd, "Prod"},
    {kRelu, "Relu"},
    {kRelu6, "Relu6"},
    {kResizeBilinear, "ResizeBilinear"},
    {kRfft2d, "RFFT2D"},
    {kRound, "Round"},
    {kRsqrt, "Rsqrt"},
    {kScatterNd, "ScatterNd"},
    {kSegmentSum, "SegmentSum"},
    {kSign, "Sign"},
    {kSin, "Sin"},
    {kSpaceToBatchNd, "SpaceToBatchND"},
    {kSqrt, "Sqrt"},
    {kSquare, "Square"},
    {kSquaredDifference, "SquaredDifference"},
    {kSub, "Sub"},
    {kSum, "Sum"},
    {kTanh, "Tanh"},
    {kUnsortedSegmentMax, "UnsortedSegmentMax"},
    {kUnsortedSegmentMin, "UnsortedSegmentMin"},
    {kUnsortedSegmentProd, "UnsortedSegmentProd"},
    {kUnsortedSegmentSum, "UnsortedSegmentSum"},
    {kZerosLike, "ZerosLike"},
};

// These choose among their operands' elements.
constexpr Counterpart kMoving[] = {
    {kBatchToSpaceNd, "BatchToSpaceND"},
    {kBroadcastTo, "BroadcastTo"},
    {kDepthToSpace, "DepthToSpace"},
    {kDynamicUpdateSlice, "XlaDynamicUpdateSlice"},
    {kExpandDims, "ExpandDims"},
    {kFill, "Fill"},
    {kGatherNd, "GatherNd"},
    {kMatrixSetDiag, "MatrixSetDiag"},
    {kMaximum, "Maximum"},
    {kMinimum, "Minimum"},
    {kMirrorPad, "MirrorPad"},
    {kOneHot, "OneHot"},
    {kPack, "Pack"},
    {kPadV2, "PadV2"},
    {kReduceMax, "Max"},
    {kReduceMin, "Min"},
    {kResizeNearestNeighbor, "ResizeNearestNeighbor"},
    {kReverseSequence, "ReverseSequence"},
    {kReverseV2, "ReverseV2"},
    {kSelect, "Select"},
    {kSelectV2, "SelectV2"},
    {kSlice, "Slice"},
    {kSpaceToDepth, "SpaceToDepth"},
    {kSparseToDense, "SparseToDense"},
    {kSplit, "Split"},
    {kSplitV, "SplitV"},
    {kSqueeze, "Squeeze"},
    {kStridedSlice, "StridedSlice"},
    {kTile, "Tile"},
    {kTopKV2, "TopKV2"},
    {kTranspose, "Transpose"},
    {kUnique, "Unique"},
    {kUnpack, "Unpack"},
};

// These take no notice of quantisation.
constexpr Counterpart kOnStorage[] = {
    {kArgMax, "ArgMax"},
    {kArgMin, "ArgMin"},
    {kAssignVariable, "AssignVariableOp"},
    {kBitcast, "Bitcast"},
    {kBitwiseXor, "BitwiseXor"},
    {kBroadcastArgs, "BroadcastArgs"},
    {kCast, "Cast"},
    {kDensify, "Identity"},
    {kHashtableFind, "LookupTableFindV2"},
    {kHashtableImport, "LookupTableImportV2"},
    {kLogicalAnd, "LogicalAnd"},
    {kLogicalNot, "LogicalNot"},
    {kLogicalOr, "LogicalOr"},
    {kRandomStandardNormal, "RandomStandardNormal"},
    {kRandomUniform, "RandomUniform"},
    {kRange, "Range"},
    {kRank, "Rank"},
    {kReadVariable, "ReadVariableOp"},
    {kReduceAll, "All"},
    {kReduceAny, "Any"},
    {kRightShift, "RightShift"},
    {kShape, "Shape"},
    {kWhere, "Where"},
};

const Counterpart* Find(std::span<const Counterpart> table, tfl::Kind kind) {
  const auto found = std::ranges::find(table, kind, &Counterpart::kind);
  return found == table.end() ? nullptr : &*found;
}

void CopyOptions(Node& node, mlir::Operation* to) {
  const ops::Signature& signature = tf::DefinitionOf(to)->signature();
  for (const mlir::NamedAttribute option : node.op()->getAttrs()) {
    const llvm::StringRef name =
        option.getName() == "radius" ? "depth_radius" : option.getName().strref();
    if (signature.FindAttr(name) != nullptr && !signature.IsDerived(name)) {
      to->setAttr(name, option.getValue());
    }
  }
  if (constexpr llvm::StringLiteral kPad = "pad_to_max_output_size";
      signature.FindAttr(kPad) != nullptr) {
    to->setAttr(kPad, node.getBoolAttr(true));
  }
}

void Raise(Node& node, const Counterpart& counterpart, bool as_stored) {
  const tfl::Builtin& builtin = *tfl::BuiltinOf(node.op());
  llvm::SmallVector<Value> operands;
  for (size_t i = 0; i < node.op()->getNumOperands(); ++i) {
    const bool is_index = builtin.RoleOf(i) == tfl::Role::kIndex;
    operands.push_back(as_stored || is_index ? node.Stored(i) : node.Real(i));
  }
  if (builtin.kind == kStridedSlice && node.IntOption("offset") != 0) {
    operands[2] = node.Apply("AddV2", {operands[1], operands[2]});
  }

  llvm::SmallVector<mlir::Type> types;
  for (size_t i = 0; i < node.op()->getNumResults(); ++i) {
    const bool is_real = !as_stored && node.ResultScheme(i);
    types.push_back(node.Unshaped(is_real ? DType::kFloat32 : node.ResultDType(i)));
  }
  mlir::Operation* raised = node.TfBuilder::Node(counterpart.op_type, types, operands);
  CopyOptions(node, raised);
  for (const auto [i, result] : llvm::enumerate(raised->getResults())) {
    if (as_stored) {
      node.SetStored(result, i);
    } else {
      node.SetActivated(result, i);
    }
  }
}

}  // namespace

bool KeepsScheme(const Node& node) {
  const std::optional<Scheme> scheme =
      node.op()->getNumResults() > 0 ? node.ResultScheme() : std::nullopt;
  if (scheme && scheme->is_per_axis()) return false;
  const tfl::Builtin& builtin = *tfl::BuiltinOf(node.op());
  for (size_t i = 0; i < node.op()->getNumOperands(); ++i) {
    if (builtin.RoleOf(i) != tfl::Role::kIndex && node.SchemeOf(i) != scheme) return false;
  }
  return true;
}

bool RaiseCounterpart(Node& node) {
  const tfl::Kind kind = tfl::KindOf(node.op());
  if (const Counterpart* computing = Find(kOnNumbers, kind)) {
    Raise(node, *computing, /*as_stored=*/false);
  } else if (const Counterpart* moving = Find(kMoving, kind)) {
    Raise(node, *moving, KeepsScheme(node));
  } else if (const Counterpart* plain = Find(kOnStorage, kind)) {
    Raise(node, *plain, /*as_stored=*/true);
  } else {
    return false;
  }
  return true;
}

}  // namespace weir::lite::raise
