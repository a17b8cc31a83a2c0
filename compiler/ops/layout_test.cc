#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

Tensor Matrix() { return Int32s({2, 3}, {1, 2, 3, 4, 5, 6}); }

TEST(Squeeze, RemovesOnlyAxesOfSizeOne) {
  const Tensor x = Int32s({1, 2, 1}, {1, 2});
  EXPECT_THAT(RunOp("Squeeze", {x}), Gives(Int32s({2}, {1, 2})));
  EXPECT_THAT(RunOp("Squeeze", {x}, {{"squeeze_dims", Dims{-1}}}), Gives(Int32s({1, 2}, {1, 2})));
  EXPECT_THAT(RunOp("Squeeze", {x}, {{"squeeze_dims", Dims{1}}}), FailsWith("must have size 1"));
}

TEST(Transpose, NeedsAPermutation) {
  EXPECT_THAT(RunOp("Transpose", {Matrix(), Int32s({2}, {1, 0})}),
              Gives(Int32s({3, 2}, {1, 4, 2, 5, 3, 6})));
  EXPECT_THAT(RunOp("Transpose", {Matrix(), Int32s({2}, {0, 0})}), FailsWith("twice"));
  EXPECT_THAT(RunOp("Transpose", {Matrix(), Int32s({1}, {0})}), FailsWith("not a permutation"));
}

TEST(Tile, RepeatsWholeAxes) {
  EXPECT_THAT(RunOp("Tile", {Int32s({1, 2}, {1, 2}), Int32s({2}, {2, 2})}),
              Gives(Int32s({2, 4}, {1, 2, 1, 2, 1, 2, 1, 2})));
  EXPECT_THAT(RunOp("Tile", {Matrix(), Int32s({2}, {0, 1})}), Gives(Int32s({0, 3}, {})));
}

TEST(Roll, WrapsShiftsOfAnySizeAndSign) {
  EXPECT_THAT(RunOp("Roll", {Matrix(), Int32s({2}, {7, -1}), Int32s({2}, {-1, 0})}),
              Gives(Int32s({2, 3}, {6, 4, 5, 3, 1, 2})));
}

TEST(ReverseSequence, ReversesThePrefixOfEachSequence) {
  const Attributes time_major = {{"seq_dim", int64_t{0}}, {"batch_dim", int64_t{1}}};
  EXPECT_THAT(RunOp("ReverseSequence", {Matrix(), Int64s({3}, {2, 0, 1})}, time_major),
              Gives(Int32s({2, 3}, {4, 2, 3, 1, 5, 6})));
  EXPECT_THAT(RunOp("ReverseSequence", {Matrix(), Int64s({3}, {3, 0, 1})}, time_major),
              FailsWith("sequence length"));
}

}  // namespace
}  // namespace weir::ops
