#include <cmath>

#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(Activation, KeepsNanAndHandlesInfinities) {
  const Tensor x = Floats({5}, {NAN, INFINITY, -INFINITY, -1, 2});
  EXPECT_THAT(RunOp("Relu", {x}), Gives(Floats({5}, {NAN, INFINITY, 0, 0, 2})));
  EXPECT_THAT(RunOp("Relu6", {x}), Gives(Floats({5}, {NAN, 6, 0, 0, 2})));
  EXPECT_THAT(RunOp("Elu", {x}), Gives(Floats({5}, {NAN, INFINITY, -1, -0.6321206, 2})));
  EXPECT_THAT(RunOp("Selu", {x}),
              Gives(Floats({5}, {NAN, INFINITY, -1.758099, -1.111331, 2.101402})));
  EXPECT_THAT(RunOp("Softplus", {x}), Gives(Floats({5}, {NAN, INFINITY, 0, 0.3132617, 2.126928})));
}

TEST(Activation, LeaksBySlopesAboveOneToo) {
  EXPECT_THAT(RunOp("LeakyRelu", {Floats({2}, {-2, 3})}, {{"alpha", 1.5F}}),
              Gives(Floats({2}, {-3, 3})));
}

TEST(Activation, PassesNoGradientAtTheKinks) {
  const std::vector<Tensor> inputs = {Floats({4}, {1, 2, 3, 4}), Floats({4}, {-1, 0, 1, 6})};
  EXPECT_THAT(RunOp("ReluGrad", inputs), Gives(Floats({4}, {0, 0, 3, 4})));
  EXPECT_THAT(RunOp("Relu6Grad", inputs), Gives(Floats({4}, {0, 0, 3, 0})));
}

}  // namespace
}  // namespace weir::ops
