#include "compiler/builder/dim.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "compiler/builder/shape.h"
#include "compiler/builder/symbols.h"
#include "runtime/core/status.h"

namespace weir::hlo {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class DimTest : public testing::Test {
 protected:
  std::vector<std::string> Guards() const {
    std::vector<std::string> texts;
    for (const Guard& guard : symbols_.guards()) {
      texts.push_back(guard.ToString());
    }
    return texts;
  }

  ExampleSymbols symbols_;
  Dim a_ = symbols_.Add(6);
  Dim b_ = symbols_.Add(6);
};

TEST_F(DimTest, WhatHoldsForEverySizeNeedsNoGuard) {
  EXPECT_TRUE(a_ > 0);
  EXPECT_TRUE(a_ * b_ >= a_);
  EXPECT_TRUE(CeilDiv(a_, 2) != 0);
  EXPECT_TRUE(a_ * b_ * 8 / (b_ * 2) == a_ * 4);
  EXPECT_THAT(Guards(), IsEmpty());
}

TEST_F(DimTest, AnyOtherComparisonIsGuardedOnce) {
  EXPECT_TRUE(a_ >= 3);
  EXPECT_FALSE(a_ < 3);
  EXPECT_FALSE(a_ == 1);
  EXPECT_THAT(Guards(), ElementsAre("s0 + -3 >= 0", "s0 + -1 != 0"));
}

TEST_F(DimTest, TakingTheValueFixesEachSymbol) {
  EXPECT_EQ((a_ * b_).value(), 36);
  EXPECT_EQ(symbols_.SolveEqualities(2), (Extents{6, 6}));
}

TEST_F(DimTest, BroadcastingUnitesEqualSymbols) {
  EXPECT_TRUE(KnownEqual(BroadcastShapes({a_, 1}, {b_, 4}), {a_, 4}));
  EXPECT_EQ(symbols_.SolveEqualities(2), (Extents{a_.extent(), a_.extent()}));
}

TEST(Dim, DividesTowardsMinusInfinity) {
  EXPECT_EQ((Dim(-7) / 2).value(), -4);
  EXPECT_EQ((Dim(-7) % 2).value(), 1);
  EXPECT_EQ(CeilDiv(7, -2).value(), -3);
  EXPECT_THROW(Dim(1) / 0, Failure);
}

TEST(Shape, ChecksEveryIndex) {
  const Shape shape = {2, 3};
  EXPECT_EQ(shape[-1].value(), 3);
  EXPECT_THROW(shape[2], Failure);
  EXPECT_THROW(shape.From(3), Failure);
  EXPECT_THROW(BroadcastShapes(shape, {2}), Failure);
}

}  // namespace
}  // namespace weir::hlo
