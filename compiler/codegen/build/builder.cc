#include "compiler/codegen/build/builder.h"

#include <algorithm>
#include <cstring>

#include "compiler/codegen/graph/constant_view.h"

namespace weir::codegen {
namespace {

// `shape`, with 1 for the dimensions along which no view varies.
Extents VaryingShape(std::span<const View> views) {
  Extents shape = views[0].shape;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    auto varies = [&](const View& view) { return view.access.strides[axis] != 0; };
    if (std::ranges::none_of(views, varies)) shape[axis] = 1;
  }
  return shape;
}

// The part of `padded` that holds the operand's elements.
View Interior(View padded, const Extents& shape, std::span<const Builder::Padding> padding) {
  for (int axis = 0; axis < padded.rank(); ++axis) {
    padded = Slice(padded, axis, padding[axis].low, shape[axis], padding[axis].interior + 1);
  }
  return padded;
}

}  // namespace

void Builder::Add(Kernel kernel) {
  if (!node_.empty()) kernel.nodes = {node_};
  kernel.epilogue.Simplify();
  Normalize(kernel, graph_.hints);
  Step step{Step::Kind::kRun};
  step.kernels.push_back(std::move(kernel));
  Add(std::move(step));
}

Permutation Builder::MemoryOrder(const View& view) const {
  // Dimensions that have no stride to speak of keep their places.
  Permutation order = IdentityPermutation(view.rank());
  Permutation places = order;
  std::erase_if(places,
                [&](int64_t i) { return view.shape[i] == 1 || view.access.strides[i] == 0; });
  Permutation sorted = places;
  std::ranges::stable_sort(sorted, std::greater(), [&](int64_t axis) {
    return std::abs(graph_.Hint(view.access.strides[axis]));
  });
  for (size_t i = 0; i < places.size(); ++i) order[places[i]] = sorted[i];
  return order;
}

View Builder::Allocate(DType dtype, const Extents& shape, std::span<const int64_t> order) {
  return Transpose(graph_.AddTemporary(dtype, Permute(shape, order)), Inverse(order));
}

View Builder::Map(const Body& body, std::span<const View> operands) {
  const DType dtype = body.dtype(body.results[0]);
  const Extents& shape = operands[0].shape;
  if (IsEmpty(shape)) return Splat(dtype, 0, shape);

  const View& largest = *std::ranges::max_element(operands, {}, [&](const View& view) {
    return std::pair(graph_.Hint(Product(VaryingShape({&view, 1}))),
                     view.in_memory() && !IsConstant(view));
  });
  const View result = Allocate(dtype, VaryingShape(operands), MemoryOrder(largest));

  Kernel kernel{.axes = ParallelAxes(result.shape)};
  std::vector<ValueId> values;
  for (const View& operand : operands) values.push_back(kernel.epilogue.Read(operand));
  kernel.epilogue.Store(result.access, kernel.epilogue.Inline(body, values)[0]);
  Add(std::move(kernel));
  return Broadcast(result, shape, IdentityPermutation(shape.size()));
}

View Builder::Convert(const View& view, DType dtype) {
  if (view.dtype() == dtype) return view;
  if (view.splat == 0) return Splat(dtype, 0, view.shape);
  Body body;
  body.results = {body.Convert(body.Parameter(view.dtype(), 0), dtype)};
  return Map(body, {&view, 1});
}

void Builder::Check(const View& condition, std::string message) {
  if (IsEmpty(condition.shape) || condition.splat == 1) return;
  Kernel kernel{.axes = ParallelAxes(condition.shape), .message = std::move(message)};
  kernel.epilogue.Check(kernel.epilogue.Read(condition));
  Add(std::move(kernel));
}

void Builder::Copy(const View& source, const View& target) {
  if (IsEmpty(source.shape)) return;
  if (auto found = concatenations_.find(source.access.buffer);
      found != concatenations_.end() && found->second.whole == source) {
    graph_.buffers[target.access.buffer].written_in_parts |= IsWholeBuffer(target);
    return CopyParts(found->second, target);
  }
  Kernel kernel{.axes = ParallelAxes(source.shape)};
  kernel.epilogue.Store(target.access, kernel.epilogue.Read(source));
  Add(std::move(kernel));
}

void Builder::Fill(const View& target, const View& scalar) {
  if (IsEmpty(target.shape)) return;
  if (!scalar.splat) return Copy(Broadcast(scalar, target.shape, {}), target);
  Add(Step{.kind = Step::Kind::kFill,
           .region = Transpose(target, MemoryOrder(target)),
           .bits = *scalar.splat});
}

View Builder::Clone(const View& view) {
  const View copy = graph_.AddTemporary(view.dtype(), view.shape);
  if (view.splat) {
    Fill(copy, view);
  } else if (IsWholeBuffer(view)) {
    Add(Step{
        .kind = Step::Kind::kCopy, .source = view.access.buffer, .target = copy.access.buffer});
  } else {
    Copy(view, copy);
  }
  return copy;
}

