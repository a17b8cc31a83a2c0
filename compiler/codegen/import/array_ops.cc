#include "compiler/codegen/import/array_ops.h"

#include "compiler/codegen/build/contractions.h"
#include "compiler/codegen/build/indexing.h"
#include "compiler/codegen/build/reductions.h"
#include "compiler/codegen/import/scalar_ops.h"
#include "compiler/dialect/stablehlo/ops.h"
#include "compiler/support/symbolic_type.h"
#include "compiler/support/tensor_attribute.h"

namespace weir::codegen {
namespace {

using stablehlo::OpKind;

std::span<const int64_t> Span(llvm::ArrayRef<int64_t> values) {
  return {values.data(), values.size()};
}

Extents ToExtents(std::span<const int64_t> values) { return {values.begin(), values.end()}; }

// The values of an operand that gives sizes or positions.
Extents ExtentsIn(mlir::Value value) {
  mlir::Operation* op = value.getDefiningOp();
  if (auto constant = llvm::dyn_cast_if_present<stablehlo::ConstantOp>(op)) {
    return ToExtents(FromElementsAttr(constant.value()).value().ToIntegers());
  }
  auto map = op ? op->getAttrOfType<mlir::AffineMapAttr>(stablehlo::kDimsValues) : nullptr;
  const std::optional<Extents> extents = map ? FromAffineMap(map.getValue()) : std::nullopt;
  if (!extents) Unsupported("its shape depends on data");
  return *extents;
}

View ImportElementwise(Builder& builder, mlir::Operation* op, std::span<const View> operands) {
  const Extents shape = ShapeOf(op->getResult(0));
  std::vector<View> elements;
  for (const View& operand : operands) {
    elements.push_back(Broadcast(operand, shape, IdentityPermutation(operand.rank())));
  }
  return builder.Map(BodyOf(op), elements);
}

View SliceAll(View view, const Extents& starts, const Extents& steps, const Extents& shape) {
  for (int axis = 0; axis < view.rank(); ++axis) {
    view = Slice(view, axis, starts[axis], shape[axis], steps[axis]);
  }
  return view;
}

View PadAll(Builder& builder, std::span<const View> operands, const Extents& low,
            const Extents& high, const Extents& interior) {
  std::vector<Builder::Padding> padding;
  for (size_t axis = 0; axis < low.size(); ++axis) {
    padding.push_back({low[axis], high[axis], interior[axis]});
  }
  return builder.Pad(operands[0], operands[1], padding);
}

std::vector<WindowAxis> WindowAxes(mlir::Operation* op) {
  std::vector<WindowAxis> axes;
  for (const stablehlo::WindowDimension& x : stablehlo::WindowOf(op)) {
    axes.push_back({x.size,
                    x.stride,
                    x.window_dilation,
                    {x.padding_low, x.padding_high, x.base_dilation - 1}});
  }
  return axes;
}

Permutation Around(int64_t first, llvm::ArrayRef<int64_t> middle, int64_t last) {
  Permutation order = middle.vec();
  order.insert(order.begin(), first);
  order.push_back(last);
  return order;
}

View ImportConvolution(Builder& builder, stablehlo::ConvolutionOp op,
                       std::span<const View> operands) {
  if (op.batch_group_count() != 1) Unsupported("it has batch groups");
  const stablehlo::ConvDimensionNumbersAttr layout = op.dimension_numbers();
  const View input = Transpose(
      operands[0], Around(layout.getInputBatchDimension(), layout.getInputSpatialDimensions(),
                          layout.getInputFeatureDimension()));
  const Permutation output_order =
      Around(layout.getOutputBatchDimension(), layout.getOutputSpatialDimensions(),
             layout.getOutputFeatureDimension());
  Permutation weight_order = layout.getKernelSpatialDimensions().vec();
  weight_order.push_back(layout.getKernelInputFeatureDimension());
  weight_order.push_back(layout.getKernelOutputFeatureDimension());

  View weights = Transpose(operands[1], weight_order);
  std::vector<WindowAxis> window = WindowAxes(op);
  const stablehlo::Window original = op.window();
  for (int axis = 0; axis < std::ssize(window); ++axis) {
    window[axis].size = weights.shape[axis];
    if (original[axis].reversed) weights = Reverse(weights, axis);
  }
  const View result = Convolve(builder, input, weights, window, op.feature_group_count(),
                               DTypeOf(op.result()), Permute(ShapeOf(op.result()), output_order));
  return Transpose(result, Inverse(output_order));
}

View ImportDot(Builder& builder, stablehlo::DotGeneralOp op, std::span<const View> operands) {
  const stablehlo::DotDimensionNumbersAttr numbers = op.dimension_numbers();
  return Dot(
      builder, operands[0],
      {Span(numbers.getLhsBatchingDimensions()), Span(numbers.getLhsContractingDimensions())},
      operands[1],
      {Span(numbers.getRhsBatchingDimensions()), Span(numbers.getRhsContractingDimensions())},
      DTypeOf(op.result()));
}

IndexingDimensions DimensionsOf(stablehlo::GatherDimensionNumbersAttr x) {
  return {Span(x.getOffsetDims()),          Span(x.getCollapsedSliceDims()),
          Span(x.getOperandBatchingDims()), Span(x.getStartIndicesBatchingDims()),
          Span(x.getStartIndexMap()),       x.getIndexVectorDim()};
}

IndexingDimensions DimensionsOf(stablehlo::ScatterDimensionNumbersAttr x) {
  return {Span(x.getUpdateWindowDims()),         Span(x.getInsertedWindowDims()),
          Span(x.getInputBatchingDims()),        Span(x.getScatterIndicesBatchingDims()),
          Span(x.getScatterDimsToOperandDims()), x.getIndexVectorDim()};
}

std::vector<View> ImportCustomCall(Builder& builder, stablehlo::CustomCallOp op,
                                   std::span<const View> operands) {
  if (op.call_target_name() == stablehlo::kCheckTarget) {
    // The passes know a kernel that checks by its message, so that must not be empty.
    auto message = op.Get<mlir::StringAttr>(stablehlo::kCheckMessage);
    builder.Check(operands[0], message && !message.empty() ? message.str() : "a check failed");
    return {};
  }
  if (op.call_target_name() != stablehlo::kDimsTarget) {
    Unsupported("there is no function '", op.call_target_name().str(), "'");
  }
  std::vector<View> values;
  for (const Extent& value : ExtentsIn(op.result())) {
    values.push_back({{kNoBuffer, DTypeOf(op.result()), value, {0}}, {1}});
  }
  if (values.empty()) return {Splat(DTypeOf(op.result()), 0, {0})};
  return {values.size() == 1 ? values[0] : builder.Concatenate(values, 0)};
}

View ImportSingleResult(Builder& builder, stablehlo::OpView op, std::span<const View> operands) {
  const Extents shape = ShapeOf(op.result());
  if (IsEmpty(shape)) return Splat(DTypeOf(op.result()), 0, shape);
  auto integers = [&](llvm::StringRef name) { return Span(op.Integers(name)); };
  auto extents = [&](llvm::StringRef name) { return ToExtents(integers(name)); };

  switch (stablehlo::KindOf(op)) {
    case OpKind::kIota:
    case OpKind::kDynamicIota:
      return Iota(DTypeOf(op.result()), shape, op.Integer("iota_dimension"));
    case OpKind::kBroadcastInDim:
    case OpKind::kDynamicBroadcastInDim:
      return Broadcast(operands[0], shape, integers("broadcast_dimensions"));
    case OpKind::kReshape:
    case OpKind::kDynamicReshape:
      return builder.Reshape(operands[0], shape);
    case OpKind::kTranspose:
      return Transpose(operands[0], integers("permutation"));
    case OpKind::kReverse: {
      View view = operands[0];
      for (int64_t axis : integers("dimensions")) view = Reverse(view, axis);
      return view;
    }
    case OpKind::kSlice:
      return SliceAll(operands[0], extents("start_indices"), extents("strides"), shape);
    case OpKind::kRealDynamicSlice:
      return SliceAll(operands[0], ExtentsIn(op.operand(1)), ExtentsIn(op.operand(3)), shape);
    case OpKind::kPad:
      return PadAll(builder, operands, extents("edge_padding_low"), extents("edge_padding_high"),
                    extents("interior_padding"));
    case OpKind::kDynamicPad:
      return PadAll(builder, operands, ExtentsIn(op.operand(2)), ExtentsIn(op.operand(3)),
                    ExtentsIn(op.operand(4)));
    case OpKind::kConcatenate:
      return builder.Concatenate(operands, op.Integer("dimension"));
    case OpKind::kDynamicSlice:
      return DynamicSlice(builder, operands[0], operands.subspan(1), shape);
    case OpKind::kDynamicUpdateSlice:
      return DynamicUpdateSlice(builder, operands[0], operands[1], operands.subspan(2));
    case OpKind::kGather:
      return Gather(builder, operands[0], operands[1],
                    DimensionsOf(stablehlo::GatherOp(op).dimension_numbers()), shape);
    case OpKind::kDotGeneral:
      return ImportDot(builder, stablehlo::DotGeneralOp(op), operands);
    case OpKind::kConvolution:
      return ImportConvolution(builder, stablehlo::ConvolutionOp(op), operands);
    default:
      if (!IsScalarOp(op)) Unsupported("the compiled engine has no kernel for it");
      return ImportElementwise(builder, op, operands);
  }
}

}  // namespace

std::string NodeOf(mlir::Operation* op) {
  auto name = op->getLoc()->findInstanceOf<mlir::NameLoc>();
  return name ? name.getName().str() : "";
}

Extents ShapeOf(mlir::Value value) {
  std::optional<Extents> shape = SymbolicShape(value.getType());
  if (!shape) Unsupported("a shape is neither static nor symbolic");
  return *std::move(shape);
}

std::vector<View> ImportArrayOp(Builder& builder, mlir::Operation* op,
                                std::span<const View> operands) {
  const size_t count = op->getNumResults();
  switch (stablehlo::KindOf(op)) {
    case OpKind::kCustomCall:
      return ImportCustomCall(builder, stablehlo::CustomCallOp(op), operands);
    case OpKind::kReduce:
      return Reduce(builder, operands.first(count), operands.last(count), BodyOf(op->getRegion(0)),
                    Span(stablehlo::ReduceOp(op).dimensions()));
    case OpKind::kReduceWindow:
      return ReduceWindow(builder, operands.first(count), operands.last(count),
                          BodyOf(op->getRegion(0)), WindowAxes(op), ShapeOf(op->getResult(0)));
    case OpKind::kScatter:
      return Scatter(builder, operands.first(count), operands[count], operands.last(count),
                     DimensionsOf(stablehlo::ScatterOp(op).dimension_numbers()),
                     BodyOf(op->getRegion(0)));
    case OpKind::kSort:
      return Sort(builder, operands, stablehlo::SortOp(op).dimension(), BodyOf(op->getRegion(0)));
    default:
      if (count != 1) Unsupported("the compiled engine has no kernel for it");
      return {ImportSingleResult(builder, stablehlo::OpView(op), operands)};
  }
}

}  // namespace weir::codegen
