#include "compiler/lite/quantize/distribution.h"

#include <gmock/gmock.h>

#include <limits>
#include <vector>

namespace weir::lite {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

Tensor Ramp(int count, float low, float high) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i) {
    values[i] = low + ((high - low) * static_cast<float>(i) / static_cast<float>(count - 1));
  }
  return Tensor::Vector(values);
}

TEST(Distribution, KeepsAllOfAnEvenSpread) {
  Distribution seen;
  seen.Add(Ramp(10'000, -1, 1));
  seen.Add(Ramp(10'000, -2, 6));
  EXPECT_EQ(seen.BestRange().low, -2);
  EXPECT_EQ(seen.BestRange().high, 6);
}

TEST(Distribution, ClipsAnOutlierAmongManyValues) {
  Distribution seen;
  for (int run = 0; run < 20; ++run) seen.Add(Ramp(1'000'000, -1, 1));
  seen.Add(Tensor::Vector<float>({20}));
  EXPECT_EQ(seen.extremes().high, 20);
  EXPECT_GT(seen.BestRange().high, 1);
  EXPECT_LT(seen.BestRange().high, 10);
}

TEST(Distribution, LeavesHeadroomAfterFewValuesButNotPastALimit) {
  Distribution seen;
  seen.Add(Tensor::Vector<float>({-2, -1, 1, 6, 6, 6}));
  EXPECT_LT(seen.WithHeadroom(seen.extremes()).low, -3);
  EXPECT_EQ(seen.WithHeadroom(seen.extremes()).high, 6);
  seen.Add(Ramp(10'000, -1, 1));
  EXPECT_EQ(seen.WithHeadroom(seen.extremes()).low, -2);
}

TEST(Distribution, ARangeHoldsZero) {
  Distribution seen;
  seen.Add(Ramp(100, 3, 4));
  EXPECT_EQ(seen.BestRange().low, 0);
}

TEST(Distribution, NoticesWhatIsNotFinite) {
  for (const float bad :
       {std::numeric_limits<float>::quiet_NaN(), -std::numeric_limits<float>::infinity()}) {
    Distribution seen;
    seen.Add(Tensor::Vector<float>({1, bad}));
    seen.Add(Tensor::Vector<float>({1, 2}));
    EXPECT_FALSE(seen.is_finite());
  }
}

TEST(Distribution, TrustsOnlyMeansThatStandOutOfTheNoise) {
  Distribution steady;
  steady.Add(Tensor::Of<float>({3, 2}, {5, -1, 5, -1, 5, -1}));
  EXPECT_THAT(steady.ChannelMeans(), ElementsAre(DoubleNear(5, 1e-9), DoubleNear(-1, 1e-9)));

  Distribution noisy;
  noisy.Add(Tensor::Of<float>({3, 1}, {9, -8, 2}));
  EXPECT_THAT(noisy.ChannelMeans(), ElementsAre(0));
}

}  // namespace
}  // namespace weir::lite
