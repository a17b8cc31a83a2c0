// Ops that surround a tensor with a constant, or with its own reflection.

#include <algorithm>
#include <string>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/operands.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

Array PadWith(const Lowering& op, const hlo::Operand& value) {
  const Margins margins = InputMargins(op, 1, op.Input(0).rank());
  return Pad(op.Input(0), value, margins.before, margins.after);
}

void InferPad(ShapeInference& op) {
  const InferredShape& input = op.Input(0);
  const int64_t rank = std::max(input.rank(), op.Input(1).dim(0));
  const std::optional<Contents>& amounts = op.InputFacts(1).contents;
  if (!amounts || Dim(rank) * 2 != amounts->size()) {
    return op.SetOutput(0, InferredShape::OfRank(rank));
  }
  Ints dims;
  for (int64_t axis = 0; axis < rank; ++axis) {
    const std::optional<int64_t> before = (*amounts)[2 * axis];
    const std::optional<int64_t> after = (*amounts)[2 * axis + 1];
    const bool is_known = before && after && input.dim(axis) != kUnknown;
    dims.push_back(is_known ? (Dim(input.dim(axis)) + *before + *after).value() : kUnknown);
  }
  op.SetOutput(0, dims);
}

// How many elements at each edge the mirror leaves out. Throws Failure if the margins need more
// than remain of `size`.
int64_t MirrorGap(const Lowering& op, const Dim& size, const Dim& before, const Dim& after) {
  const int64_t gap = op.Attr<std::string>("mode") == "REFLECT" ? 1 : 0;
  Require(before + gap <= size && after + gap <= size, "an axis of size ", size,
          " is too short to be mirrored by ", before, " and ", after);
  return gap;
}

Array Mirrored(Array x, int64_t axis, const Dim& start, const Dim& count) {
  return Reverse(SliceInDim(x, axis, start, start + count), {axis});
}

Results LowerMirrorPad(Lowering& op) {
  Array x = op.Input(0);
  const Margins margins = InputMargins(op, 1, x.rank());
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const Dim& before = margins.before[axis];
    const Dim& after = margins.after[axis];
    if (KnownEqual(before + after, 0)) continue;
    const int64_t gap = MirrorGap(op, x.dim(axis), before, after);
    const Array head = Mirrored(x, axis, gap, before);
    const Array tail = Mirrored(x, axis, x.dim(axis) - gap - after, after);
    x = hlo::Concatenate({head, x, tail}, axis);
  }
  return x;
}

// Folds each margin back onto the elements that it mirrors.
Results LowerMirrorPadGrad(Lowering& op) {
  Array x = op.Input(0);
  const Margins margins = InputMargins(op, 1, x.rank());
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const Dim& before = margins.before[axis];
    const Dim& after = margins.after[axis];
    if (KnownEqual(before + after, 0)) continue;
    const Dim size = x.dim(axis) - before - after;
    const int64_t gap = MirrorGap(op, size, before, after);
    const Array head = Mirrored(x, axis, 0, before);
    const Array tail = Mirrored(x, axis, before + size, after);
    x = SliceInDim(x, axis, before, before + size) +
        PadInDim(head, 0, axis, gap, size - gap - before) +
        PadInDim(tail, 0, axis, size - gap - after, gap);
  }
  return x;
}

OpDef& AddPadding(OpTable& table, std::string_view name) {
  return table.Add(name)
      .In("input: T, paddings: Tpaddings")
      .Out("output: T")
      .Attr("T: type, Tpaddings: index = int32")
      .ShapeLike("paddings");
}

}  // namespace

void RegisterPaddingOps(OpTable& table) {
  AddPadding(table, "Pad").Shape(InferPad).Lower([](Lowering& op) { return PadWith(op, 0); });
  AddPadding(table, "PadV2").In("constant_values: T").Shape(InferPad).Lower([](Lowering& op) {
    return PadWith(op, op.InputOfRank(2, 0));
  });

  constexpr std::string_view kMode = "mode: {'REFLECT', 'SYMMETRIC'}";
  AddPadding(table, "MirrorPad").Attr(kMode).Shape(InferPad).Lower(LowerMirrorPad);
  AddPadding(table, "MirrorPadGrad").Attr(kMode).Lower(LowerMirrorPadGrad);
}

}  // namespace weir::ops
