// Ops that join tensors along an axis, or cut one into several.

#include <vector>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/operands.h"
#include "compiler/ops/shape_inference.h"

namespace weir::ops {
namespace {

// What is known of the one shape that all of `shapes` describe.
InferredShape Common(const std::vector<InferredShape>& shapes) {
  InferredShape common;
  for (const InferredShape& shape : shapes) {
    const std::optional<InferredShape> both = Intersect(common, shape);
    if (!both) Fail("the inputs' shapes differ");
    common = *both;
  }
  return common;
}

InferredShape WithSize(const InferredShape& shape, int64_t axis, int64_t size) {
  if (!shape.is_ranked()) return shape;
  Ints dims = shape.dims();
  dims[hlo::CanonicalAxis(axis, shape.rank())] = size;
  return dims;
}

// Shapes are put together from scalars and vectors, of which only some may be known. The parts
// are `count` of the node's input tensors from `first` on, joined along the first axis.
void JoinContents(ShapeInference& op, int64_t first, int64_t count) {
  if (!ContentsOf(op.OutputFacts(0))) return;
  Contents joined;
  for (int64_t i = first; i < first + count; ++i) {
    const std::optional<Contents> part = ContentsOf(op.inputs()[i]);
    if (!part) return;
    joined.insert(joined.end(), part->begin(), part->end());
  }
  op.OutputFacts(0).contents = joined;
}

void InferConcat(ShapeInference& op, int values_input, int axis_input) {
  std::vector<InferredShape> parts = op.InputList(values_input);
  const std::optional<int64_t> axis = op.InputInt(axis_input);
  if (!axis) {
    for (InferredShape& part : parts) part = InferredShape::OfRank(part.rank());
    return op.SetOutput(0, Common(parts));
  }

  Dim total = 0;
  bool is_known = true;
  for (InferredShape& part : parts) {
    is_known = is_known && part.dim(*axis) != kUnknown;
    total += part.dim(*axis);
    part = WithSize(part, *axis, kUnknown);
  }
  const InferredShape shape = WithSize(Common(parts), *axis, is_known ? total.value() : kUnknown);
  op.SetOutput(0, shape);
  if (*axis == 0 || shape.rank() == 1) JoinContents(op, values_input, std::ssize(parts));
}

OpDef& AddConcat(OpTable& table, std::string_view name, int values_input, int axis_input) {
  return table.Add(name)
      .Out("output: T")
      .Attr("N: int >= 2, T: type")
      .Shape([=](ShapeInference& op) { InferConcat(op, values_input, axis_input); })
      .Lower([=](Lowering& op) {
        return Concatenate(op.InputList(values_input), op.InputInt(axis_input));
      });
}

void InferPack(ShapeInference& op) {
  const std::vector<InferredShape> parts = op.InputList(0);
  const InferredShape part = Common(parts);
  if (!part.is_ranked()) return;
  const int64_t axis = hlo::CanonicalAxis(op.Attr<int64_t>("axis"), part.rank() + 1);
  op.SetOutput(0, Join(Join(part.First(axis), {std::ssize(parts)}), part.From(axis)));
  if (axis == 0) JoinContents(op, 0, std::ssize(parts));
}

Results LowerUnpack(Lowering& op) {
  const Array x = op.InputOfMinRank(0, 1);
  const int64_t axis = op.Attr<int64_t>("axis");
  Require(x.dim(axis) == op.num_outputs(), "axis ", axis, " of ", x, " must have size ",
          op.num_outputs());
  Arrays parts;
  for (int64_t i = 0; i < op.num_outputs(); ++i) parts.push_back(IndexInDim(x, axis, i));
  return parts;
}

void InferUnpack(ShapeInference& op) {
  const TensorFacts& input = op.InputFacts(0);
  if (!input.shape.is_ranked()) return;
  const int64_t axis = hlo::CanonicalAxis(op.Attr<int64_t>("axis"), input.shape.rank());
  op.SetAllOutputs(Join(input.shape.First(axis), input.shape.From(axis + 1)));

  if (input.shape != InferredShape{op.num_outputs()} || !input.contents) return;
  for (int64_t i = 0; i < op.num_outputs(); ++i) {
    op.OutputFacts(i).contents = Contents{(*input.contents)[i]};
  }
}

Arrays Cut(Array x, int64_t axis, const Shape& sizes) {
  Arrays parts;
  Dim start = 0;
  for (const Dim& size : sizes) {
    parts.push_back(SliceInDim(x, axis, start, start + size));
    start += size;
  }
  return parts;
}

Results LowerSplit(Lowering& op) {
  const Array x = op.InputOfMinRank(1, 1);
  const int64_t axis = op.InputInt(0);
  const int64_t count = op.num_outputs();
  Require(x.dim(axis) % count == 0, "axis ", axis, " of ", x, " does not divide into ", count,
          " equal parts");
  return Cut(x, axis, Shape::Filled(count, x.dim(axis) / count));
}

void InferSplit(ShapeInference& op) {
  const InferredShape& input = op.Input(1);
  const std::optional<int64_t> axis = op.InputInt(0);
  if (!axis) return op.SetAllOutputs(InferredShape::OfRank(input.rank()));
  const int64_t size = input.dim(*axis);
  op.SetAllOutputs(WithSize(input, *axis, size == kUnknown ? size : size / op.num_outputs()));
}

// `sizes` with its -1, if it has one, replaced by what the others leave of `total`.
Shape CompleteSizes(Shape sizes, const Dim& total) {
  std::optional<int64_t> open;
  Dim sum = 0;
  for (int64_t i = 0; i < sizes.rank(); ++i) {
    if (sizes[i] >= 0) {
      sum += sizes[i];
      continue;
    }
    Require(sizes[i] == -1 && !open, "of the sizes ", sizes,
            ", at most one may be -1, and no other negative");
    open = i;
  }
  Require(open ? sum <= total : sum == total, "the sizes ", sizes, " do not add up to ", total);
  if (open) sizes[*open] = total - sum;
  return sizes;
}

Results LowerSplitV(Lowering& op) {
  const Array x = op.InputOfMinRank(0, 1);
  const Shape sizes = op.InputDims(1);
  const int64_t axis = op.InputInt(2);
  Require(sizes.rank() == op.num_outputs(), "there are ", sizes.rank(), " sizes for ",
          op.num_outputs(), " parts");
  return Cut(x, axis, CompleteSizes(sizes, x.dim(axis)));
}

void InferSplitV(ShapeInference& op) {
  const InferredShape& input = op.Input(0);
  const std::optional<int64_t> axis = op.InputInt(2);
  if (!axis) return op.SetAllOutputs(InferredShape::OfRank(input.rank()));

  InferredShape sizes = op.InputAsShape(1);
  const std::optional<Ints> known_sizes = op.InputInts(1);
  if (known_sizes && input.dim(*axis) != kUnknown) {
    sizes = CompleteSizes(*known_sizes, input.dim(*axis)).values();
  }
  for (int64_t i = 0; i < op.num_outputs(); ++i)
    op.SetOutput(i, WithSize(input, *axis, sizes.dim(i)));
}

}  // namespace

void RegisterConcatenationOps(OpTable& table) {
  AddConcat(table, "Concat", /*values_input=*/1, /*axis_input=*/0)
      .In("concat_dim: int32, values: N * T")
      .ShapeLike("concat_dim");
  AddConcat(table, "ConcatV2", /*values_input=*/0, /*axis_input=*/1)
      .In("values: N * T, axis: Tidx")
      .Attr("Tidx: index = int32")
      .ShapeLike("axis");
  table.Add("ParallelConcat")
      .In("values: N * T")
      .Out("output: T")
      .Attr("N: int >= 1, T: type, shape: shape")
      .Lower([](Lowering& op) { return Concatenate(op.InputList(0), 0); });
  table.Add("Pack")
      .In("values: N * T")
      .Out("output: T")
      .Attr("N: int >= 1, T: type, axis: int = 0")
      .Shape(InferPack)
      .Lower([](Lowering& op) { return Stack(op.InputList(0), op.Attr<int64_t>("axis")); });
  table.Add("Unpack")
      .In("value: T")
      .Out("output: num * T")
      .Attr("num: int >= 0, T: type, axis: int = 0")
      .Shape(InferUnpack)
      .Lower(LowerUnpack);
  table.Add("Split")
      .In("split_dim: int32, value: T")
      .Out("output: num_split * T")
      .Attr("num_split: int >= 1, T: type")
      .ShapeLike("split_dim")
      .Shape(InferSplit)
      .Lower(LowerSplit);
  table.Add("SplitV")
      .In("value: T, size_splits: Tlen, split_dim: int32")
      .Out("output: num_split * T")
      .Attr("num_split: int >= 1, T: type, Tlen: {int8, index} = int64")
      .ShapeLike("size_splits, split_dim")
      .Shape(InferSplitV)
      .Lower(LowerSplitV);
}

}  // namespace weir::ops
