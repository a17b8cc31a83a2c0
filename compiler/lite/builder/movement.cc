// The Builder's methods that rearrange elements.

#include "runtime/kernels/movement.h"

#include <algorithm>

#include "compiler/lite/builder/builder.h"

namespace weir::lite {
namespace {

using enum Kind;

// What the kernels of slices and pads, and of transposes and broadcasts, can take.
constexpr int64_t kMostSlicedAxes = 5;
constexpr int64_t kMostAxes = 8;

void RequireRankAtMost(int64_t rank, int64_t limit) {
  if (rank > limit) Unsupported("TensorFlow Lite's kernel takes at most ", limit, " axes");
}

bool IsZero(const Size& size) { return size.number == 0; }

}  // namespace

Value Builder::Reshape(Value x, const Sizes& shape) {
  Ints numbers = NumbersOf(shape);
  const int64_t open = llvm::count(numbers, kOpen);
  if (open <= 1 && HasRank(x) && ShapeOf(x) == numbers) return x;
  if (open == 0 && IsKnown(x)) return Constant(KnownValue(x).value().Reshaped(numbers));

  const Type type = WithShape(x, numbers);
  // The kernel works out one size by itself, unless the others leave it undecided.
  if (open > 1 || (open == 1 && llvm::is_contained(numbers, 0))) {
    return Op(kReshape, type, {x, Vector(shape)});
  }
  std::ranges::replace(numbers, kOpen, -1);
  return Op(kReshape, type, {x, Vector(numbers)});
}

Value Builder::Transpose(Value x, const Ints& permutation) {
  const Ints shape = ShapeOf(x);
  Require(std::ranges::is_permutation(permutation, Sequence(0, std::ssize(shape))), permutation,
          " is not a permutation of the axes");
  if (std::ranges::is_sorted(permutation)) return x;
  if (IsKnown(x)) return Constant(kernels::Transposed(KnownValue(x).value(), permutation));

  Ints moved = permutation;
  std::erase_if(moved, [&](int64_t axis) { return shape[axis] == 1; });
  if (std::ranges::is_sorted(moved) && llvm::count(shape, kOpen) <= 1) {
    return Reshape(x, Pick(SizesOf(x), permutation));
  }
  RequireRankAtMost(std::ssize(shape), kMostAxes);
  return Op(kTranspose, WithShape(x, Pick(shape, permutation)), {x, Vector(permutation)});
}

Value Builder::BroadcastTo(Value x, const Sizes& shape) {
  const Ints numbers = NumbersOf(shape);
  if (HasFixedShape(x) && ShapeOf(x) == numbers) return x;
  if (HasFixedShape(x) && !llvm::is_contained(numbers, kOpen) &&
      ElementCount(ShapeOf(x)) == ElementCount(numbers)) {
    return Reshape(x, numbers);
  }
  RequireRankAtMost(std::ssize(shape), kMostAxes);
  return Op(kBroadcastTo, WithShape(x, numbers), {x, Vector(shape)});
}

Value Builder::AlongAxis(Value x, int64_t axis, const Size& size,
                         llvm::function_ref<Value(Value)> change) {
  Sizes sizes = SizesOf(x);
  const llvm::ArrayRef all(sizes);
  const Value view = Reshape(
      x, Sizes{Product(all.take_front(axis)), all[axis], Product(all.drop_front(axis + 1))});
  sizes[axis] = size;
  return Reshape(change(view), sizes);
}

// NOLINTNEXTLINE(misc-no-recursion): once, for three axes.
Value Builder::Slice(Value x, const Sizes& begin, const Sizes& count, const Ints& strides) {
  const Ints shape = ShapeOf(x);
  const Ints steps = strides.empty() ? Ints(shape.size(), 1) : strides;
  if (HasFixedShape(x) && shape == NumbersOf(count)) return x;

  if (std::ssize(shape) > kMostSlicedAxes) {
    for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
      if (shape[axis] != kOpen && shape[axis] == count[axis].number) continue;
      x = AlongAxis(x, axis, count[axis], [&](Value view) {
        Sizes kept = SizesOf(view);
        kept[1] = count[axis];
        return Slice(view, {0, begin[axis], 0}, kept, {1, steps[axis], 1});
      });
    }
    return x;
  }

