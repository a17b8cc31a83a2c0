// Ops that make, measure and rearrange tensors.

#include <algorithm>
#include <bit>

#include "compiler/lite/legalize/rule.h"
#include "compiler/ops/slice_notation.h"

namespace weir::lite {
namespace {

using enum Kind;

constexpr int64_t kMostSlicedAxes = 5;
constexpr int64_t kImageRank = 4;

void OnlyUpToRank(Value x, int64_t limit) {
  if (HasRank(x) && RankOf(x) > limit) {
    Unsupported("TensorFlow Lite's kernel takes at most ", limit, " axes");
  }
}

// From the front, if the rank is known.
int64_t AxisOf(int64_t axis, Value x) { return HasRank(x) ? FromFront(axis, RankOf(x)) : axis; }

int64_t AxisInput(Node& n, unsigned index, Value x) {
  return AxisOf(KnownInts(n.In(index)).at(0), x);
}

// The builtin of one data input and any number of indices, in TensorFlow's order.
Rule Indexed(Kind kind, int64_t most_axes) {
  return [=](Node& n) {
    OnlyUpToRank(n.In(), most_axes);
    Values operands = {n.In()};
    for (unsigned index = 1; index < n.inputs().size(); ++index)
      operands.push_back(n.Indices(index));
    return n.As(kind, operands);
  };
}

// Whether the result's type says enough to reshape to.
bool TypeGivesShape(Value result) {
  if (!HasRank(result)) return false;
  const Ints shape = ShapeOf(result);
  return HasFixedShape(result) || (llvm::count(shape, kOpen) == 1 && !llvm::is_contained(shape, 0));
}

Values ReshapeLike(Node& n, Kind kind) {
  if (TypeGivesShape(n.Out())) return {n.Reshape(n.In(), ShapeOf(n.Out()))};
  if (kind != kSqueeze) return n.As(kind, {n.In(), n.Indices(1)});
  const mlir::Attribute axes = n.ops().getI64ArrayAttr(n.IntsAttr("squeeze_dims"));
  return n.As(kSqueeze, n.In(), {{"squeeze_dims", axes}});
}

Values Shapes(Node& n) {
  Values shapes;
  for (const auto [x, result] : llvm::zip(n.inputs(), n.op()->getResults())) {
    shapes.push_back(HasFixedShape(x) ? n.Cast(n.Vector(ShapeOf(x)), DTypeOf(result))
                                      : n.Op(kShape, result.getType(), x));
  }
  return shapes;
}

Values FillLike(Node& n, double value) {
  const Value shape =
      n.Op(kShape, n.TensorOf(DType::kInt32, {HasRank(n.In()) ? RankOf(n.In()) : kOpen}), n.In());
  const bool is_fixed = HasFixedShape(n.In());
  return n.As(kFill, {is_fixed ? n.Vector(ShapeOf(n.In())) : shape, n.ScalarLike(n.In(), value)});
}

Values Concatenate(Node& n, mlir::ValueRange parts, unsigned axis) {
  return n.As(kConcatenation, parts, {{"axis", AxisInput(n, axis, parts.front())}});
}

Values Pack(Node& n) {
  return n.As(kPack, n.inputs(),
              {{"values_count", n.inputs().size()}, {"axis", AxisOf(n.IntAttr("axis"), n.Out())}});
}

Values Unpack(Node& n) {
  return n.As(kUnpack, n.In(),
              {{"num", n.op()->getNumResults()}, {"axis", AxisOf(n.IntAttr("axis"), n.In())}});
}

// For the kernels that take their axis as a tensor.
Value AxisTensor(Node& n, unsigned index, Value x) {
  return IsKnown(n.In(index)) ? n.Int(AxisInput(n, index, x)) : n.Indices(index);
}

Values Split(Node& n) {
  return n.As(kSplit, {AxisTensor(n, 0, n.In(1)), n.In(1)},
              {{"num_splits", n.op()->getNumResults()}});
}

Values SplitV(Node& n) {
  return n.As(kSplitV, {n.In(), n.Indices(1), AxisTensor(n, 2, n.In())},
              {{"num_splits", n.op()->getNumResults()}});
}

// The kernel misreads some uses of `...` and of new axes, so this spells them out.
Values SpelledOutSlice(Node& n) {
  using Term = ops::SliceTerm;
  const Value given[] = {n.Indices(1), n.Indices(2), n.Indices(3)};
  Sizes bounds[std::size(given)];
  int64_t begin_mask = 0;
  int64_t end_mask = 0;
  int64_t shrink_mask = 0;
  Ints new_axes;
  Ints shape;
  for (const Term& term :
       ops::SliceTerms(n.attributes(), FixedShapeOf(given[0]).at(0), RankOf(n.In()))) {
    const auto result_axis = static_cast<int64_t>(shape.size() + new_axes.size());
    if (term.kind == Term::Kind::kNewAxis) {
      new_axes.push_back(result_axis);
      continue;
    }
    const int64_t bit = int64_t{1} << bounds[0].size();
    if (term.kind == Term::Kind::kIndex) {
      shrink_mask |= bit;
    } else {
      begin_mask |= term.has_begin ? 0 : bit;
      end_mask |= term.has_end ? 0 : bit;
      shape.push_back(ShapeOf(n.Out()).at(result_axis));
    }
    for (auto [vector, sizes] : llvm::zip(given, bounds)) {
      if (term.kind == Term::Kind::kWhole) {
        sizes.emplace_back(1);
      } else {
        sizes.push_back(IsKnown(vector) ? Size(KnownInts(vector).at(term.position))
                                        : Size(n.Gather(vector, n.Int(term.position))));
      }
    }
  }

  Value x = n.In();
  const Ints strides = NumbersOf(bounds[2]);
  if (std::popcount(static_cast<uint64_t>(begin_mask & end_mask)) < RankOf(x) ||
      llvm::count(strides, 1) < RankOf(x)) {
    x = n.Op(
        kStridedSlice, WithShape(x, shape),
        {x, n.Vector(bounds[0]), n.Vector(bounds[1]), n.Vector(bounds[2])},
        {{"begin_mask", begin_mask}, {"end_mask", end_mask}, {"shrink_axis_mask", shrink_mask}});
  }
  Sizes sizes = n.SizesOf(x);
  for (const int64_t axis : new_axes) sizes.insert(sizes.begin() + axis, 1);
  return {n.Reshape(x, sizes)};
}

Values StridedSlice(Node& n) {
  OnlyUpToRank(n.In(), kMostSlicedAxes);
  if (n.IntAttr("ellipsis_mask") != 0 || n.IntAttr("new_axis_mask") != 0) return SpelledOutSlice(n);
  llvm::SmallVector<Setting> masks;
  for (const char* mask : {"begin_mask", "end_mask", "shrink_axis_mask"})
    masks.emplace_back(mask, n.IntAttr(mask));
  return n.As(kStridedSlice, {n.In(), n.Indices(1), n.Indices(2), n.Indices(3)}, masks);
}

Values Transpose(Node& n) {
  if (!IsKnown(n.In(1)) || !HasRank(n.In())) return n.As(kTranspose, {n.In(), n.Indices(1)});
  Ints permutation = KnownInts(n.In(1));
  for (int64_t& axis : permutation) axis = FromFront(axis, RankOf(n.In()));
  return {n.Transpose(n.In(), permutation)};
}

Values PadWithValue(Node& n) {
  OnlyUpToRank(n.In(), kMostSlicedAxes);
  return n.As(kPadV2, {n.In(), n.Indices(1), n.In(2)});
}

// The kernels take indices of 32 or 64 bits.
Value Positions(Node& n, unsigned index) {
  return DTypeOf(n.In(index)) == DType::kInt64 ? n.In(index) : n.Indices(index);
}

Values Gather(Node& n) {
  const bool has_axis = n.inputs().size() > 2;
  int64_t batch_dims = has_axis ? n.IntAttr("batch_dims") : 0;
  if (batch_dims < 0) batch_dims += RankOf(n.In(1));
  const int64_t axis = has_axis ? AxisInput(n, 2, n.In()) : 0;
  return n.As(kGather, {n.In(), Positions(n, 1)},
              {{"axis", axis == 0 ? batch_dims : axis}, {"batch_dims", batch_dims}});
}

Values Reverse(Node& n) {
  if (!IsKnown(n.In(1)) && ShapeOf(n.In(1)) == Ints{1})
    return n.As(kReverseV2, {n.In(), n.Indices(1)});
  Ints axes = KnownInts(n.In(1));
  for (int64_t& axis : axes) axis = FromFront(axis, RankOf(n.In()));
  return {n.Reverse(n.In(), axes)};
}

Values ReverseSequence(Node& n) {
  return n.As(kReverseSequence, {n.In(), n.In(1)},
              {{"seq_dim", n.IntAttr("seq_dim")}, {"batch_dim", n.IntAttr("batch_dim")}});
}

Values OneHot(Node& n) {
  return n.As(kOneHot, {Positions(n, 0), n.In(1), n.In(2), n.In(3)}, {{"axis", n.IntAttr("axis")}});
}

Values Blocks(Node& n, Kind kind) {
  OnlyIf(n.TextAttr("data_format") == "NHWC", "TensorFlow Lite's images have their channels last");
  return n.As(kind, n.In(), {{"block_size", n.IntAttr("block_size")}});
}

Values Batches(Node& n, Kind kind) {
  const int64_t rank = RankOf(n.In());
  OnlyIf((rank == kImageRank || rank == kImageRank - 1) && ShapeOf(n.In(1)) == Ints{rank - 2},
         "TensorFlow Lite's kernel takes one or two spatial axes");
  return n.As(kind, {n.In(), n.Indices(1), n.Indices(2)});
}

Values SquareBatches(Node& n, Kind kind) {
  return n.As(kind, {n.In(), n.Vector(Ints(2, n.IntAttr("block_size"))), n.Indices(1)});
}

// Writing one row is what a loop does to a list.
Values TensorScatterUpdate(Node& n) {
  OnlyIf(ShapeOf(n.In(1)) == Ints{1, 1}, "it writes more than a row");
  Sizes starts(RankOf(n.In()), 0);
  starts.at(0) = n.Reshape(n.Indices(1), Ints{});
  return n.As(kDynamicUpdateSlice, {n.In(), n.In(2), n.Vector(starts)});
}

Values SparseToDense(Node& n) {
  OnlyUpToRank(n.Out(), kImageRank);
  return n.As(kSparseToDense, n.inputs(), {{"validate_indices", false}});
}

Values Range(Node& n) {
  // The kernel adds up the steps, and for floats so adds up their errors too.
  const bool is_fixed = llvm::all_of(n.inputs(), IsKnown);
  OnlyIf(!is_fixed || !IsFloat(DTypeOf(n.In())), "its elements are known");
  const DType dtype = DTypeOf(n.In());
  OnlyIf(dtype == DType::kInt32 || dtype == DType::kInt64 || dtype == DType::kFloat32,
         "TensorFlow Lite's range gives int32, int64 or float32");
  return n.As(kRange, n.inputs());
}

}  // namespace

void AddArrayRules(Rules& rules) {
  constexpr int64_t kAnyRank = 8;
  rules["BatchToSpace"] = [](Node& n) { return SquareBatches(n, kBatchToSpaceNd); };
  rules["BatchToSpaceND"] = [](Node& n) { return Batches(n, kBatchToSpaceNd); };
  rules["Bitcast"] = [](Node& n) { return n.As(kBitcast, n.In()); };
  rules["BroadcastArgs"] = [](Node& n) { return n.As(kBroadcastArgs, n.inputs()); };
  rules["BroadcastTo"] = Indexed(kBroadcastTo, kAnyRank);
  rules["Concat"] = [](Node& n) { return Concatenate(n, n.inputs().drop_front(), 0); };
  rules["ConcatV2"] = [](Node& n) {
    return Concatenate(n, n.inputs().drop_back(), n.inputs().size() - 1);
  };
  rules["DepthToSpace"] = [](Node& n) { return Blocks(n, kDepthToSpace); };
  rules["ExpandDims"] = [](Node& n) { return ReshapeLike(n, kExpandDims); };
  rules["Fill"] = [](Node& n) { return n.As(kFill, n.inputs()); };
  rules["Gather"] = rules["GatherV2"] = Gather;
  rules["GatherNd"] = [](Node& n) { return n.As(kGatherNd, {n.In(), Positions(n, 1)}); };
  rules["MatrixDiag"] = [](Node& n) { return n.As(kMatrixDiag, n.In()); };
  rules["MatrixSetDiag"] = [](Node& n) { return n.As(kMatrixSetDiag, n.inputs()); };
  rules["MirrorPad"] = [](Node& n) {
    return n.As(kMirrorPad, {n.In(), n.Indices(1)}, {{"mode", n.TextAttr("mode")}});
  };
  rules["OneHot"] = OneHot;
  rules["OnesLike"] = [](Node& n) { return FillLike(n, 1); };
  rules["Pack"] = Pack;
  rules["Pad"] = Indexed(kPad, kMostSlicedAxes);
  rules["PadV2"] = PadWithValue;
  rules["Range"] = Range;
  rules["Rank"] = [](Node& n) { return n.As(kRank, n.In()); };
  rules["Reshape"] = [](Node& n) { return ReshapeLike(n, kReshape); };
  rules["ReverseSequence"] = ReverseSequence;
  rules["ReverseV2"] = Reverse;
  rules["ScatterNd"] = [](Node& n) {
    return n.As(kScatterNd, {n.Indices(0), n.In(1), n.Indices(2)});
  };
  rules["Shape"] = rules["ShapeN"] = Shapes;
  rules["Size"] = [](Node& n) {
    return Values{n.Cast(n.Int(n.Product(n.SizesOf(n.In()))), DTypeOf(n.Out()))};
  };
  rules["Slice"] = Indexed(kSlice, kMostSlicedAxes);
  rules["SpaceToBatch"] = [](Node& n) { return SquareBatches(n, kSpaceToBatchNd); };
  rules["SpaceToBatchND"] = [](Node& n) { return Batches(n, kSpaceToBatchNd); };
  rules["SpaceToDepth"] = [](Node& n) { return Blocks(n, kSpaceToDepth); };
  rules["SparseToDense"] = SparseToDense;
  rules["Split"] = Split;
  rules["SplitV"] = SplitV;
  rules["Squeeze"] = [](Node& n) { return ReshapeLike(n, kSqueeze); };
  rules["StridedSlice"] = StridedSlice;
  rules["TensorScatterUpdate"] = TensorScatterUpdate;
  rules["Tile"] = Indexed(kTile, kAnyRank);
  rules["Transpose"] = Transpose;
  rules["Unique"] = [](Node& n) { return n.As(kUnique, n.In()); };
  rules["Unpack"] = Unpack;
  rules["Where"] = [](Node& n) { return n.As(kWhere, n.In()); };
  rules["XlaDynamicUpdateSlice"] = [](Node& n) {
    return n.As(kDynamicUpdateSlice, {n.In(), n.In(1), n.Indices(2)});
  };
  rules["ZerosLike"] = [](Node& n) {
    return HasFixedShape(n.In()) ? FillLike(n, 0) : n.As(kZerosLike, n.In());
  };
}

}  // namespace weir::lite
