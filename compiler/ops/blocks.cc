// Ops that move blocks or patches of an image into its depth or its batch, and back.

#include <string>

#include "compiler/ops/lowering.h"
#include "compiler/ops/op_table.h"
#include "compiler/ops/operands.h"
#include "compiler/ops/shape_inference.h"
#include "compiler/ops/sliding_window.h"

namespace weir::ops {
namespace {

// Views `x` as `split`, reorders those axes, and merges them into `merged`.
Array Regroup(Array x, const Shape& split, const Ints& permutation, const Shape& merged) {
  return Reshape(Transpose(Reshape(x, split), permutation), merged);
}

Dim DivideExactly(const Dim& size, const Dim& block, std::string_view noun) {
  Require(size % block == 0, noun, ", ", size, ", is not a multiple of ", block);
  return size / block;
}

constexpr std::string_view kSpatialSize = "the size of a spatial axis";

Array SpaceToDepth(Array x, const Dim& block) {
  const Dim rows = DivideExactly(x.dim(1), block, kSpatialSize);
  const Dim columns = DivideExactly(x.dim(2), block, kSpatialSize);
  return Regroup(x, {x.dim(0), rows, block, columns, block, x.dim(3)}, {0, 1, 3, 2, 4, 5},
                 {x.dim(0), rows, columns, block * block * x.dim(3)});
}

Array DepthToSpace(Array x, const Dim& block) {
  const Dim depth = DivideExactly(x.dim(3), block * block, "the depth");
  return Regroup(x, {x.dim(0), x.dim(1), x.dim(2), block, block, depth}, {0, 1, 3, 2, 4, 5},
                 {x.dim(0), x.dim(1) * block, x.dim(2) * block, depth});
}

// `move` takes and gives NHWC.
void AddDepthOp(OpTable& table, std::string_view name, Array (*move)(Array, const Dim&)) {
  table.Add(name)
      .In("input: T")
      .Out("output: T")
      .Attr("T: type, block_size: int >= 2")
      .Attr("data_format: {'NHWC', 'NCHW', 'NCHW_VECT_C'} = 'NHWC'")
      .Lower([move](Lowering& op) {
        const auto& format = op.Attr<std::string>("data_format");
        if (format == "NCHW_VECT_C") Unsupported("data_format NCHW_VECT_C is not supported");
        const int64_t depth_axis = format == "NCHW" ? 1 : 3;
        const Array x = MoveAxis(op.InputOfRank(0, 4), depth_axis, 3);
        return MoveAxis(move(x, op.Attr<int64_t>("block_size")), 3, depth_axis);
      });
}

// The axes after the batch are blocked, one for each of `blocks`; any others are left alone.
Array SpaceToBatch(Array x, const Shape& blocks, const Margins& paddings) {
  const int64_t count = blocks.rank();
  const Shape rest = x.shape().From(count + 1);
  Shape split = {x.dim(0)};
  Shape merged = {x.dim(0) * blocks.elements()};
  Ints permutation;
  for (int64_t i = 0; i < count; ++i) {
    x = PadInDim(x, 0, i + 1, paddings.before[i], paddings.after[i]);
    const Dim cells = DivideExactly(x.dim(i + 1), blocks[i], "the padded size of a spatial axis");
    split = Join(split, {cells, blocks[i]});
    merged.push_back(cells);
    permutation.push_back(2 * i + 2);
  }
  split = Join(split, rest);
  for (const int64_t axis : hlo::OtherAxes(permutation, split.rank())) permutation.push_back(axis);
  return Regroup(x, split, permutation, Join(merged, rest));
}

Array BatchToSpace(Array x, const Shape& blocks, const Margins& crops) {
  const int64_t count = blocks.rank();
  const Dim batch = DivideExactly(x.dim(0), blocks.elements(), "the batch size");
  const Shape split = Join(blocks, x.shape().With(0, batch));
  Shape merged = x.shape().With(0, batch);
  Ints permutation = {count};
  for (int64_t i = 0; i < count; ++i) {
    merged[i + 1] *= blocks[i];
    permutation.insert(permutation.end(), {count + 1 + i, i});
  }
  for (const int64_t axis : hlo::OtherAxes(permutation, split.rank())) permutation.push_back(axis);

  x = Regroup(x, split, permutation, merged);
  for (int64_t i = 0; i < count; ++i) {
    Require(crops.before[i] + crops.after[i] <= merged[i + 1], "the crops exceed axis ", i + 1);
    x = SliceInDim(x, i + 1, crops.before[i], merged[i + 1] - crops.after[i]);
  }
  return x;
}

using BatchMove = Array (*)(Array x, const Shape& blocks, const Margins& margins);

// The op for any number of axes, and its predecessor for square blocks of an image.
void AddBatchOps(OpTable& table, const std::string& name, const std::string& margins,
                 const std::string& old_margins_dtype, BatchMove move) {
  table.Add(name + "ND")
      .In("input: T, block_shape: Tblock_shape, " + margins + ": T" + margins)
      .Out("output: T")
      .Attr("T: type, Tblock_shape: index = int32, T" + margins + ": index = int32")
      .ShapeLike("block_shape, " + margins)
      .Lower([move](Lowering& op) {
        const Shape blocks = op.InputInts(1);
        for (const Dim& block : blocks) Require(block >= 1, "block sizes must be positive");
        return move(op.InputOfMinRank(0, blocks.rank() + 1), blocks,
                    InputMargins(op, 2, blocks.rank()));
      });
  table.Add(name)
      .In("input: T, " + margins + ": " + old_margins_dtype)
      .Out("output: T")
      .Attr("T: type, block_size: int >= 2, " + old_margins_dtype + ": index = int32")
      .ShapeLike(margins)
      .Lower([move](Lowering& op) {
        const Shape blocks = Shape::Filled(2, op.Attr<int64_t>("block_size"));
        return move(op.InputOfRank(0, 4), blocks, InputMargins(op, 1, 2));
      });
}

// Replaces `axis` by two: the position of a window, and the position within it.
Array Windows(Array x, int64_t axis, int64_t size, int64_t stride, int64_t rate, bool is_same) {
  Require(size >= 1 && stride >= 1 && rate >= 1, "sizes, strides and rates must be positive");
  const Dim length = x.dim(axis);
  const Dim span = (Dim(size) - 1) * rate + 1;
  Require(is_same || length - span + stride > -stride, "a patch is larger than the input");
  const Dim count = is_same ? CeilDiv(length, stride) : Max(length - span + stride, 0) / stride;
  if (is_same) {
    const Placement place = PlaceToKeepSize(length, span, stride);
    x = PadInDim(x, 0, axis, place.low_padding, place.high_padding);
  }
  const auto iota = [&](int64_t along) {
    return x.builder().Iota(DType::kInt64, {count, size}, along);
  };
  return Take(x, iota(0) * stride + iota(1) * rate, axis);
}

Array ExtractPatches(const Lowering& op, int64_t rank, const Ints& rates) {
  Array x = op.InputOfRank(0, rank);
  const auto& sizes = op.Attr<Ints>("ksizes");
  const auto& strides = op.Attr<Ints>("strides");
  for (const Ints* list : {&sizes, &strides, &rates}) {
    Require(std::ssize(*list) == rank && list->front() == 1 && list->back() == 1,
            "ksizes, strides and rates must have ", rank, " elements, and start and end with 1");
  }

  Shape taps;
  for (int64_t i = 1; i < rank - 1; ++i) taps.push_back(sizes[i]);
  x = SlidingWindow(op.attributes(), rank, strides).CentreVolume(x, taps);

  const bool is_same = op.Attr<std::string>("padding") == "SAME";
  Ints outer = {0};
  for (int64_t i = 1; i < rank - 1; ++i) {
    outer.push_back(2 * i - 1);
    x = Windows(x, outer.back(), sizes[i], strides[i], rates[i], is_same);
  }
  const Ints inner = hlo::OtherAxes(outer, x.rank());
  const Shape shape = Join(x.shape().Pick(outer), {x.shape().Pick(inner).elements()});
  outer.insert(outer.end(), inner.begin(), inner.end());
  return Reshape(Transpose(x, outer), shape);
}

}  // namespace

void RegisterBlockOps(OpTable& table) {
  AddDepthOp(table, "SpaceToDepth", SpaceToDepth);
  AddDepthOp(table, "DepthToSpace", DepthToSpace);
  AddBatchOps(table, "SpaceToBatch", "paddings", "Tpaddings", SpaceToBatch);
  AddBatchOps(table, "BatchToSpace", "crops", "Tidx", BatchToSpace);

  table.Add("ExtractImagePatches")
      .In("images: T")
      .Out("patches: T")
      .Attr("ksizes: list(int) >= 4, strides: list(int) >= 4, rates: list(int) >= 4")
      .Attr("T: {numeric, bool}, padding: {'SAME', 'VALID'}")
      .Lower([](Lowering& op) { return ExtractPatches(op, 4, op.Attr<Ints>("rates")); });
  table.Add("ExtractVolumePatches")
      .In("input: T")
      .Out("patches: T")
      .Attr("ksizes: list(int) >= 5, strides: list(int) >= 5, T: real, padding: {'SAME', 'VALID'}")
      .Lower([](Lowering& op) { return ExtractPatches(op, 5, Ints(5, 1)); });
}

}  // namespace weir::ops
