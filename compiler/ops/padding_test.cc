#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(Pad, AddsButNeverCrops) {
  const Tensor x = Int32s({2}, {1, 2});
  EXPECT_THAT(RunOp("PadV2", {x, Int32s({1, 2}, {1, 2}), Int32s({}, {9})}),
              Gives(Int32s({5}, {9, 1, 2, 9, 9})));
  EXPECT_THAT(RunOp("Pad", {x, Int32s({1, 2}, {-1, 0})}), FailsWith("must not be negative"));
}

TEST(MirrorPad, RepeatsTheEdgeOnlyIfSymmetric) {
  const Tensor x = Int32s({3}, {1, 2, 3});
  const Tensor margins = Int32s({1, 2}, {2, 1});
  const Attributes reflect = {{"mode", std::string("REFLECT")}};
  EXPECT_THAT(RunOp("MirrorPad", {x, margins}, reflect), Gives(Int32s({6}, {3, 2, 1, 2, 3, 2})));
  EXPECT_THAT(RunOp("MirrorPad", {x, margins}, {{"mode", std::string("SYMMETRIC")}}),
              Gives(Int32s({6}, {2, 1, 1, 2, 3, 3})));
  EXPECT_THAT(RunOp("MirrorPad", {x, Int32s({1, 2}, {3, 0})}, reflect), FailsWith("too short"));
  EXPECT_THAT(RunOp("MirrorPadGrad", {Int32s({6}, {1, 2, 4, 8, 16, 32}), margins}, reflect),
              Gives(Int32s({3}, {4, 42, 17})));
}

}  // namespace
}  // namespace weir::ops
