#include "compiler/bridge/spmd/tile_computation.h"

#include <optional>
#include <utility>

#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/support/tensor_attribute.h"

namespace weir::spmd {
namespace {

using hlo::Array;
using hlo::Arrays;
using stablehlo::OpKind;
using Tiles = std::vector<Tile>;

// Of a reduction whose body is the one op `kind`, if partitions can share it by an all-reduce.
std::optional<Array> IdentityOf(OpKind kind, DType dtype, hlo::Builder& builder) {
  switch (kind) {
    case OpKind::kAdd:
    case OpKind::kOr:
    case OpKind::kXor:
      return builder.Scalar(dtype, 0);
    case OpKind::kMultiply:
      return builder.Scalar(dtype, 1);
    case OpKind::kAnd:
      return builder.Scalar(dtype, -1);
    case OpKind::kMaximum:
      return IsComplex(dtype) ? std::nullopt : std::optional(builder.Lowest(dtype));
    case OpKind::kMinimum:
      return IsComplex(dtype) ? std::nullopt : std::optional(builder.Highest(dtype));
    default:
      return std::nullopt;
  }
}

hlo::Combiner CombinerOf(OpKind kind) {
  return [kind](Array a, Array b) { return hlo::Emitter::Of(a).Emit(kind, {a, b}, TypeOf(a)); };
}

class Computer : TileComputation {
 public:
  Computer(TileComputation computation, hlo::Emitter& emitter, Resharder& resharder)
      : TileComputation(std::move(computation)),
        emitter_(emitter),
        resharder_(resharder),
        attributes_(op->getAttrDictionary()) {
    attributes_.erase(hlo::kShardingAttribute);
    for (const ShardingRule::Term& term : rule.results) {
      results_.push_back({{}, ShapeOf(term.value), term.TilingUnder(splits)});
    }
    for (const auto& [factor, split] : llvm::zip_equal(rule.factors, splits)) {
      if (factor.is_reduced && split.cuts()) reduced_.push_back(split);
    }
  }

  Tiles Run() {
    switch (Cuts(splits) ? stablehlo::KindOf(op) : OpKind::kOther) {
      case OpKind::kConvolution:
        return Convolution(stablehlo::ConvolutionOp(op));
      case OpKind::kDot:
      case OpKind::kDotGeneral:
        return SumOfProducts();
      case OpKind::kDynamicSlice:
        Set("slice_sizes", ResultSizes());
        return Emit();
      case OpKind::kGather:
        return Gather(stablehlo::GatherOp(op));
      case OpKind::kIota:
        return Only(Iota(stablehlo::IotaOp(op).iota_dimension()));
      case OpKind::kPad:
        return Only(Pad(stablehlo::PadOp(op)));
      case OpKind::kReduce:
        return reduced_.empty() ? Emit() : Reduce(stablehlo::ReduceOp(op));
      case OpKind::kReduceWindow:
        return ReduceWindow();
      case OpKind::kReshape:
        return Only(Reshape());
      case OpKind::kSlice:
        return Only(Slice(stablehlo::SliceOp(op)));
      default:
        return Emit();
    }
  }

 private:
  // The op itself, on the operands and with the attributes as they are by now.
  Tiles Emit() {
    Arrays arrays;
    for (const Tile& operand : operands) arrays.push_back(operand.array);
    std::vector<hlo::ArrayType> types;
    for (const auto& [value, tile] : llvm::zip_equal(op->getResults(), results_)) {
      types.push_back(TileType(value, tile.tiling));
    }
    std::vector<hlo::Body> bodies(op->getNumRegions());
    mlir::IRMapping mapping = captures;
    for (auto [region, body] : llvm::zip_equal(op->getRegions(), bodies)) {
      body.region = std::make_unique<mlir::Region>();
      region.cloneInto(body.region.get(), mapping);
    }

    arrays = emitter_.EmitMany(stablehlo::KindOf(op), arrays, types, attributes_, bodies);
    for (auto [tile, array] : llvm::zip_equal(results_, arrays)) tile.array = array;
    return results_;
  }

