#include "runtime/compiled/arena_plan.h"

#include <gtest/gtest.h>

#include <random>

namespace weir {
namespace {

TEST(ArenaPlan, AChainNeedsTwoBuffers) {
  const std::vector<LiveRange> chain = {{64, 0, 1}, {64, 1, 2}, {64, 2, 3}, {64, 3, 4}};
  EXPECT_EQ(PlanArena(chain).bytes, 128);
}

TEST(ArenaPlan, BuffersThatAreLiveTogetherNeverOverlap) {
  std::mt19937 random(1);
  std::vector<LiveRange> ranges;
  for (int first = 0; first < 200; ++first) {
    ranges.push_back(
        {static_cast<int64_t>(random() % 9 + 1), first, first + static_cast<int>(random() % 20)});
  }
  const ArenaPlan plan = PlanArena(ranges);
  for (size_t i = 0; i < ranges.size(); ++i) {
    ASSERT_LE(plan.offsets[i] + ranges[i].bytes, plan.bytes);
    for (size_t j = i + 1; j < ranges.size() && ranges[j].first <= ranges[i].last; ++j) {
      ASSERT_TRUE(plan.offsets[i] + ranges[i].bytes <= plan.offsets[j] ||
                  plan.offsets[j] + ranges[j].bytes <= plan.offsets[i]);
    }
  }
}

}  // namespace

}  // namespace weir
