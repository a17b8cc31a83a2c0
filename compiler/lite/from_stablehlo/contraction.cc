// Products, convolutions and reductions.

#include <algorithm>
#include <cmath>

#include "compiler/lite/builder/layers.h"
#include "compiler/lite/from_stablehlo/translator.h"

namespace weir::lite {
namespace {

using enum Kind;

// A window that no kernel takes becomes one slice for each of its elements, up to this many.
constexpr int64_t kLargestUnrolledWindow = 256;
constexpr size_t kMostBatchAxes = 3;

Ints Join(std::initializer_list<llvm::ArrayRef<int64_t>> parts) {
  Ints joined;
  for (const llvm::ArrayRef<int64_t> part : parts) llvm::append_range(joined, part);
  return joined;
}

// One side of a dot_general.
struct Factor {
  Factor(Value tensor, llvm::ArrayRef<int64_t> batch_axes, llvm::ArrayRef<int64_t> summed_axes)
      : x(tensor),
        batch(batch_axes.vec()),
        summed(summed_axes.vec()),
        free(Sequence(0, RankOf(x))) {
    std::erase_if(free, [&](int64_t axis) {
      return llvm::is_contained(batch, axis) || llvm::is_contained(summed, axis);
    });
  }

  // As [batch..., rows, columns].
  Value AsMatrices(Builder& b, const Ints& rows, const Ints& columns,
                   bool merge_rows = true) const {
    const Sizes sizes = b.SizesOf(x);
    Sizes shape = Pick(sizes, batch);
    if (shape.size() > kMostBatchAxes) shape = {b.Product(shape)};
    if (merge_rows) {
      shape.push_back(b.Product(Pick(sizes, rows)));
    } else {
      llvm::append_range(shape, Pick(sizes, rows));
    }
    shape.push_back(b.Product(Pick(sizes, columns)));
    const Value moved = b.Transpose(x, Join({batch, rows, columns}));
    const bool is_ready =
        shape.size() == sizes.size() && columns.size() == 1 && batch.size() <= kMostBatchAxes;
    return is_ready ? moved : b.Reshape(moved, shape);
  }

