#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

Outcome Range(DType dtype, double start, double limit, double delta) {
  return RunOp("Range", {Values(dtype, {}, {start}), Values(dtype, {}, {limit}),
                         Values(dtype, {}, {delta})});
}

TEST(Range, StopsShortOfTheLimitInEitherDirection) {
  EXPECT_THAT(Range(DType::kInt32, 1, 8, 3), Gives(Int32s({3}, {1, 4, 7})));
  EXPECT_THAT(Range(DType::kInt64, 2, -2, -2), Gives(Int64s({2}, {2, 0})));
  EXPECT_THAT(Range(DType::kFloat32, 0, 0.6, 0.25), Gives(Floats({3}, {0, 0.25, 0.5})));
  EXPECT_THAT(Range(DType::kInt32, 0, 5, -1), FailsWith("towards limit"));
  EXPECT_THAT(Range(DType::kFloat32, 0, 5, 0), FailsWith("must not be zero"));
}

TEST(LinSpace, IncludesBothEnds) {
  EXPECT_THAT(RunOp("LinSpace", {Floats({}, {1}), Floats({}, {2}), Int32s({}, {3})}),
              Gives(Floats({3}, {1, 1.5, 2})));
  EXPECT_THAT(RunOp("LinSpace", {Floats({}, {1}), Floats({}, {2}), Int32s({}, {1})}),
              Gives(Floats({1}, {1})));
}

TEST(Fill, RefusesImpossibleShapes) {
  const Tensor value = Floats({}, {7});
  EXPECT_THAT(RunOp("Fill", {Int32s({2}, {1, 2}), value}), Gives(Floats({1, 2}, {7, 7})));
  EXPECT_THAT(RunOp("Fill", {Int32s({2}, {2, -3}), value}), FailsWith("negative size"));
  EXPECT_THAT(RunOp("Fill", {Int64s({2}, {0x1p40, 0x1p40}), value}), FailsWith("overflow"));
}

TEST(OneHot, LeavesIndicesThatAreOutOfRangeCold) {
  EXPECT_THAT(
      RunOp("OneHot", {Int32s({3}, {1, -1, 2}), Int32s({}, {2}), Floats({}, {5}), Floats({}, {0})},
            {{"axis", int64_t{0}}}),
      Gives(Floats({2, 3}, {0, 0, 0, 5, 0, 0})));
}

}  // namespace
}  // namespace weir::ops
