#include "compiler/codegen/build/reductions.h"

#include <algorithm>

namespace weir::codegen {
namespace {

// A longer float sum is taken in pieces, which bounds its rounding error and
// gives threads something to share.
constexpr int64_t kLongestSum = 16384;
constexpr int64_t kPieceLength = 1024;

bool IsNarrowFloat(DType dtype) { return IsFloat(dtype) && SizeOf(dtype) == 2; }

// One kernel, over inputs whose last `reduced` dimensions are to go.
std::vector<View> ReduceTrailing(Builder& builder, std::span<const View> inputs,
                                 std::span<const View> initial, const Body& combiner, int reduced) {
  const Extents& shape = inputs[0].shape;
  View kept = inputs[0];
  kept.shape.resize(shape.size() - reduced);
  const Permutation order = builder.MemoryOrder(kept);

  Kernel kernel{.kind = Kernel::Kind::kReduce, .axes = ParallelAxes(shape), .combiner = combiner};
  for (size_t axis = kept.shape.size(); axis < shape.size(); ++axis) {
    kernel.axes[axis].role = Role::kReduce;
  }

  std::vector<View> results;
  for (int i = 0; i < std::ssize(inputs); ++i) {
    const DType dtype = initial[i].dtype();
    kernel.initial.results.push_back(kernel.initial.Read(Broadcast(initial[i], shape, {})));
    kernel.prologue.results.push_back(
        kernel.prologue.Convert(kernel.prologue.Read(inputs[i]), dtype));
    results.push_back(builder.Allocate(dtype, kept.shape, order));
    Access target = results.back().access;
    target.strides.resize(shape.size());
    kernel.epilogue.Store(target, kernel.epilogue.Parameter(dtype, i));
  }
  if (!IsEmpty(kept.shape)) builder.Add(std::move(kernel));
  return results;
}

View Sum(Builder& builder, const View& input, const View& initial, int reduced);

// Sums pieces of `axis` first, and adds what is left over to the sum of those.
View SumInPieces(Builder& builder, const View& input, const View& initial, int reduced, int axis,
                 int64_t length) {
  const DType dtype = initial.dtype();
  const View zero = Splat(dtype, 0, {});
  const int kept = input.rank() - reduced;
  const int64_t size = input.shape[axis].constant();

  View pieces = Slice(input, axis, 0, length);
  pieces.shape.insert(pieces.shape.begin() + kept, size / length);
  pieces.access.strides.insert(pieces.access.strides.begin() + kept,
                               input.access.strides[axis] * length);
  View sum = Sum(builder, Sum(builder, pieces, zero, reduced), initial, 1);
  if (size % length == 0) return sum;

  const View rest = Slice(input, axis, size - size % length, size % length);
  return builder.Map(BinaryBody(ScalarOp::kAdd, dtype),
                     std::array{sum, Sum(builder, rest, zero, reduced)});
}

View Sum(Builder& builder, const View& input, const View& initial, int reduced) {
  const DType dtype = initial.dtype();
  if (IsNarrowFloat(dtype)) {
    const View wide = builder.Convert(initial, DType::kFloat32);
    return builder.Convert(Sum(builder, input, wide, reduced), dtype);
  }

  int64_t inner = 1;
  for (int axis = input.rank() - 1; axis >= input.rank() - reduced; --axis) {
    const int64_t size = builder.graph().Hint(input.shape[axis]);
    if (input.shape[axis].is_constant() && size > 1 && inner * size > kLongestSum) {
      const int64_t length = std::max<int64_t>(1, kPieceLength / inner);
      if (inner > 1 || length > 1)
        return SumInPieces(builder, input, initial, reduced, axis, length);
    }
    inner *= size;
  }
  return ReduceTrailing(builder, {&input, 1}, {&initial, 1}, BinaryBody(ScalarOp::kAdd, dtype),
                        reduced)[0];
}

std::vector<View> Fold(Builder& builder, std::span<const View> inputs,
                       std::span<const View> initial, const Body& combiner, int reduced) {
  if (CommutativeOp(combiner) == ScalarOp::kAdd && IsFloat(initial[0].dtype())) {
    return {Sum(builder, inputs[0], initial[0], reduced)};
  }
  return ReduceTrailing(builder, inputs, initial, combiner, reduced);
}

}  // namespace

std::vector<View> Reduce(Builder& builder, std::span<const View> inputs,
                         std::span<const View> initial, const Body& combiner,
                         std::span<const int64_t> dimensions) {
  auto is_reduced = [&](int64_t axis) { return std::ranges::count(dimensions, axis) > 0; };
  Permutation order = IdentityPermutation(inputs[0].rank());
  Permutation reduced = CommutativeOp(combiner) ? builder.MemoryOrder(inputs[0]) : order;
  std::erase_if(order, is_reduced);
  std::ranges::copy_if(reduced, std::back_inserter(order), is_reduced);

  std::vector<View> transposed;
  for (const View& input : inputs) transposed.push_back(Transpose(input, order));
  return Fold(builder, transposed, initial, combiner, static_cast<int>(dimensions.size()));
}

std::vector<View> ReduceWindow(Builder& builder, std::span<const View> inputs,
                               std::span<const View> initial, const Body& combiner,
                               std::span<const WindowAxis> window, const Extents& result_shape) {
  std::vector<Builder::Padding> padding;
  for (const WindowAxis& axis : window) padding.push_back(axis.padding);

  // A window is a view whose elements overlap.
  std::vector<View> windows;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const View fill = builder.Convert(initial[i], inputs[i].dtype());
    View view = builder.Pad(inputs[i], fill, padding);
    view.shape = result_shape;
    for (size_t axis = 0; axis < window.size(); ++axis) {
      view.shape.push_back(window[axis].size);
      view.access.strides.push_back(view.access.strides[axis] * window[axis].dilation);
      view.access.strides[axis] *= window[axis].stride;
    }
    windows.push_back(std::move(view));
  }
  return Fold(builder, windows, initial, combiner, static_cast<int>(window.size()));
}

}  // namespace weir::codegen