  Tiles Only(Array array) {
    results_.front().array = array;
    return results_;
  }

  void Set(llvm::StringRef name, const Ints& values) {
    attributes_.set(name, mlir::DenseI64ArrayAttr::get(op->getContext(), values));
  }

  Ints ResultSizes() const { return TileShape(results_.front().shape, results_.front().tiling); }

  bool IsReduced(size_t operand, int64_t axis) const {
    const int64_t factor = rule.operands[operand].factors[axis];
    return factor != ShardingRule::kWhole && rule.factors[factor].is_reduced &&
           splits[factor].cuts();
  }

  void MaskReducedAxes(size_t operand, Array identity) {
    Tile& tile = operands[operand];
    for (int64_t axis = 0; axis < tile.array.rank(); ++axis) {
      if (IsReduced(operand, axis)) tile.array = resharder_.MaskPadding(tile, axis, identity);
    }
  }

  Tile Combine(const Tile& partial, OpKind kind) {
    if (reduced_.empty()) return partial;
    return resharder_.Combine(partial, reduced_, wanted, CombinerOf(kind));
  }

  // Both sides are masked, as padding may be a NaN.
  Tiles SumOfProducts() {
    for (const size_t side : {0, 1}) MaskReducedAxes(side, ScalarLike(operands[side].array, 0));
    return {Combine(Emit().front(), OpKind::kAdd)};
  }

  // Gives an operand all that the windows of its partition's results cover, padding included.
  void FetchWindows(Tile& tile, int64_t axis, const stablehlo::WindowDimension& window,
                    int64_t count, Array fill) {
    const bool is_padded = window.padding_low > 0 || window.padding_high > 0;
    tile.array = resharder_.Fetch(
        tile, axis,
        {.offset = -window.padding_low,
         .step = count * window.stride,
         .length = (count - 1) * window.stride + (window.size - 1) * window.window_dilation + 1,
         .fill = is_padded ? std::optional(fill) : std::nullopt});
  }

  // Keeps the padding of those of the window's `axes` that are whole.
  void SetPadding(const stablehlo::Window& window, llvm::ArrayRef<int64_t> axes) {
    Ints padding;
    for (const auto& [dimension, axis] : llvm::zip_equal(window, axes)) {
      const bool is_fetched = operands.front().tiling[axis].cuts();
      padding.push_back(is_fetched ? 0 : dimension.padding_low);
      padding.push_back(is_fetched ? 0 : dimension.padding_high);
    }
    attributes_.set("padding", ToElementsAttr(op->getContext(),
                                              Tensor::Of<int64_t>({std::ssize(axes), 2}, padding)));
  }

  Tiles Convolution(stablehlo::ConvolutionOp convolution) {
    const auto axes = convolution.dimension_numbers();
    const stablehlo::Window window = convolution.window();
    Tile& input = operands.front();
    for (const auto& [dimension, axis, result_axis] : llvm::zip_equal(
             window, axes.getInputSpatialDimensions(), axes.getOutputSpatialDimensions())) {
      if (!input.tiling[axis].cuts()) continue;
      FetchWindows(input, axis, dimension, ResultSizes()[result_axis], ScalarLike(input.array, 0));
    }
    SetPadding(window, axes.getInputSpatialDimensions());

    if (const int64_t groups = convolution.feature_group_count(); groups > 1) {
      const int64_t parts = input.tiling[axes.getInputFeatureDimension()].parts;
      attributes_.set("feature_group_count", mlir::Builder(op).getI64IntegerAttr(groups / parts));
    }
    return SumOfProducts();
  }

