#include <cmath>

#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(EnsureShape, ChecksOnlyTheKnownSizes) {
  const Tensor x = Floats({1, 2}, {1, 2});
  EXPECT_THAT(RunOp("EnsureShape", {x}, {{"shape", PartialShape{Dims{-1, 2}}}}), Gives(x));
  EXPECT_THAT(RunOp("EnsureShape", {x}, {{"shape", PartialShape{Dims{-1, 3}}}}),
              FailsWith("expected size 3 on axis 1"));
}

TEST(CheckNumerics, FailsWithTheNodesMessage) {
  const Attributes message = {{"message", std::string("loss")}};
  EXPECT_THAT(RunOp("CheckNumerics", {Floats({1}, {1})}, message), Gives(Floats({1}, {1})));
  EXPECT_THAT(RunOp("CheckNumerics", {Floats({1}, {INFINITY})}, message), FailsWith("loss"));
}

}  // namespace
}  // namespace weir::ops
