// Gathers and scatters of any kind, through the position of each element in the flattened operand.

#include <algorithm>

#include "compiler/lite/from_stablehlo/translator.h"

namespace weir::lite {
namespace {

using enum Kind;
using Axes = llvm::ArrayRef<int64_t>;

// The dimension numbers that the two ops share. The "windows" are a gather's result, or a scatter's
// updates.
struct Addressing {
  Axes window_axes;    // of the windows
  Axes dropped_axes;   // of the operand, which the windows lack
  Axes operand_batch;  // of the operand
  Axes index_batch;    // of the indices
  Axes indexed_axes;   // of the operand
  int64_t vector_axis;
};

class Addresser {
 public:
  Addresser(Builder& builder, const Addressing& axes, Value indices, Sizes windows)
      : b_(builder), axes_(axes), indices_(builder.AsInt32(indices)), windows_(std::move(windows)) {
    for (int64_t axis = 0; axis < std::ssize(windows_); ++axis) {
      if (!llvm::is_contained(axes_.window_axes, axis)) batch_axes_.push_back(axis);
    }
  }

  // The position in the operand of each element of the windows. A window that does not fit is
  // moved until it does if `clamp`; otherwise its elements outside get the position `outside`.
  Value Positions(const Sizes& operand, bool clamp, const Size& outside) {
    Value position = b_.Int(0);
    Value inside;
    size_t next_window_axis = 0;
    for (int64_t axis = 0; axis < std::ssize(operand); ++axis) {
      Value offset = BatchIndex(axis);
      Size extent = 1;
      if (!offset && !llvm::is_contained(axes_.dropped_axes, axis)) {
        const int64_t window_axis = axes_.window_axes[next_window_axis++];
        offset = Counter(window_axis);
        extent = windows_[window_axis];
      }
      Value start = Start(axis);
      if (start && clamp) {
        start = b_.Binary(kMinimum, b_.Binary(kMaximum, start, 0),
                          b_.Int(b_.Combine(kSub, operand[axis], extent)));
      }
      Value index = start && offset ? b_.Binary(kAdd, start, offset) : (start ? start : offset);
      if (start && !clamp) {
        const Value fits = b_.Binary(kLogicalAnd, b_.Binary(kGreaterEqual, index, 0),
                                     b_.Binary(kLess, index, b_.Int(operand[axis])));
        inside = inside ? b_.Binary(kLogicalAnd, inside, fits) : fits;
      }
      if (!index) index = b_.Int(0);
      position = axis == 0
                     ? index
                     : b_.Binary(kAdd, b_.Binary(kMul, position, b_.Int(operand[axis])), index);
    }
    if (inside) position = b_.Select(inside, position, b_.Int(outside));
    return b_.BroadcastTo(position, windows_);
  }

 private:
  // Each element's own index along an axis of the windows.
  Value Counter(int64_t axis) {
    Sizes shape(windows_.size(), 1);
    shape[axis] = windows_[axis];
    return b_.Reshape(b_.Range(windows_[axis]), shape);
  }

  // Null unless the operand's `axis` is a batch axis.
  Value BatchIndex(int64_t axis) {
    const size_t pair = llvm::find(axes_.operand_batch, axis) - axes_.operand_batch.begin();
    if (pair == axes_.operand_batch.size()) return {};
    const int64_t of_indices = axes_.index_batch[pair];
    return Counter(batch_axes_[of_indices - (of_indices > axes_.vector_axis ? 1 : 0)]);
  }

  // Null unless the indices address the operand's `axis`.
  Value Start(int64_t axis) {
    const int64_t component = llvm::find(axes_.indexed_axes, axis) - axes_.indexed_axes.begin();
    if (component == std::ssize(axes_.indexed_axes)) return {};
    Value start = indices_;
    if (axes_.indexed_axes.size() > 1)
      start = b_.Gather(start, b_.Int(component), axes_.vector_axis);
    Sizes shape = windows_;
    for (const int64_t window_axis : axes_.window_axes) shape[window_axis] = 1;
    return b_.Reshape(start, shape);
  }

