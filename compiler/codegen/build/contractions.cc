#include "compiler/codegen/build/contractions.h"

#include <algorithm>

#include "compiler/codegen/build/narrow_products.h"
#include "compiler/codegen/build/product_operands.h"
#include "compiler/codegen/schedule/contraction_tiles.h"
#include "compiler/codegen/schedule/winograd_choice.h"

namespace weir::codegen {
namespace {

// With fewer columns than this, vectors are better spent on the sum itself.
constexpr int64_t kFewestColumns = 4;

DType AccumulatorType(DType dtype) {
  return IsFloat(dtype) && SizeOf(dtype) == 2 ? DType::kFloat32 : dtype;
}

// Narrow integers stay so until Contract has chosen how to multiply them.
View AsOperand(Builder& builder, const View& view, DType dtype) {
  return dtype == DType::kInt32 && IsNarrowInteger(view.dtype())
             ? view
             : builder.Convert(view, AccumulatorType(dtype));
}

// The result's axes along which `view` varies and `other` does not.
Permutation OwnAxes(const View& view, const View& other, int rank) {
  Permutation axes = IdentityPermutation(rank);
  std::erase_if(axes, [&](int64_t axis) {
    return view.shape[axis] == 1 || view.access.strides[axis] == 0 ||
           other.access.strides[axis] != 0;
  });
  return axes;
}

int64_t PointsOf(Builder& builder, const View& view, std::span<const int64_t> axes) {
  return builder.graph().Hint(Product(Permute(view.shape, axes)));
}

// A copy of what `view` reads, laid out with the axes `last` innermost.
View Relayout(Builder& builder, const View& view, std::span<const int64_t> last) {
  View compact = view;
  for (int axis = 0; axis < view.rank(); ++axis) {
    if (view.access.strides[axis] == 0) compact.shape[axis] = 1;
  }
  Permutation order = IdentityPermutation(view.rank());
  std::erase_if(order, [&](int64_t axis) { return std::ranges::count(last, axis) > 0; });
  order.insert(order.end(), last.begin(), last.end());
  return Broadcast(builder.RowMajor(Transpose(compact, order)), view.shape, order);
}

// For sums that share no operand between columns: depthwise windows and narrow products.
View ContractAsReduction(Builder& builder, Operands operands) {
  const Permutation axes = IdentityPermutation(operands.lhs.rank());
  if (operands.summed > 0 && operands.lhs.access.strides.back() == 1 &&
      operands.lhs.shape.back() != 1 && builder.IsConstant(operands.rhs)) {
    operands.rhs = Relayout(builder, operands.rhs, std::span(axes).last(operands.summed));
  }
  const View result = builder.graph().AddTemporary(operands.sum_type, operands.result_shape());
  builder.Add(SumOfProducts(Kernel::Kind::kReduce, operands, result));
  return result;
}

// Copies a right-hand side that is not constant into panels, on every run, if its
// rows lie so far apart that the caches would hold few, and many rows reuse it.
void PackAtRunTime(Builder& builder, Kernel& kernel) {
  constexpr int64_t kLeastColumns = 256;
  constexpr int64_t kLeastRows = 96;
  const int64_t column = AxesWithRole(kernel, Role::kColumn)[0];
  const Extent& columns = kernel.axes[column].size;
  if (!columns.is_constant() || columns.constant() < kLeastColumns ||
      builder.graph().Hint(PointCount(kernel, RowAxes(kernel))) < kLeastRows ||
      !PointCount(kernel, AxesWithRole(kernel, Role::kReduce)).is_constant()) {
    return;
  }
  const int width = ChoosePanelWidth(columns.constant(), kernel.rhs().dtype, builder.target());
  View source{kernel.rhs()};
  for (const Axis& axis : kernel.axes) source.shape.push_back(axis.size);
  for (int64_t axis : RowAxes(kernel)) source.shape[axis] = 1;

  const Extent size = LayOutPanels(kernel, BatchAxes(kernel), width);
  kernel.rhs().buffer =
      builder.graph().AddBuffer({.dtype = source.dtype(), .size = size, .written_in_parts = true});
  auto copy = [&](int64_t first_panel, int64_t panels, int64_t count) {
    auto part = [&](View view, int64_t panel_stride) {
      view.shape[column] = count;
      view.shape.push_back(panels);
      view.access.strides.emplace_back(panel_stride);
      view.access.offset += first_panel * panel_stride;
      return view;
    };
    builder.Copy(part(source, width), part({kernel.rhs(), source.shape}, kernel.panel_stride));
  };
  copy(0, columns.constant() / width, width);
  copy(columns.constant() / width, 1, columns.constant() % width);
}

View ContractByColumns(Builder& builder, const Operands& operands, Permutation columns,
                       bool packed) {
  Permutation order = IdentityPermutation(operands.rank());
  std::ranges::stable_partition(order,
                                [&](int64_t axis) { return !std::ranges::count(columns, axis); });
  const View result = builder.Allocate(operands.sum_type, operands.result_shape(), order);
  Kernel kernel = SumOfProducts(Kernel::Kind::kContract, operands, result);

  // The columns are the innermost run of axes that `rhs` walks as one.
  Axis& column = kernel.axes[columns.back()];
  column.role = Role::kColumn;
  const Extent stride = operands.rhs.access.strides[columns.back()];
  for (columns.pop_back(); !columns.empty(); columns.pop_back()) {
    if (operands.rhs.access.strides[columns.back()] != stride * column.size) break;
    column.size *= std::exchange(kernel.axes[columns.back()].size, 1);
  }
  if (!packed) PackAtRunTime(builder, kernel);
  builder.Add(std::move(kernel));
  return result;
}

View Contract(Builder& builder, Operands operands) {
  const int rank = operands.rank();
  Permutation rows = OwnAxes(operands.lhs, operands.rhs, rank);
  Permutation columns = OwnAxes(operands.rhs, operands.lhs, rank);
  if (builder.IsConstant(operands.lhs) && !builder.IsConstant(operands.rhs) &&
      PointsOf(builder, operands.lhs, rows) >= kFewestColumns) {
    std::swap(operands.lhs, operands.rhs);
    std::swap(rows, columns);
  }

  // Weights are packed later. Anything else must have its columns side by side.
  const bool packed = builder.IsConstant(operands.rhs) && operands.depth().is_constant();
  const bool contiguous = !columns.empty() && operands.rhs.access.strides[columns.back()] == 1;
  const bool has_columns = PointsOf(builder, operands.rhs, columns) >= kFewestColumns;
  if (packed && has_columns) {
    auto contract = [&](const Operands& narrow) {
      return ContractByColumns(builder, narrow, columns, packed);
    };
    if (std::optional<View> sums = ContractNarrow(builder, operands, contract)) return *sums;
  }
  if (operands.lhs.dtype() != operands.sum_type || operands.rhs.dtype() != operands.sum_type) {
    return ContractWidened(builder, operands,
                           [&](const Operands& wide) { return Contract(builder, wide); });
  }

  if (!IsFloat(operands.sum_type) || !has_columns || (!packed && !contiguous && rows.empty())) {
    return ContractAsReduction(builder, std::move(operands));
  }
  if (!packed && !contiguous) operands.rhs = Relayout(builder, operands.rhs, columns);
  return ContractByColumns(builder, operands, columns, packed);
}

// Where each dimension of a dot's operand goes, given where its free ones start.
Permutation DotAxes(int rank, DotDimensions dimensions, int64_t first_free, int64_t first_summed) {
  Permutation targets(rank, -1);
  for (int64_t i = 0; i < std::ssize(dimensions.batch); ++i) targets[dimensions.batch[i]] = i;
  for (int64_t dimension : dimensions.contracted) targets[dimension] = first_summed++;
  for (int64_t& target : targets) {
    if (target < 0) target = first_free++;
  }
  return targets;
}

// A convolution's operands and window, on their way to a contraction.
struct Convolution {
  int spatial() const { return static_cast<int>(window.size()); }

