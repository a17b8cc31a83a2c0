#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

using Ints = std::vector<int64_t>;

Tensor Bytes(const Ints& shape, const std::vector<double>& values) {
  return Values(DType::kInt8, shape, values);
}

TEST(LiteRound, RoundsHalvesToEvenWithinItsLimits) {
  EXPECT_THAT(RunOp("_LiteRound", {Floats({4}, {0.5, 1.5, -99, 300})},
                    {{"zero_point", int64_t{3}}, {"min", int64_t{0}}, {"out_type", DType::kInt8}}),
              Gives(Bytes({4}, {3, 5, 0, 127})));
}

// Half of 3 is rounded to 2, and a quarter of that to 1, though 3/8 is nearer to 0.
TEST(LiteRescale, RoundsTwice) {
  const std::vector<Tensor> inputs = {Int32s({3}, {3, -5, 2}),
                                      Values(DType::kFloat64, {}, {0.125})};
  const auto run = [&](const char* halves) {
    return RunOp("_LiteRescale", inputs,
                 {{"fixed_point", std::string(halves)}, {"out_type", DType::kInt8}});
  };
  EXPECT_THAT(run("halves_away"), Gives(Bytes({3}, {1, -1, 0})));
  EXPECT_THAT(run("halves_up"), Gives(Bytes({3}, {1, 0, 0})));
}

// The inputs stand for 1, 2, 3 and the taps for 10, 0, -1. Padding stands for 0.
TEST(LiteConv2D, TakesUnsignedOperandsWithZeroPoints) {
  const std::vector<Tensor> inputs = {Values(DType::kUInt8, {1, 1, 3, 1}, {201, 202, 203}),
                                      Values(DType::kUInt8, {1, 3, 1, 1}, {17, 7, 6}),
                                      Int32s({1}, {100}), Floats({1}, {0.5})};
  EXPECT_THAT(RunOp("_LiteConv2D", inputs,
                    {{"input_zero_point", int64_t{200}},
                     {"filter_zero_point", int64_t{7}},
                     {"strides", Ints{1, 1, 1, 1}},
                     {"padding", std::string("SAME")}}),
              Gives(Floats({1, 1, 3, 1}, {49, 53.5, 60})));
}

TEST(LiteConv2D, KeepsTheChannelsOfADepthwiseFilterApart) {
  const std::vector<Tensor> inputs = {Bytes({1, 1, 1, 2}, {3, 6}),
                                      Bytes({1, 1, 1, 4}, {2, 3, 4, 5}), Int32s({}, {0}),
                                      Floats({1}, {1})};
  EXPECT_THAT(RunOp("_LiteConv2D", inputs,
                    {{"input_zero_point", int64_t{1}},
                     {"filter_zero_point", int64_t{1}},
                     {"strides", Ints{1, 1, 1, 1}},
                     {"padding", std::string("VALID")}}),
              Gives(Floats({1, 1, 1, 4}, {2, 4, 15, 20})));
}

TEST(LiteConv2DTranspose, AddsWhereItsWindowsOverlap) {
  const std::vector<Tensor> inputs = {Bytes({1, 1, 2, 1}, {6, 15}), Bytes({1, 3, 1, 1}, {1, 2, 3}),
                                      Int32s({}, {0}), Floats({1}, {1}), Int32s({4}, {1, 1, 5, 1})};
  EXPECT_THAT(RunOp("_LiteConv2DTranspose", inputs,
                    {{"input_zero_point", int64_t{5}},
                     {"strides", Ints{1, 1, 2, 1}},
                     {"padding", std::string("VALID")}}),
              Gives(Floats({1, 1, 5, 1}, {1, 2, 13, 20, 30})));
}

TEST(LiteMatMul, QuantisesEachRowOfFloatsByItsOwnRange) {
  const std::vector<Tensor> inputs = {Floats({2, 2}, {127, 1.4, 0, -0.5}), Bytes({2, 1}, {1, 2}),
                                      Int32s({}, {0}), Floats({1}, {1})};
  EXPECT_THAT(RunOp("_LiteMatMul", inputs, {{"symmetric", true}}),
              Gives(Floats({2, 1}, {129, -1})));
}

}  // namespace
}  // namespace weir::ops
