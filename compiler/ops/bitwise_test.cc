#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(Bitwise, ClampsTheDistanceOfAShift) {
  const Tensor distances = Int32s({3}, {-1, 2, 40});
  EXPECT_THAT(RunOp("LeftShift", {Int32s({}, {1}), distances}),
              Gives(Int32s({3}, {1, 4, INT32_MIN})));
  EXPECT_THAT(RunOp("RightShift", {Int32s({}, {-8}), distances}), Gives(Int32s({3}, {-8, -2, -1})));
}

TEST(Bitwise, CountsOnesWithinTheWidthOfTheDType) {
  EXPECT_THAT(RunOp("PopulationCount", {Values(DType::kInt16, {2}, {-1, 5})}),
              Gives(Values(DType::kUInt8, {2}, {16, 2})));
}

}  // namespace
}  // namespace weir::ops