  const Type type = WithShape(x, NumbersOf(count));
  if (llvm::count(steps, 1) == steps.size()) {
    return Op(kSlice, type, {x, Vector(begin), Vector(count)});
  }
  Sizes end;
  for (const auto [first, elements, step] : llvm::zip(begin, count, steps)) {
    end.push_back(Combine(kAdd, first, Combine(kSub, Combine(kMul, elements, step), step - 1)));
  }
  return Op(kStridedSlice, type, {x, Vector(begin), Vector(end), Vector(steps)});
}

// NOLINTNEXTLINE(misc-no-recursion): once, for three axes.
Value Builder::Pad(Value x, Value filler, const Sizes& low, const Sizes& high) {
  if (llvm::all_of(low, IsZero) && llvm::all_of(high, IsZero)) return x;
  Sizes padded = SizesOf(x);
  Sizes amounts;
  for (auto [size, before, after] : llvm::zip(padded, low, high)) {
    size = Combine(kAdd, size, Combine(kAdd, before, after));
    amounts.insert(amounts.end(), {before, after});
  }

  const int64_t rank = std::ssize(padded);
  if (rank > kMostSlicedAxes) {
    for (int64_t axis = 0; axis < rank; ++axis) {
      x = AlongAxis(x, axis, padded[axis], [&](Value view) {
        return Pad(view, filler, {0, low[axis], 0}, {0, high[axis], 0});
      });
    }
    return x;
  }
  const Type type = WithShape(x, NumbersOf(padded));
  const Value paddings = Reshape(Vector(amounts), Ints{rank, 2});
  if (KnownScalar(filler) == 0) return Op(kPad, type, {x, paddings});
  return Op(kPadV2, type, {x, paddings, filler});
}

Value Builder::Reverse(Value x, llvm::ArrayRef<int64_t> axes) {
  // Older kernels take one axis.
  for (const int64_t axis : axes) x = Op(kReverseV2, x.getType(), {x, Vector(Ints{axis})});
  return x;
}

// NOLINTNEXTLINE(misc-no-recursion): once, for two axes.
Value Builder::Concatenate(mlir::ValueRange parts, int64_t axis) {
  if (parts.size() == 1) return parts.front();
  Ints shape = ShapeOf(parts.front());
  for (const Value part : parts.drop_front()) {
    for (auto [index, joint, size] :
         llvm::zip(Sequence(0, std::ssize(shape)), shape, ShapeOf(part))) {
      if (index != axis) {
        joint = std::max(joint, size);
      } else {
        joint = joint == kOpen || size == kOpen ? kOpen : joint + size;
      }
    }
  }
  if (std::ssize(shape) <= kMostSlicedAxes + 1) {
    return Op(kConcatenation, WithShape(parts.front(), shape), parts, {{"axis", axis}});
  }

  // XNNPACK fails on more axes, rather than leave the op to another kernel.
  Values matrices;
  Sizes joint = SizesOf(parts.front());
  joint[axis] = 0;
  for (const Value part : parts) {
    const Sizes sizes = SizesOf(part);
    const llvm::ArrayRef all(sizes);
    matrices.push_back(
        Reshape(part, Sizes{Product(all.take_front(axis)), Product(all.drop_front(axis))}));
    joint[axis] = Combine(kAdd, joint[axis], sizes[axis]);
  }
  return Reshape(Concatenate(matrices, 1), joint);
}

Value Builder::Gather(Value x, Value indices, int64_t axis) {
  Ints shape = ShapeOf(x);
  const Ints picks = ShapeOf(indices);
  shape.insert(shape.erase(shape.begin() + FromFront(axis, std::ssize(shape))), picks.begin(),
               picks.end());
  return Op(kGather, WithShape(x, shape), {x, indices}, {{"axis", axis}, {"batch_dims", 0}});
}

Value Builder::Reduce(Kind kind, Value x, const Ints& axes, bool keep_dims) {
  if (axes.empty()) return x;
  Ints shape;
  const Ints whole = ShapeOf(x);
  for (const auto [axis, size] : llvm::enumerate(whole)) {
    const bool is_reduced = llvm::is_contained(axes, static_cast<int64_t>(axis));
    if (!is_reduced || keep_dims) shape.push_back(is_reduced ? 1 : size);
  }
  return Op(kind, WithShape(x, shape), {x, Vector(axes)}, {{"keep_dims", keep_dims}});
}

Value Builder::Range(const Size& count) {
  constexpr int64_t kLongestStored = 1024;
  if (!count.value && count.number <= kLongestStored) return Vector(Sequence(0, count.number));
  return Op(kRange, TensorOf(DType::kInt32, {count.number}), {Int(0), Int(count), Int(1)});
}

}  // namespace weir::lite
