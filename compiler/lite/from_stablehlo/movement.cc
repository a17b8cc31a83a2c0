#include <algorithm>

#include "compiler/lite/from_stablehlo/translator.h"

namespace weir::lite {
namespace {

using enum Kind;

// Stays compact: its axes are only put in their places.
Value Broadcast(Translator& t, stablehlo::BroadcastInDimOp op) {
  Builder& b = t.builder();
  Value x = t.Compact(op.operand());
  Ints targets = op.broadcast_dimensions().take_back(RankOf(x)).vec();
  if (targets.empty()) return x;

  Ints order = Sequence(0, std::ssize(targets));
  std::ranges::sort(order, {}, [&](int64_t axis) { return targets[axis]; });
  x = b.Transpose(x, order);
  std::ranges::sort(targets);
  Sizes shape(RankOf(op.result()) - targets.front(), 1);
  if (shape.size() == targets.size()) return x;
  for (const auto [target, size] : llvm::zip(targets, b.SizesOf(x))) {
    shape[target - targets.front()] = size;
  }
  return b.Reshape(x, shape);
}

Value Iota(Translator& t, stablehlo::IotaOp op) {
  const Sizes sizes = t.SizesOf(op.result());
  Sizes column(sizes.size() - op.iota_dimension(), 1);
  column.front() = sizes[op.iota_dimension()];
  Builder& b = t.builder();
  return b.Cast(b.Reshape(b.Range(column.front()), column), DTypeOf(op.result()));
}

// Puts `gaps` fillers after each element along `axis`, the last included.
Value Spread(Builder& b, Value x, Value filler, int64_t axis, int64_t gaps) {
  Sizes sizes = b.SizesOf(x);
  const llvm::ArrayRef all(sizes);
  const Value rows = b.Reshape(
      x, Sizes{b.Product(all.take_front(axis + 1)), 1, b.Product(all.drop_front(axis + 1))});
  sizes[axis] = b.Combine(kMul, sizes[axis], gaps + 1);
  return b.Reshape(b.Pad(rows, filler, {0, 0, 0}, {0, gaps, 0}), sizes);
}

// The starts of a window of `sizes`, moved to where it fits.
Sizes ClampedStarts(Translator& t, Value x, mlir::ValueRange starts, const Sizes& sizes) {
  Builder& b = t.builder();
  Sizes clamped;
  for (const auto [start, whole, size] : llvm::zip(starts, t.SizesOf(x), sizes)) {
    const Size last = b.Combine(kSub, whole, size);
    const Value given = b.AsInt32(t.Full(start));
    if (last.number == 0) {
      clamped.emplace_back(0);
    } else if (IsKnown(given) && !last.value) {
      clamped.emplace_back(std::clamp<int64_t>(KnownInts(given)[0], 0, last.number));
    } else {
      clamped.emplace_back(b.Binary(kMinimum, b.Binary(kMaximum, given, 0), b.Int(last)));
    }
  }
  return clamped;
}

Value Concatenate(Translator& t, stablehlo::ConcatenateOp op) {
  Values parts;
  for (const Value part : op->getOperands()) parts.push_back(t.Full(part));
  return t.builder().Concatenate(parts, op.dimension());
}

}  // namespace

Value PadAnyhow(Builder& builder, Value x, Value filler, Sizes low, Sizes high,
                const Ints& interior) {
  for (const auto [axis, gaps] : llvm::enumerate(interior)) {
    if (gaps == 0) continue;
    x = Spread(builder, x, filler, static_cast<int64_t>(axis), gaps);
    high[axis] = builder.Combine(kSub, high[axis], gaps);
  }

  // What is negative is cut off afterwards.
  const auto split = [&](Size& amount) -> Size {
    const Size given = amount;
    amount = given.value ? Size(builder.Binary(kMaximum, given.value, 0))
                         : Size(std::max<int64_t>(given.number, 0));
    return builder.Combine(kSub, amount, given);
  };
  Sizes begin;
  Sizes cut;
  for (auto [before, after] : llvm::zip(low, high)) {
    begin.push_back(split(before));
    cut.push_back(builder.Combine(kAdd, begin.back(), split(after)));
  }
  x = builder.Pad(x, filler, low, high);
  if (llvm::count(NumbersOf(cut), 0) == cut.size()) return x;
  Sizes count = builder.SizesOf(x);
  for (auto [size, lost] : llvm::zip(count, cut)) size = builder.Combine(kSub, size, lost);
  return builder.Slice(x, begin, count);
}

Value TranslateMovement(Translator& t, Operation* op) {
  Builder& b = t.builder();
  stablehlo::OpView view(op);
  const auto input = [&](unsigned index = 0) { return t.Full(view.operand(index)); };
  const auto dims = [&](unsigned index) { return t.DimsIn(view.operand(index)); };
  const auto integers = [&](llvm::StringRef name) { return view.Integers(name).vec(); };
  const Sizes sizes = t.SizesOf(view.result());
  if (llvm::is_contained(NumbersOf(sizes), 0) && HasFixedShape(view.result())) {
    return b.Constant(Tensor(DTypeOf(view.result()), NumbersOf(sizes)));
  }

  switch (stablehlo::KindOf(op)) {
    case OpKind::kBitcastConvert:
      return b.Op(kBitcast, b.TensorOf(DTypeOf(view.result()), NumbersOf(sizes)), input());
    case OpKind::kBroadcastInDim:
    case OpKind::kDynamicBroadcastInDim:
      return Broadcast(t, llvm::cast<stablehlo::BroadcastInDimOp>(op));
    case OpKind::kConcatenate:
      return Concatenate(t, llvm::cast<stablehlo::ConcatenateOp>(op));
    case OpKind::kDynamicPad:
      return PadAnyhow(b, input(), input(1), dims(2), dims(3), NumbersOf(dims(4)));
    case OpKind::kDynamicSlice:
      return b.Slice(
          input(), ClampedStarts(t, view.operand(), op->getOperands().drop_front(), sizes), sizes);
    case OpKind::kDynamicUpdateSlice: {
      const Sizes starts = ClampedStarts(t, view.operand(), op->getOperands().drop_front(2),
                                         t.SizesOf(view.operand(1)));
      const Value x = input();
      return b.Op(kDynamicUpdateSlice, x.getType(), {x, input(1), b.Vector(starts)});
    }
    case OpKind::kIota:
    case OpKind::kDynamicIota:
      return Iota(t, llvm::cast<stablehlo::IotaOp>(op));
    case OpKind::kPad:
      return PadAnyhow(b, input(), input(1), AsSizes(integers("edge_padding_low")),
                       AsSizes(integers("edge_padding_high")), integers("interior_padding"));
    case OpKind::kRealDynamicSlice:
      return b.Slice(input(), dims(1), sizes, NumbersOf(dims(3)));
    case OpKind::kReshape:
    case OpKind::kDynamicReshape: {
      const Value compact = t.Compact(view.operand());
      return RankOf(compact) == 0 ? compact : b.Reshape(input(), sizes);
    }
    case OpKind::kReverse:
      return b.Reverse(input(), integers("dimensions"));
    case OpKind::kSlice:
      return b.Slice(input(), AsSizes(integers("start_indices")), sizes, integers("strides"));
    case OpKind::kTranspose:
      return b.Transpose(input(), integers("permutation"));
    default:
      return {};
  }
}

}  // namespace weir::lite
