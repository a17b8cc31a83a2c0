#include "compiler/ops/op_testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace weir::ops {
namespace {

// The known answer that Philox's authors publish for a key and counter of zeros.
TEST(Philox, GivesThePublishedStream) {
  EXPECT_THAT(RunOp("StatelessRandomUniformFullIntV2",
                    {Int32s({1}, {4}), Values(DType::kUInt64, {1}, {0}),
                     Values(DType::kUInt64, {2}, {0, 0}), Int32s({}, {1})},
                    {{"dtype", DType::kUInt32}}),
              Gives(Values(DType::kUInt32, {4}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8})));
}

// The values are TensorFlow's.
TEST(StatelessRandom, ScramblesItsSeedAsTensorFlowDoes) {
  const std::vector<Tensor> inputs = {Int32s({1}, {3}), Int32s({2}, {1, 2})};
  EXPECT_THAT(RunOp("StatelessRandomNormal", inputs),
              Gives(Floats({3}, {0.5441101, 0.20738031, 0.07356433})));
}

TEST(RandomUniformInt, RefusesAnEmptyRange) {
  EXPECT_THAT(RunOp("RandomUniformInt", {Int32s({1}, {1}), Int32s({}, {3}), Int32s({}, {3})}),
              FailsWith("less than"));
}

}  // namespace
}  // namespace weir::ops