  Builder& b_;
  Addressing axes_;
  Value indices_;
  Sizes windows_;
  Ints batch_axes_;
};

Value Flatten(Builder& b, Value x) { return b.Reshape(x, Sizes{b.Product(b.SizesOf(x))}); }

Value Gather(Translator& t, stablehlo::GatherOp op) {
  Builder& b = t.builder();
  const stablehlo::GatherDimensionNumbersAttr axes = op.dimension_numbers();
  Addresser addresser(
      b,
      {axes.getOffsetDims(), axes.getCollapsedSliceDims(), axes.getOperandBatchingDims(),
       axes.getStartIndicesBatchingDims(), axes.getStartIndexMap(), axes.getIndexVectorDim()},
      t.Full(op.start_indices()), t.SizesOf(op.result()));
  const Value positions = addresser.Positions(t.SizesOf(op.operand()), /*clamp=*/true, 0);
  return b.Gather(Flatten(b, t.Full(op.operand())), positions);
}

// Whether the body returns its second argument.
bool Overwrites(mlir::Region& body) {
  return body.front().back().getOperand(0) == body.getArgument(1);
}

Value Scatter(Translator& t, stablehlo::ScatterOp op) {
  Builder& b = t.builder();
  const Value x = t.Full(op.operand());
  const Value updates = t.Full(op.updates().front());
  if (llvm::is_contained(ShapeOf(updates), 0)) return x;

  const stablehlo::ScatterDimensionNumbersAttr axes = op.dimension_numbers();
  Addresser addresser(b,
                      {axes.getUpdateWindowDims(), axes.getInsertedWindowDims(),
                       axes.getInputBatchingDims(), axes.getScatterIndicesBatchingDims(),
                       axes.getScatterDimsToOperandDims(), axes.getIndexVectorDim()},
                      t.Full(op.scatter_indices()), b.SizesOf(updates));
  // The segment kernels skip what has a negative position.
  const Sizes shape = b.SizesOf(x);
  const Value positions = Flatten(b, addresser.Positions(shape, /*clamp=*/false, -1));
  const Size count = b.Product(shape);
  const auto by_position = [&](Kind kind, Value values) {
    return b.Reshape(
        b.Op(kind, WithShape(values, {count.number}), {values, positions, b.Int(count)}), shape);
  };

  const Value flat = Flatten(b, updates);
  const OpKind combiner = stablehlo::SoleOpOf(op.body());
  if (combiner == OpKind::kAdd || combiner == OpKind::kSubtract) {
    // This kernel takes more types, but skips nothing, so a first element takes what is outside.
    const Size padded = b.Combine(kAdd, count, 1);
    const Value slots = b.Reshape(b.Binary(kAdd, positions, 1), Sizes{b.SizesOf(flat).front(), 1});
    const Value sums =
        b.Op(kScatterNd, WithShape(flat, {padded.number}), {slots, flat, b.Vector(Sizes{padded})});
    return t.Apply(op.body(), {x, b.Reshape(b.Slice(sums, {1}, {count}), shape)}).front();
  }

  const Value last_writer = by_position(kUnsortedSegmentMax, b.Range(b.SizesOf(flat).front()));
  const Value is_written = b.Binary(kGreaterEqual, last_writer, 0);
  if (Overwrites(op.body())) {
    return b.Select(is_written, b.Gather(flat, b.Binary(kMaximum, last_writer, 0)), x);
  }
  constexpr std::pair<OpKind, Kind> kCombiners[] = {

      {OpKind::kMultiply, kUnsortedSegmentProd},
      {OpKind::kDivide, kUnsortedSegmentProd},
      {OpKind::kMaximum, kUnsortedSegmentMax},
      {OpKind::kMinimum, kUnsortedSegmentMin},
  };
  for (const auto& [body, kind] : kCombiners) {
    if (body != combiner) continue;
    return b.Select(is_written, t.Apply(op.body(), {x, by_position(kind, flat)}).front(), x);
  }
  return {};
}

}  // namespace

Value TranslateIndexing(Translator& translator, Operation* op) {
  if (auto gather = llvm::dyn_cast<stablehlo::GatherOp>(op)) return Gather(translator, gather);
  if (auto scatter = llvm::dyn_cast<stablehlo::ScatterOp>(op)) return Scatter(translator, scatter);
  return {};
}

}  // namespace weir::lite
