#include "compiler/lite/quantize/samples.h"

#include <gmock/gmock.h>

namespace weir::lite {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

InputSamples ThreeRowsFor(const Dims& input) {
  return {"x", Tensor::Of<double>({3, 2}, {1, 2, 3, 4, 5, 6}), DType::kFloat32, {input}};
}

TEST(InputSamples, AnOpenBatchTakesOneRowARun) {
  const InputSamples samples = ThreeRowsFor({-1, 2});
  EXPECT_EQ(samples.runs(), 3);
  EXPECT_TRUE(samples.ForRun(1).IdenticalTo(Tensor::Of<float>({1, 2}, {3, 4})));
}

TEST(InputSamples, TheLastBatchIsFilledFromTheStart) {
  const InputSamples samples = ThreeRowsFor({2, 2});
  EXPECT_EQ(samples.runs(), 2);
  EXPECT_THAT(samples.ForRun(1).ToDoubles(), ElementsAre(5, 6, 1, 2));
}

TEST(InputSamples, MayBeStackedAlongANewAxis) {
  EXPECT_TRUE(ThreeRowsFor({2}).ForRun(2).IdenticalTo(Tensor::Vector<float>({5, 6})));
}

TEST(InputSamples, RefusesAnotherShape) {
  EXPECT_THAT(Capture([] { ThreeRowsFor({1, 5}); }).message(),
              HasSubstr("the samples of 'x' have shape [3,2]"));
}

}  // namespace
}  // namespace weir::lite