  Tiles ReduceWindow() {
    const stablehlo::Window window = stablehlo::WindowOf(op);
    const Ints axes = hlo::AxisRange(0, std::ssize(window));
    const size_t count = results_.size();
    for (size_t i = 0; i < count; ++i) {
      for (const int64_t axis : axes) {
        if (!operands[i].tiling[axis].cuts()) continue;
        FetchWindows(operands[i], axis, window[axis], ResultSizes()[axis],
                     operands[count + i].array);
      }
    }
    SetPadding(window, axes);
    return Emit();
  }

  Tiles Reduce(stablehlo::ReduceOp reduce) {
    const OpKind kind = stablehlo::SoleOpOf(reduce.body());
    const std::optional<Array> identity = IdentityOf(kind, operands[0].array.dtype(), emitter_);
    if (!identity) return ReduceTwice();

    // The initial value counts once, however many partitions there are.
    const Array initial = std::exchange(operands[1].array, *identity);
    MaskReducedAxes(0, *identity);
    Tile result = Combine(Emit().front(), kind);
    const std::optional<Tensor> known = hlo::TryEvaluate(initial);
    if (!known || !known->IdenticalTo(hlo::Evaluate(*identity))) {
      result.array = CombinerOf(kind)(result.array, FullLike(result.array, initial));
    }
    return {result};
  }

  // For any other body, the partial results are gathered and reduced again.
  Tiles ReduceTwice() {
    const size_t count = results_.size();
    for (size_t i = 0; i < count; ++i) MaskReducedAxes(i, operands[count + i].array);
    const Tiles partial = Emit();
    for (size_t i = 0; i < count; ++i) {
      operands[i].array = resharder_.Stack(partial[i], reduced_);
      operands[count + i].array = Convert(operands[count + i].array, partial[i].array.dtype());
    }
    Set("dimensions", {0});
    return Emit();
  }

  Array Iota(int64_t axis) {
    const hlo::ArrayType type = TileType(op->getResult(0), results_.front().tiling);
    const Split& split = results_.front().tiling[axis];
    if (!split.cuts()) return Emit().front().array;

    const Array index = emitter_.Iota(DType::kInt64, {type.shape[axis]}, 0) +
                        resharder_.StartOf(split, type.shape[axis].value());
    return BroadcastInDim(Convert(index, type.dtype), type.shape, {axis});
  }

  Array Slice(stablehlo::SliceOp slice) {
    Tile& tile = operands.front();
    const Ints sizes = ResultSizes();
    const Ints axes = hlo::AxisRange(0, std::ssize(sizes));
    // Whole axes come first, so that less is sent.
    for (const int64_t axis : axes) {
      if (tile.tiling[axis].cuts()) continue;
      tile.array = SliceInDim(tile.array, axis, slice.start_indices()[axis],
                              slice.limit_indices()[axis], slice.strides()[axis]);
    }
    for (const int64_t axis : axes) {
      if (!tile.tiling[axis].cuts()) continue;
      const int64_t stride = std::min(slice.strides()[axis], tile.shape[axis]);
      const Reach reach = {.offset = slice.start_indices()[axis],
                           .step = sizes[axis] * stride,
                           .length = (sizes[axis] - 1) * stride + 1};
      tile.array = SliceInDim(resharder_.Fetch(tile, axis, reach), axis, 0, reach.length, stride);
    }
    return tile.array;
  }

  Array Pad(stablehlo::PadOp pad) {
    Tile& tile = operands.front();
    const Array fill = operands.back().array;
    Ints low = pad.edge_padding_low();
    Ints high = pad.edge_padding_high();
    for (int64_t axis = 0; axis < tile.array.rank(); ++axis) {
      if (!tile.tiling[axis].cuts()) continue;
      FetchWindows(tile, axis, {.padding_low = low[axis], .padding_high = high[axis]},
                   ResultSizes()[axis], fill);
      low[axis] = high[axis] = 0;
    }
    return hlo::Pad(tile.array, fill, low, high, pad.interior_padding());
  }

