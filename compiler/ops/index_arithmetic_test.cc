#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(BroadcastGradientArgs, ListsAxesOfSizeOneUnlessTheShapesAreEqual) {
  const Tensor shape = Int32s({3}, {2, 3, 1});
  EXPECT_THAT(RunOp("BroadcastGradientArgs", {shape, Int32s({2}, {3, 1})}),
              GivesAll({Int32s({1}, {2}), Int32s({2}, {0, 2})}));
  EXPECT_THAT(RunOp("BroadcastGradientArgs", {shape, shape}),
              GivesAll({Int32s({0}, {}), Int32s({0}, {})}));
}

TEST(InvertPermutation, RefusesAnythingElse) {
  EXPECT_THAT(RunOp("InvertPermutation", {Int32s({3}, {1, 2, 0})}), Gives(Int32s({3}, {2, 0, 1})));
  EXPECT_THAT(RunOp("InvertPermutation", {Int32s({3}, {1, 1, 0})}), FailsWith("not a permutation"));
}

TEST(UnravelIndex, GivesARowForEachAxis) {
  EXPECT_THAT(RunOp("UnravelIndex", {Int32s({2}, {5, 1}), Int32s({2}, {2, 3})}),
              Gives(Int32s({2, 2}, {1, 0, 2, 1})));
}

TEST(DataFormat, MapsNhwcToNchwByDefault) {
  EXPECT_THAT(RunOp("DataFormatDimMap", {Int32s({2}, {1, -1})}), Gives(Int32s({2}, {2, 1})));
  EXPECT_THAT(RunOp("DataFormatVecPermute", {Int32s({4}, {1, 2, 3, 4})}),
              Gives(Int32s({4}, {1, 4, 2, 3})));
}

}  // namespace
}  // namespace weir::ops
