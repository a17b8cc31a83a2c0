#include "compiler/ops/op_testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace weir::ops {
namespace {

using Ints = std::vector<int64_t>;

Attributes Window(const char* padding, const Ints& strides = {1, 1, 1, 1}) {
  return {{"padding", std::string(padding)}, {"strides", strides}};
}

Attributes PoolWindow(const char* padding, const Ints& sizes, const Ints& strides) {
  Attributes attributes = Window(padding, strides);
  attributes.Set("ksize", sizes);
  return attributes;
}

Tensor Row(const std::vector<double>& values) {
  return Floats({1, 1, std::ssize(values), 1}, values);
}
Tensor Taps(const std::vector<double>& values) {
  return Floats({1, std::ssize(values), 1, 1}, values);
}

TEST(Conv2D, SamePaddingPutsTheOddElementLast) {
  EXPECT_THAT(
      RunOp("Conv2D", {Row({1, 2, 3, 4}), Taps({1, 10, 100})}, Window("SAME", {1, 1, 2, 1})),
      Gives(Row({321, 43})));
}

TEST(SamePadding, WindowsThatSkipAreCentredInAVolumeOnly) {
  const Ints ones(5, 1);
  const Ints strides = {1, 1, 1, 3, 1};
  const Tensor volume = Floats({1, 1, 1, 6, 1}, {1, 2, 3, 4, 5, 6});
  const Tensor middles = Floats({1, 1, 1, 2, 1}, {2, 5});
  for (const char* pool : {"AvgPool3D", "MaxPool3D"}) {
    EXPECT_THAT(RunOp(pool, {volume}, PoolWindow("SAME", ones, strides)), Gives(middles));
  }
  Attributes attributes = Window("SAME", strides);
  EXPECT_THAT(RunOp("Conv3D", {volume, Floats({1, 1, 1, 1, 1}, {1})}, attributes), Gives(middles));
  attributes.Set("ksizes", ones);
  EXPECT_THAT(RunOp("ExtractVolumePatches", {volume}, attributes), Gives(middles));

  EXPECT_THAT(RunOp("Conv2D", {Row({1, 2, 3, 4, 5, 6}), Taps({1})}, Window("SAME", {1, 1, 3, 1})),
              Gives(Row({1, 4})));
}

TEST(Conv2D, DilatesAndPadsExplicitlyWithChannelsFirst) {
  Attributes attributes = Window("EXPLICIT");
  attributes.Set("data_format", std::string("NCHW"));
  attributes.Set("dilations", Ints{1, 1, 1, 2});
  attributes.Set("explicit_paddings", Ints{0, 0, 0, 0, 0, 0, 1, 0});
  EXPECT_THAT(RunOp("Conv2D", {Floats({1, 1, 1, 3}, {1, 2, 3}), Taps({1, 10})}, attributes),
              Gives(Floats({1, 1, 1, 2}, {20, 31})));
}

TEST(Conv2D, ShallowFilterMakesGroups) {
  EXPECT_THAT(
      RunOp("Conv2D", {Floats({1, 1, 1, 4}, {1, 2, 3, 4}), Floats({1, 1, 2, 2}, {1, 10, 2, 20})},
            Window("VALID")),
      Gives(Floats({1, 1, 1, 2}, {5, 110})));
}

TEST(Conv2D, RefusesBadGeometry) {
  EXPECT_THAT(RunOp("Conv2D", {Floats({1, 1, 1, 3}, {1, 2, 3}), Floats({1, 1, 2, 1}, {1, 1})},
                    Window("SAME")),
              FailsWith("3 channels"));
  EXPECT_THAT(RunOp("Conv2D", {Row({1}), Taps({1, 1, 1})}, Window("VALID")),
              FailsWith("does not fit"));
  EXPECT_THAT(RunOp("Conv2D", {Row({1}), Taps({1})}, Window("VALID", {1, 0, 1, 1})),
              FailsWith("positive"));
}

TEST(DepthwiseConv2dNative, KeepsTheMultiplesOfAChannelTogether) {
  EXPECT_THAT(
      RunOp("DepthwiseConv2dNative",
            {Floats({1, 1, 1, 2}, {1, 10}), Floats({1, 1, 2, 2}, {1, 2, 3, 4})}, Window("VALID")),
      Gives(Floats({1, 1, 1, 4}, {1, 2, 30, 40})));
}

TEST(Conv2DBackpropInput, AddsOverlappingTaps) {
  EXPECT_THAT(
      RunOp("Conv2DBackpropInput", {Int32s({4}, {1, 1, 6, 1}), Taps({1, 2, 3}), Row({1, 10})},
            Window("VALID", {1, 1, 2, 1})),
      Gives(Row({1, 2, 13, 20, 30, 0})));
}

TEST(Conv2DBackpropInputV2, TakesItsSizesFromTheInput) {
  EXPECT_THAT(
      RunOp("Conv2DBackpropInputV2", {Row({9, 9, 9, 9, 9, 9}), Taps({1, 2, 3}), Row({1, 10})},
            Window("VALID", {1, 1, 2, 1})),
      Gives(Row({1, 2, 13, 20, 30, 0})));
}

TEST(Conv2DBackpropFilter, CorrelatesInputAndGradient) {
  EXPECT_THAT(
      RunOp("Conv2DBackpropFilter", {Row({1, 2, 3, 4, 5}), Int32s({4}, {1, 2, 1, 1}), Row({1, 10})},
            Window("VALID", {1, 1, 2, 1})),
      Gives(Taps({31, 42})));
}

TEST(MaxPool, PadsBelowEveryValue) {
  EXPECT_THAT(RunOp("MaxPool", {Row({-3, -2, -1})}, PoolWindow("SAME", {1, 1, 2, 1}, {1, 1, 2, 1})),
              Gives(Row({-2, -1})));
}

TEST(AvgPool, DoesNotCountPadding) {
  EXPECT_THAT(RunOp("AvgPool", {Row({2, 4, 9})}, PoolWindow("SAME", {1, 1, 3, 1}, {1, 1, 1, 1})),
              Gives(Row({3, 5, 6.5})));
}

TEST(MaxPoolWithArgmax, PicksTheFirstOfEqualValues) {
  EXPECT_THAT(RunOp("MaxPoolWithArgmax", {Row({5, 5, 1, 7})},
                    PoolWindow("VALID", {1, 1, 2, 1}, {1, 1, 2, 1})),
              GivesAll({Row({5, 7}), Int64s({1, 1, 2, 1}, {0, 3})}));
}

TEST(PoolGradients, ReturnEachWindowsShare) {
  const Attributes pairs = PoolWindow("SAME", {1, 1, 2, 1}, {1, 1, 2, 1});
  EXPECT_THAT(RunOp("AvgPoolGrad", {Int32s({4}, {1, 1, 3, 1}), Row({4, 6})}, pairs),
              Gives(Row({2, 2, 6})));
  EXPECT_THAT(RunOp("MaxPoolGrad", {Row({1, 2, 3}), Row({2, 3}), Row({4, 6})}, pairs),
              Gives(Row({0, 4, 6})));
}

TEST(FusedBatchNorm, UsesTheGivenStatisticsForInference) {
  const auto one = [](double value) { return Floats({1}, {value}); };
  EXPECT_THAT(RunOp("FusedBatchNorm", {Row({1, 5}), one(3), one(10), one(1), one(4)},
                    {{"is_training", false}, {"epsilon", 0.0F}}),
              GivesAll({Row({10, 16}), one(1), one(4), one(1), one(4)}));
}

TEST(FusedBatchNorm, ReportsTheUnbiasedVarianceInTraining) {
  const auto one = [](double value) { return Floats({1}, {value}); };
  EXPECT_THAT(
      RunOp("FusedBatchNorm", {Row({4097, 4101}), one(1), one(0), Floats({0}, {}), Floats({0}, {})},
            {{"epsilon", 0.0F}}),
      GivesAll({Row({-1, 1}), one(4099), one(8), one(4099), one(4)}));
}

TEST(BiasAdd, DoesNotBroadcastTheBias) {
  EXPECT_THAT(RunOp("BiasAdd", {Floats({1, 2}, {1, 2}), Floats({1}, {1})}),
              FailsWith("each channel"));
}

}  // namespace
}  // namespace weir::ops
