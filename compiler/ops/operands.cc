#include "compiler/ops/operands.h"

#include <algorithm>

namespace weir::ops {

Ints DistinctAxes(Ints axes, int64_t rank) {
  for (int64_t& axis : axes) axis = hlo::CanonicalAxis(axis, rank);
  std::sort(axes.begin(), axes.end());
  const auto repeated = std::adjacent_find(axes.begin(), axes.end());
  if (repeated != axes.end()) Fail("axis ", *repeated, " is given twice");
  return axes;
}

Shape InputShape(const Lowering& op, int index) {
  Require(op.Input(index).rank() <= 1, "a shape must be a vector, but is ", op.Input(index));
  Shape shape = op.InputDims(index);
  for (const Dim& size : shape) {
    Require(size >= 0, "shape ", shape, " has a negative size");
  }
  shape.elements();
  return shape;
}

Margins InputMargins(const Lowering& op, int index, int64_t rank) {
  Require(op.Input(index).shape() == Shape{rank, 2}, "expected a pair of amounts for each of ",
          rank, " axes, got ", op.Input(index));
  const Shape amounts = op.InputDims(index);
  Margins margins;
  for (int64_t i = 0; i < amounts.rank(); ++i) {
    Require(amounts[i] >= 0, "the amounts ", amounts, " must not be negative");
    (i % 2 == 0 ? margins.before : margins.after).push_back(amounts[i]);
  }
  return margins;
}

std::optional<Contents> ContentsOf(const TensorFacts& facts) {
  if (facts.contents) return facts.contents;
  const int64_t count = facts.shape.elements();
  if (!IsInteger(facts.dtype) || count == kUnknown || count > kMaxTrackedElements) {
    return std::nullopt;
  }
  return Contents(count);
}

}  // namespace weir::ops
