#include "compiler/codegen/import/projections.h"

#include "compiler/codegen/build/contractions.h"
#include "compiler/codegen/build/indexing.h"
#include "compiler/codegen/import/array_ops.h"
#include "compiler/codegen/import/scalar_ops.h"
#include "compiler/dialect/stablehlo/ops.h"

namespace weir::codegen {
namespace {

using stablehlo::OpKind;

constexpr int64_t kMostProducts = int64_t{1} << 24;

// The op that takes one whole step of a sequence, if `value` is that step without its first
// dimension.
stablehlo::DynamicSliceOp StepSlice(mlir::Value value) {
  mlir::Operation* reshape = value.getDefiningOp();
  const OpKind kind = reshape ? stablehlo::KindOf(reshape) : OpKind::kOther;
  if (kind != OpKind::kReshape && kind != OpKind::kDynamicReshape)
    return stablehlo::DynamicSliceOp();
  auto slice =
      llvm::dyn_cast_if_present<stablehlo::DynamicSliceOp>(reshape->getOperand(0).getDefiningOp());
  if (!slice) return slice;

  Extents step = ShapeOf(value);
  step.insert(step.begin(), 1);
  Extents sequence = ShapeOf(slice.operand());
  if (!sequence.empty()) sequence[0] = 1;
  return ShapeOf(slice.result()) == step && sequence == step ? slice : stablehlo::DynamicSliceOp();
}

}  // namespace

std::optional<Projection> HoistProjection(Builder& builder, mlir::Operation* op,
                                          const llvm::DenseMap<mlir::Value, View>& outside) {
  auto dot = llvm::dyn_cast<stablehlo::DotGeneralOp>(op);
  if (!dot || !outside.contains(dot.rhs())) return std::nullopt;
  const stablehlo::DotDimensionNumbersAttr numbers = dot.dimension_numbers();
  stablehlo::DynamicSliceOp slice = StepSlice(dot.lhs());
  if (!slice || !outside.contains(slice.operand()) || !numbers.getLhsBatchingDimensions().empty())
    return std::nullopt;

  const View& inputs = outside.at(slice.operand());
  if (builder.graph().Hint(inputs.shape[0] * Product(ShapeOf(dot.result()))) > kMostProducts)
    return std::nullopt;
  std::vector<int64_t> summed = numbers.getLhsContractingDimensions().vec();
  for (int64_t& dimension : summed) ++dimension;
  builder.set_node(NodeOf(op));
  return Projection{Dot(builder, inputs, {{}, summed}, outside.at(dot.rhs()),
                        {{}, numbers.getRhsContractingDimensions().vec()}, DTypeOf(dot.result())),
                    slice.start_indices()[0]};
}

View SliceProjection(Builder& builder, const Projection& projection, const View& step,
                     const Extents& shape) {
  Extents sizes = projection.products.shape;
  sizes[0] = 1;
  // The other dimensions are taken whole, so their starts do not matter.
  const std::vector<View> starts(sizes.size(), step);
  return builder.Reshape(DynamicSlice(builder, projection.products, starts, sizes), shape);
}

}  // namespace weir::codegen
