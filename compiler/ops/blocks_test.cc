#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(SpaceToDepth, IsUndoneByDepthToSpace) {
  const Tensor space = Int32s({1, 2, 4, 1}, {1, 2, 3, 4, 5, 6, 7, 8});
  const Tensor depth = Int32s({1, 1, 2, 4}, {1, 2, 5, 6, 3, 4, 7, 8});
  EXPECT_THAT(RunOp("SpaceToDepth", {space}, {{"block_size", int64_t{2}}}), Gives(depth));
  EXPECT_THAT(RunOp("DepthToSpace", {depth}, {{"block_size", int64_t{2}}}), Gives(space));
  EXPECT_THAT(RunOp("SpaceToDepth", {space}, {{"block_size", int64_t{4}}}),
              FailsWith("not a multiple of 4"));
}

TEST(SpaceToBatch, IsUndoneByBatchToSpace) {
  const Tensor space = Int32s({2, 3}, {1, 2, 3, 4, 5, 6});
  const Tensor batch = Int32s({4, 2}, {0, 2, 0, 5, 1, 3, 4, 6});
  const Tensor blocks = Int32s({1}, {2});
  const Tensor margins = Int32s({1, 2}, {1, 0});
  EXPECT_THAT(RunOp("SpaceToBatchND", {space, blocks, margins}), Gives(batch));
  EXPECT_THAT(RunOp("BatchToSpaceND", {batch, blocks, margins}), Gives(space));
}

TEST(ExtractImagePatches, PadsDilatedPatchesWithZeros) {
  const Attributes attributes = {{"ksizes", Dims{1, 1, 2, 1}},
                                 {"strides", Dims{1, 1, 1, 1}},
                                 {"rates", Dims{1, 1, 2, 1}},
                                 {"padding", std::string("SAME")}};
  EXPECT_THAT(RunOp("ExtractImagePatches", {Int32s({1, 1, 3, 1}, {1, 2, 3})}, attributes),
              Gives(Int32s({1, 1, 3, 2}, {0, 2, 1, 3, 2, 0})));
}

}  // namespace
}  // namespace weir::ops
