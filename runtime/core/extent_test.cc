#include "runtime/core/extent.h"

#include <gtest/gtest.h>

#include <random>

#include "runtime/core/status.h"

namespace weir {
namespace {

const Extent kA = Extent::Symbol(0);
const Extent kB = Extent::Symbol(1);

TEST(Extent, EqualPolynomialsCompareEqual) {
  EXPECT_EQ((kA + 1) * (kB - 1), kB * kA - kA + kB - 1);
  EXPECT_EQ(kA - kA, 0);
  EXPECT_NE(kA, kB);
}

TEST(Extent, DividesExactlyByAPolynomial) {
  EXPECT_EQ(ExactDiv((kA - 2) * (kB + 3) * 12, (kB + 3) * 4), (kA - 2) * 3);
  EXPECT_EQ(ExactDiv(kA * 3, 2), std::nullopt);
}

TEST(Extent, NestedHalvingsAreOneDivision) {
  EXPECT_EQ(CeilDiv(CeilDiv(kA, 2), 2), CeilDiv(kA, 4));
}

TEST(Extent, QuotientsAgreeWithIntegerArithmetic) {
  std::mt19937 random(1);
  auto draw = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  for (int trial = 0; trial < 500; ++trial) {
    const std::vector<int64_t> symbols = {draw(0, 50), draw(0, 50)};
    Extent extent = kA;
    Extent value = symbols[0];
    for (int step = 0; step < 3; ++step) {
      const int scale = draw(-4, 4);
      const int mix = draw(0, 2);
      const int offset = draw(-9, 9);
      const int divisor = draw(1, 6) * (draw(0, 3) == 0 ? -1 : 1);
      extent = FloorDiv(extent * scale + kB * mix + offset, divisor);
      value = FloorDiv(value * scale + symbols[1] * mix + offset, divisor);
    }
    ASSERT_EQ(extent.Evaluate(symbols), value.constant()) << ToString(extent);
  }
}

TEST(Extent, DividesTheLeastInteger) {
  EXPECT_EQ(ExactDiv(Extent(INT64_MIN), 3), std::nullopt);
  EXPECT_EQ(FloorDiv(kA + INT64_MIN, 3), FloorDiv(kA + 1, 3) + (INT64_MIN / 3 - 1));
}

TEST(Extent, OverflowIsAnError) { EXPECT_THROW(Extent(INT64_MAX) * 2, Failure); }

}  // namespace
}  // namespace weir
