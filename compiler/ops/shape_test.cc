#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

const Tensor kSix = Floats({2, 3}, {1, 2, 3, 4, 5, 6});

TEST(Shape, ReadsDimensions) {
  EXPECT_THAT(RunOp("Shape", {kSix}), Gives(Int32s({2}, {2, 3})));
  EXPECT_THAT(RunOp("Size", {kSix}, {{"out_type", DType::kInt64}}), Gives(Int64s({}, {6})));
  EXPECT_THAT(RunOp("Rank", {kSix}), Gives(Int32s({}, {2})));
  EXPECT_THAT(RunOp("ShapeN", {kSix, Floats({}, {1})}),
              GivesAll({Int32s({2}, {2, 3}), Int32s({0}, {})}));
}

TEST(Reshape, FillsInTheOpenSize) {
  EXPECT_THAT(RunOp("Reshape", {kSix, Int32s({2}, {-1, 2})}), Gives(kSix.Reshaped({3, 2})));
}

TEST(Reshape, LooksPastZerosForTheOpenSize) {
  EXPECT_THAT(RunOp("Reshape", {Floats({0, 6}, {}), Int32s({3}, {0, -1, 2})}),
              Gives(Floats({0, 3, 2}, {})));
  EXPECT_THAT(RunOp("Reshape", {Floats({0, 6}, {}), Int32s({2}, {-1, 2})}),
              Gives(Floats({0, 2}, {})));
}

TEST(Reshape, RefusesShapesThatDoNotFit) {
  EXPECT_THAT(RunOp("Reshape", {kSix, Int32s({2}, {4, -1})}), FailsWith("cannot reshape [2,3]"));
  EXPECT_THAT(RunOp("Reshape", {kSix, Int32s({2}, {-1, -1})}), FailsWith("one -1"));
  EXPECT_THAT(RunOp("Reshape", {kSix, Int32s({2}, {-2, -3})}), FailsWith("negative"));
}

TEST(Reshape, RefusesMoreAxesThanTensorFlowAllows) {
  EXPECT_THAT(RunOp("Reshape", {Floats({}, {1}), Int32s({255}, std::vector<double>(255, 1))}),
              FailsWith("more than 254 dimensions"));
}

}  // namespace
}  // namespace weir::ops