View Builder::InMemory(const View& view) { return view.in_memory() ? view : Clone(view); }

View Builder::RowMajor(const View& view) {
  if (IsRowMajor(view)) return view;
  // A broadcast constant is left to a kernel, as it may be large.
  if (IsConstant(view) && Product(view.shape).is_constant() &&
      Product(view.shape).constant() <= graph_.buffers[view.access.buffer].size.constant()) {
    return graph_.AddConstant(ReadConstant(graph_, view));
  }
  return Clone(view);
}

View Builder::Reshape(const View& view, const Extents& shape) {
  if (IsEmpty(shape)) return Splat(view.dtype(), 0, shape);
  if (std::optional<View> reshaped = TryReshape(view, shape)) return *reshaped;
  return Reshape(RowMajor(view), shape);
}

bool Builder::IsWholeBuffer(const View& view) const {
  return IsRowMajor(view) && view.access.offset == 0 &&
         Product(view.shape) == graph_.buffers[view.access.buffer].size;
}

void Builder::CopyParts(const Concatenation& concatenation, const View& target) {
  Extent start = 0;
  for (const View& part : concatenation.parts) {
    const Extent& size = part.shape[concatenation.axis];
    Copy(part, Slice(target, concatenation.axis, start, size));
    start += size;
  }
}

View Builder::Concatenate(std::span<const View> parts, int64_t axis) {
  Extents shape = parts[0].shape;
  for (const View& part : parts.subspan(1)) shape[axis] += part.shape[axis];
  if (IsEmpty(shape)) return Splat(parts[0].dtype(), 0, shape);

  const Concatenation concatenation{
      Allocate(parts[0].dtype(), shape, MemoryOrder(parts[0])), axis, {parts.begin(), parts.end()}};
  const BufferId id = concatenation.whole.access.buffer;
  graph_.buffers[id].written_in_parts = true;
  CopyParts(concatenation, concatenation.whole);

  // Only shallow ones are remembered, or a chain of them would take quadratic time.
  constexpr size_t kMostParts = 32;
  const bool nested = std::ranges::any_of(
      parts, [&](const View& part) { return concatenations_.contains(part.access.buffer); });
  if (!nested && parts.size() <= kMostParts) concatenations_.emplace(id, concatenation);
  return concatenation.whole;
}

void Builder::FillBorders(const View& padded, const View& scalar,
                          std::span<const Padding> padding) {
  View rest = padded;
  for (int64_t axis : MemoryOrder(padded)) {
    const auto& [low, high, interior] = padding[axis];
    const Extent size = padded.shape[axis];
    Fill(Slice(rest, axis, 0, low), scalar);
    Fill(Slice(rest, axis, size - high, high), scalar);
    rest = Slice(rest, axis, low, size - low - high);
  }
}

View Builder::Pad(View view, const View& scalar, std::vector<Padding> padding) {
  Extents shape = view.shape;
  bool grows = false;
  bool spreads = false;
  for (int axis = 0; axis < view.rank(); ++axis) {
    auto& [low, high, interior] = padding[axis];
    const Extent size = view.shape[axis];
    if (size == 0 || size == 1) interior = 0;
    const Extent step = interior + 1;
    shape[axis] = low + size + (size - 1) * interior + high;

    // Negative padding drops elements, and may leave part of a gap at the edge.
    const Extent dropped_low = graph_.Hint(low) < 0 ? CeilDiv(-low, step) : 0;
    const Extent dropped_high = graph_.Hint(high) < 0 ? CeilDiv(-high, step) : 0;
    view = Slice(view, axis, dropped_low, size - dropped_low - dropped_high);
    low += dropped_low * step;
    high += dropped_high * step;
    grows |= low != 0 || high != 0 || interior != 0;
    spreads |= interior != 0;
  }
  auto vanished = [](const Extent& size) { return size.is_constant() && size.constant() <= 0; };
  if (std::ranges::any_of(view.shape, vanished)) return Broadcast(scalar, shape, {});
  if (!grows) return view;

  if (IsConstant(view) && scalar.splat == 0 && Product(shape).is_constant() &&
      Product(shape).constant() <= 4 * graph_.buffers[view.access.buffer].size.constant()) {
    const View padded = graph_.AddConstant(Tensor(view.dtype(), Evaluate(shape, {})));
    CopyConstant(graph_, view, Interior(padded, view.shape, padding));
    return padded;
  }

  const View padded = Allocate(view.dtype(), shape, MemoryOrder(view));
  if (spreads) Fill(padded, scalar);
  Copy(view, Interior(padded, view.shape, padding));
  if (!spreads) FillBorders(padded, scalar, padding);
  graph_.buffers[padded.access.buffer].written_in_parts = !spreads;
  return padded;
}

}  // namespace weir::codegen