  // Each group of axes is flattened. Its tiles then differ before and after only in their length.
  Array Reshape() {
    const Tile& tile = operands.front();
    const hlo::Shape result_shape = ResultSizes();
    Tile flat;
    hlo::Shape before;
    Ints after;
    for (const ReshapeGroup& group : ReshapeGroups(tile.shape, results_.front().shape)) {
      flat.shape.push_back(
          hlo::Shape(tile.shape).Slice(group.from_begin, group.from_end).elements().value());
      flat.tiling.push_back(tile.tiling[group.from_begin]);
      before.push_back(tile.array.shape().Slice(group.from_begin, group.from_end).elements());
      after.push_back(result_shape.Slice(group.to_begin, group.to_end).elements().value());
    }
    if (before == after) return hlo::Reshape(tile.array, result_shape);

    flat.array = hlo::Reshape(tile.array, before);
    for (int64_t axis = 0; axis < before.rank(); ++axis) {
      flat.array = resharder_.Fetch(flat, axis, {.step = after[axis], .length = after[axis]});
    }
    return hlo::Reshape(flat.array, result_shape);
  }

  Tiles Gather(stablehlo::GatherOp gather) {
    const Tile& table = operands.front();
    Ints sizes = gather.slice_sizes();
    for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
      sizes[axis] = std::min(sizes[axis], table.array.dim(axis).value());
    }
    Set("slice_sizes", sizes);
    if (reduced_.empty()) return Emit();

    const Array is_here = LocalizeIndices(gather);
    Tile partial = Emit().front();
    const Array found = partial.array;
    const Ints batch_axes =
        hlo::OtherAxes(gather.dimension_numbers().getOffsetDims(), found.rank());
    // Adding a negative zero changes no number, not even a zero.
    partial.array =
        Select(BroadcastInDim(is_here, found.shape(), batch_axes), found, ScalarLike(found, -0.0));
    return {Combine(partial, OpKind::kAdd)};
  }

  // Makes the indices count from the start of the partition's tile, and tells which fall into it.
  Array LocalizeIndices(stablehlo::GatherOp gather) {
    const Tile& table = operands.front();
    const int64_t vector_axis = gather.dimension_numbers().getIndexVectorDim();
    Array indices = operands.back().array;
    if (vector_axis == indices.rank()) indices = ExpandDims(indices, vector_axis);
    if (indices.dtype() == DType::kUInt64) indices = Minimum(indices, INT64_MAX);

    Arrays components;
    Array is_here = emitter_.Scalar(DType::kBool, 1);
    for (const int64_t axis : gather.dimension_numbers().getStartIndexMap()) {
      Array index = Convert(IndexInDim(indices, vector_axis, components.size()), DType::kInt64);
      if (IsReduced(0, axis)) {
        const int64_t size = table.array.dim(axis).value();
        index = hlo::Clamp(0, index, table.shape[axis] - 1) -
                resharder_.StartOf(table.tiling[axis], size);
        is_here = is_here & (index >= 0) & (index < size);
      }
      components.push_back(index);
    }
    operands.back().array = hlo::Stack(components, vector_axis);
    return is_here;
  }

  hlo::Emitter& emitter_;
  Resharder& resharder_;
  mlir::NamedAttrList attributes_;
  Tiles results_;
  // The splits of the reduced factors.
  Tiling reduced_;
};

}  // namespace

Tiles ComputeTiles(TileComputation computation, hlo::Emitter& emitter, Resharder& resharder) {
  return Computer(std::move(computation), emitter, resharder).Run();
}

hlo::ArrayType TileType(mlir::Value value, const Tiling& tiling) {
  const std::optional<DType> dtype = BuiltinDType(value.getType());
  if (!dtype) Unsupported("its element type is not supported");
  return {*dtype, TileShape(ShapeOf(value), tiling)};
}

}  // namespace weir::spmd