  View input;
  View weights;
  std::vector<WindowAxis> window;
  int64_t groups;
  DType sum_type;
  Extents output;
  // Along each axis, how many interleaved outputs share one window of inputs.
  std::vector<int64_t> phases;
};

// Convolving a dilated input is `phases` smaller convolutions of the plain one,
// each with every so-manyth tap. Returns the position of output 0 among theirs.
int64_t SplitIntoPhases(Builder& builder, Convolution& conv, int axis) {
  WindowAxis& window = conv.window[axis];
  const int64_t phases = window.padding.interior.constant() + 1;
  const int64_t taps = window.size.constant();
  const int64_t low = window.padding.low.constant();

  window.size = CeilDiv(taps, phases);
  std::vector<Builder::Padding> more_taps(conv.weights.rank());
  more_taps[axis].high = window.size * phases - taps;
  conv.weights = builder.Pad(conv.weights, Splat(conv.weights.dtype(), 0, {}), more_taps);

  const int64_t first_input = CeilDiv(-low, phases).constant();
  const int64_t first_output = phases - 1 - (phases * first_input + low);
  conv.output[axis] = CeilDiv(conv.output[axis] + first_output, phases);
  const Extent inputs = conv.output[axis] + window.size - 1;
  window.padding = {-first_input, inputs + first_input - conv.input.shape[axis + 1], 0};
  conv.phases[axis] = phases;
  return first_output;
}

bool ShouldSplitIntoPhases(Builder& builder, const Convolution& conv, int axis) {
  constexpr int64_t kLeastWeights = 512;
  const WindowAxis& window = conv.window[axis];
  if (window.padding.interior == 0 || window.stride != 1 || window.dilation != 1 ||
      !window.size.is_constant()) {
    return false;
  }
  // Added taps are zeros, which turn an infinite input into NaN.
  return window.size.constant() % (window.padding.interior.constant() + 1) == 0 ||
         (builder.inexact_windows() &&
          builder.graph().Hint(Product(conv.weights.shape)) >= kLeastWeights);
}

View PadInput(Builder& builder, const Convolution& conv) {
  std::vector<Builder::Padding> padding(conv.input.rank());
  for (int axis = 0; axis < conv.spatial(); ++axis) padding[axis + 1] = conv.window[axis].padding;
  return builder.InMemory(builder.Pad(conv.input, Splat(conv.input.dtype(), 0, {}), padding));
}

// Over (batch, (position, phase)..., group, output feature, tap..., input feature).
Operands WindowOperands(const Convolution& conv, const View& input, const View& weights) {
  Operands operands{input, weights, conv.spatial() + 1, conv.sum_type};
  Extents shape;
  Extents& lhs = operands.lhs.access.strides = {};
  Extents& rhs = operands.rhs.access.strides = {};
  auto add_axis = [&](const Extent& size, const Extent& lhs_stride, const Extent& rhs_stride) {
    shape.push_back(size);
    lhs.push_back(lhs_stride);
    rhs.push_back(rhs_stride);
  };

  const Extents& pixel = input.access.strides;
  const Extents& tap = weights.access.strides;
  const Extent inputs = weights.shape[conv.spatial()];
  const Extent outputs = FloorDiv(weights.shape.back(), conv.groups);
  add_axis(input.shape[0], pixel[0], 0);
  for (int axis = 0; axis < conv.spatial(); ++axis) {
    add_axis(conv.output[axis], pixel[axis + 1] * conv.window[axis].stride, 0);
    // Later outputs of a window take earlier taps.
    add_axis(conv.phases[axis], 0, -tap[axis]);
    operands.rhs.access.offset += tap[axis] * (conv.phases[axis] - 1);
  }
  add_axis(conv.groups, pixel.back() * inputs, tap.back() * outputs);
  add_axis(outputs, 0, tap.back());
  for (int axis = 0; axis < conv.spatial(); ++axis) {
    const WindowAxis& window = conv.window[axis];
    add_axis(window.size, pixel[axis + 1] * window.dilation, tap[axis] * conv.phases[axis]);
  }
  add_axis(inputs, pixel.back(), tap[conv.spatial()]);
  operands.lhs.shape = operands.rhs.shape = shape;
  return operands;
}

std::optional<std::array<int, 2>> WinogradTile(Builder& builder, const Convolution& conv) {
  auto is_dense = [](const WindowAxis& axis) {
    return axis.stride == 1 && axis.dilation == 1 && axis.padding.interior == 0;
  };
  if (!builder.inexact_windows() || conv.spatial() != 2 || conv.groups != 1 ||
      conv.input.dtype() != DType::kFloat32 || !builder.IsConstant(conv.weights) ||
      !Product(conv.weights.shape).is_constant() || conv.input.access.strides.back() != 1 ||
      conv.phases != std::vector<int64_t>{1, 1} || !std::ranges::all_of(conv.window, is_dense)) {
    return std::nullopt;
  }
  const Dims weights = Evaluate(conv.weights.shape, {});
  const Dims output = Evaluate(conv.output, builder.graph().hints);
  return ChooseWinogradTile(
      {{output[0], output[1]}, {weights[0], weights[1]}, weights[2], weights[3]}, builder.target());
}

View ConvolveByWinograd(Builder& builder, Convolution conv, std::array<int, 2> tile) {
  // The last tiles read past the input's edge, and must find numbers there.
  for (int axis = 0; axis < 2; ++axis) {
    WindowAxis& window = conv.window[axis];
    if (builder.graph().Hint(window.padding.high) < 0) window.padding.high = 0;
    const Extent& output = conv.output[axis];
    window.padding.high += output.is_constant() ? FloorMod(-output, tile[axis]) : tile[axis] - 1;
  }
  const Operands operands = WindowOperands(conv, PadInput(builder, conv), conv.weights);
  const View result = builder.graph().AddTemporary(DType::kFloat32, operands.result_shape());

  Kernel kernel = SumOfProducts(Kernel::Kind::kWinograd, operands, result);
  // The phases and the group are single.
  ReorderAxes(kernel, std::array<int64_t, 7>{0, 1, 3, 6, 7, 8, 9});
  kernel.axes[3].role = Role::kColumn;
  kernel.winograd_tile = tile;
  builder.Add(std::move(kernel));
  return result;
}

}  // namespace

View Dot(Builder& builder, const View& lhs, DotDimensions lhs_dimensions, const View& rhs,
         DotDimensions rhs_dimensions, DType dtype) {
  const int64_t batch = std::ssize(lhs_dimensions.batch);
  const int summed = static_cast<int>(lhs_dimensions.contracted.size());
  const int64_t first_column = lhs.rank() - summed;
  const int64_t rank = first_column + rhs.rank() - summed - batch;
  const Permutation lhs_axes = DotAxes(lhs.rank(), lhs_dimensions, batch, rank);
  const Permutation rhs_axes = DotAxes(rhs.rank(), rhs_dimensions, first_column, rank);

  Extents shape(rank + summed);
  for (int axis = 0; axis < rhs.rank(); ++axis) shape[rhs_axes[axis]] = rhs.shape[axis];
  for (int axis = 0; axis < lhs.rank(); ++axis) shape[lhs_axes[axis]] = lhs.shape[axis];
  if (IsEmpty(shape)) return Splat(dtype, 0, {shape.begin(), shape.begin() + rank});

  auto spread = [&](const View& view, const Permutation& axes) {
    return Broadcast(builder.InMemory(AsOperand(builder, view, dtype)), shape, axes);
  };
  return builder.Convert(Contract(builder, {spread(lhs, lhs_axes), spread(rhs, rhs_axes), summed,
                                            AccumulatorType(dtype)}),
                         dtype);
}

View Convolve(Builder& builder, const View& input, const View& weights,
              std::span<const WindowAxis> window, int64_t groups, DType dtype,
              const Extents& result_shape) {
  if (IsEmpty(result_shape) || IsEmpty(input.shape) || IsEmpty(weights.shape)) {
    return Splat(dtype, 0, result_shape);
  }
  Convolution conv{AsOperand(builder, input, dtype),
                   builder.InMemory(AsOperand(builder, weights, dtype)),
                   {window.begin(), window.end()},
                   groups,
                   AccumulatorType(dtype),
                   {result_shape.begin() + 1, result_shape.end() - 1},
                   std::vector<int64_t>(window.size(), 1)};
  Extents starts(window.size());
  Extents computed = result_shape;
  for (int axis = 0; axis < conv.spatial(); ++axis) {
    if (ShouldSplitIntoPhases(builder, conv, axis))
      starts[axis] = SplitIntoPhases(builder, conv, axis);
    computed[axis + 1] = conv.output[axis] * conv.phases[axis];
  }

  const std::optional<std::array<int, 2>> tile = WinogradTile(builder, conv);
  View result = builder.Reshape(
      tile ? ConvolveByWinograd(builder, conv, *tile)
           : Contract(builder, WindowOperands(conv, PadInput(builder, conv), conv.weights)),
      computed);
  for (int axis = 0; axis < conv.spatial(); ++axis) {
    result = Slice(result, axis + 1, starts[axis], result_shape[axis + 1]);
  }
  return builder.Convert(result, dtype);
}

}  // namespace weir::codegen
