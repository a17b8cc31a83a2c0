// The ops with windows that only gradients need: select_and_scatter, and batch groups.

#include "compiler/expand/decompositions.h"
#include "compiler/expand/rewriter.h"

namespace weir::expand {
namespace {

using hlo::Array;
using hlo::Arrays;

// `x` with `axis` split in two, the first part `groups` long.
Array SplitAxis(Array x, int64_t axis, int64_t groups) {
  return hlo::Reshape(x, x.shape().With(axis, x.dim(axis) / groups).Inserted(axis, groups));
}

hlo::Window WindowFor(Original& op) {
  hlo::Window window;
  for (const stablehlo::WindowDimension& axis : stablehlo::WindowOf(op)) {
    window.sizes.push_back(axis.size);
    window.strides.push_back(axis.stride);
    window.padding_low.push_back(axis.padding_low);
    window.padding_high.push_back(axis.padding_high);
  }
  return window;
}

}  // namespace

// Moves the groups from the batch to the features.
Arrays decompose::BatchGroups(Original& op) {
  stablehlo::ConvolutionOp convolution(op);
  const int64_t groups = convolution.batch_group_count();
  const int64_t batch = convolution.dimension_numbers().getInputBatchDimension();
  const int64_t feature = convolution.dimension_numbers().getInputFeatureDimension();
  const Array x = op.input();
  const hlo::Shape shape =
      x.shape().With(batch, x.dim(batch) / groups).With(feature, x.dim(feature) * groups);
  const Array regrouped =
      hlo::Reshape(hlo::MoveAxis(SplitAxis(x, batch, groups), batch, feature), shape);

  mlir::NamedAttrList attributes(op->getAttrDictionary());
  attributes.set("batch_group_count", op->getAttr("feature_group_count"));
  attributes.set("feature_group_count", op->getAttr("batch_group_count"));
  return {op.emitter.Emit(op.kind(), {regrouped, op.input(1)}, op.results[0], attributes)};
}

// Finds the row-major position that each window selects, and scatters there. Padding has the
// position -1, which never wins and which a scatter drops.
Arrays decompose::SelectAndScatter(Original& op) {
  stablehlo::SelectAndScatterOp original(op);
  const Array x = op.input(0);
  const Array positions =
      hlo::Reshape(op.emitter.Iota(DType::kInt64, {x.elements()}, 0), x.shape());
  const auto select = [&](const Arrays& a, const Arrays& b) -> Arrays {
    const Array prefers_a = ApplyElementwise(original.select(), {a[0], b[0]}).front();
    const Array keeps_a = (b[1] < 0) | (prefers_a & (a[1] >= 0));
    return {hlo::Select(keeps_a, a[0], b[0]), hlo::Select(keeps_a, a[1], b[1])};
  };
  const Array selected =
      hlo::ReduceWindow({x, positions}, {hlo::ScalarLike(x, 0), hlo::ScalarLike(positions, -1)},
                        WindowFor(op), select)
          .back();

  const Array initial = hlo::BroadcastTo(hlo::Convert(op.input(2), op.dtype()), {x.elements()});
  const hlo::ScatterAxes axes = {{}, {0}, {}, {}, {0}, selected.rank()};
  const Array scattered = hlo::Scatter(
      initial, selected, hlo::Convert(op.input(1), op.dtype()), axes,
      [&](Array a, Array b) { return ApplyElementwise(original.scatter(), {a, b}).front(); });
  return {hlo::Reshape(scattered, x.shape())};
}

}  // namespace weir::expand