  Value x;
  Ints batch;
  Ints summed;
  Ints free;
};

Value Dot(Translator& t, stablehlo::DotGeneralOp op) {
  Builder& b = t.builder();
  const stablehlo::DotDimensionNumbersAttr axes = op.dimension_numbers();
  const DType dtype = DTypeOf(op.result());
  Factor left(b.Cast(t.Full(op.lhs()), dtype), axes.getLhsBatchingDimensions(),
              axes.getLhsContractingDimensions());
  Factor right(b.Cast(t.Full(op.rhs()), dtype), axes.getRhsBatchingDimensions(),
               axes.getRhsContractingDimensions());

  // Weights belong on the right, where they make a fully-connected op.
  const bool swapped = left.batch.empty() && IsKnown(left.x) && !IsKnown(right.x);
  if (swapped) std::swap(left, right);
  const bool has_weights = right.batch.empty() && IsKnown(right.x) && IsFloat(dtype);
  const bool sums_last = has_weights || llvm::is_contained(right.summed, RankOf(right.x) - 1);
  const Value product = MatrixProduct(
      b, left.AsMatrices(b, left.free, left.summed, !has_weights || left.free.empty()),
      sums_last ? right.AsMatrices(b, right.free, right.summed)
                : right.AsMatrices(b, right.summed, right.free),
      false, sums_last);

  const int64_t rank = RankOf(op.result());
  const int64_t turn = swapped ? std::ssize(right.free) : 0;
  const Ints order = Join({Sequence(turn, rank), Sequence(0, turn)});
  const bool is_ready =
      RankOf(product) == rank && right.free.size() == 1 && left.batch.size() <= kMostBatchAxes;
  const Value shaped = is_ready ? product : b.Reshape(product, Pick(t.SizesOf(op.result()), order));
  return b.Transpose(shaped, Join({Sequence(rank - turn, rank), Sequence(0, rank - turn)}));
}

// Pads and spreads out `x` for a window that starts at its axis `first`.
Value PrepareForWindow(Builder& b, Value x, Value filler, const stablehlo::Window& window,
                       int64_t first) {
  Sizes low(RankOf(x), 0);
  Sizes high = low;
  Ints interior(low.size(), 0);
  for (const auto [index, dimension] : llvm::enumerate(window)) {
    low[first + index] = dimension.padding_low;
    high[first + index] = dimension.padding_high;
    interior[first + index] = dimension.base_dilation - 1;
  }
  return PadAnyhow(b, x, filler, low, high, interior);
}

Value Convolution(Translator& t, stablehlo::ConvolutionOp op) {
  const stablehlo::Window window = op.window();
  if (op.batch_group_count() != 1 || window.empty() || window.size() > 3) return {};
  Builder& b = t.builder();
  const stablehlo::ConvDimensionNumbersAttr axes = op.dimension_numbers();
  Value x = b.Transpose(t.Full(op.lhs()),
                        Join({axes.getInputBatchDimension(), axes.getInputSpatialDimensions(),
                              axes.getInputFeatureDimension()}));
  Value filter = b.Transpose(t.Full(op.rhs()), Join({axes.getKernelSpatialDimensions(),
                                                     axes.getKernelInputFeatureDimension(),
                                                     axes.getKernelOutputFeatureDimension()}));
  x = PrepareForWindow(b, x, b.ScalarLike(x, 0), window, 1);

  Stepping stepping;
  for (const auto [axis, dimension] : llvm::enumerate(window)) {
    stepping.strides.push_back(dimension.stride);
    stepping.dilations.push_back(dimension.window_dilation);
    if (dimension.reversed) filter = b.Reverse(filter, static_cast<int64_t>(axis));
  }
  const Ints order = Join({axes.getOutputBatchDimension(), axes.getOutputSpatialDimensions(),
                           axes.getOutputFeatureDimension()});
  if (window.size() == 1) {
    Sizes image = b.SizesOf(x);
    image.insert(image.begin() + 1, 1);
    x = b.Reshape(x, image);
    filter = b.Reshape(filter, Join({1, FixedShapeOf(filter)}));
    stepping = {Join({1, stepping.strides}), Join({1, stepping.dilations})};
  }
  Value y = Convolve(b, x, filter, stepping);
  if (window.size() == 1) y = b.Reshape(y, Pick(t.SizesOf(op.result()), order));
  Ints back(order.size());
  for (const auto [from, to] : llvm::enumerate(order)) back[to] = static_cast<int64_t>(from);
  return b.Cast(b.Transpose(y, back), DTypeOf(op.result()));
}

Value Reduce(Translator& t, stablehlo::ReduceOp op) {
  struct Reduction {
    OpKind body;
    Kind of_numbers;
    Kind of_flags;
    double neutral;
  };
  constexpr Reduction kReductions[] = {
      {OpKind::kAdd, kSum, kReduceAny, 0},
      {OpKind::kMultiply, kReduceProd, kReduceAll, 1},
      {OpKind::kMaximum, kReduceMax, kReduceAny, -HUGE_VAL},
      {OpKind::kMinimum, kReduceMin, kReduceAll, HUGE_VAL},
      {OpKind::kOr, kReduceAny, kReduceAny, 0},
      {OpKind::kAnd, kReduceAll, kReduceAll, 1},
  };
  const auto* row =
      std::ranges::find(kReductions, stablehlo::SoleOpOf(op.body()), &Reduction::body);
  if (row == std::end(kReductions)) return {};

  const Value x = t.Full(op.operand());
  const Value initial = t.Full(op.operand(1));
  const Kind kind = DTypeOf(x) == DType::kBool ? row->of_flags : row->of_numbers;
  if (llvm::is_contained(ShapeOf(x), 0)) return initial;
  const Value reduced = t.builder().Reduce(kind, x, op.dimensions().vec());
  return KnownScalar(initial) == row->neutral ? reduced
                                              : t.Apply(op.body(), {initial, reduced}).front();
}

Value ReduceWindow(Translator& t, stablehlo::ReduceWindowOp op) {
  Builder& b = t.builder();
  const stablehlo::Window window = op.window();
  const Value initial = t.Full(op.operand(1));
  const Value padded = PrepareForWindow(b, t.Full(op.operand()), initial, window, 0);
  int64_t taps = 1;
  Ints strides;
  for (const stablehlo::WindowDimension& dimension : window) {
    taps *= dimension.size;
    if (taps > kLargestUnrolledWindow) return {};
    strides.push_back(dimension.stride);
  }

  const Sizes count = t.SizesOf(op.result());
  Value total = initial;
  for (int64_t tap = 0; tap < taps; ++tap) {
    Sizes begin;
    int64_t rest = tap;
    for (const stablehlo::WindowDimension& dimension : window) {
      begin.emplace_back(rest % dimension.size * dimension.window_dilation);
      rest /= dimension.size;
    }
    total = t.Apply(op.body(), {total, b.Slice(padded, begin, count, strides)}).front();
  }
  return total;
}

}  // namespace

Value TranslateContraction(Translator& translator, Operation* op) {
  if (auto dot = llvm::dyn_cast<stablehlo::DotGeneralOp>(op)) return Dot(translator, dot);
  if (auto conv = llvm::dyn_cast<stablehlo::ConvolutionOp>(op))
    return Convolution(translator, conv);
  if (auto reduce = llvm::dyn_cast<stablehlo::ReduceOp>(op)) return Reduce(translator, reduce);
  if (auto pool = llvm::dyn_cast<stablehlo::ReduceWindowOp>(op))
    return ReduceWindow(translator, pool);
  return {};
}

}  // namespace weir::lite
