#include "tools/cli/progress_bar.h"

#include <gtest/gtest.h>

namespace weir::cli {
namespace {

TEST(ProgressLine, HasABarOnlyWhenTheTotalIsKnown) {
  const std::chrono::seconds elapsed(3);
  EXPECT_EQ(ProgressLine("Timing", 0, 0, elapsed), "Timing...  3 s");
  EXPECT_EQ(ProgressLine("Timing", 1, 4, elapsed), "Timing [#####---------------] 25%  3 s");
  EXPECT_EQ(ProgressLine("Timing", 9, 4, elapsed), "Timing [####################] 100%  3 s");
}

}  // namespace
}  // namespace weir::cli
