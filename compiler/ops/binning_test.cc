#include <cfloat>

#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(UnsortedSegment, DropsNegativeIdsAndRefusesLargeOnes) {
  const Tensor data = Floats({4}, {1, 2, 4, 8});
  const Tensor ids = Int32s({4}, {2, -1, 0, 2});
  EXPECT_THAT(RunOp("UnsortedSegmentSum", {data, ids, Int32s({}, {3})}),
              Gives(Floats({3}, {4, 0, 9})));
  EXPECT_THAT(RunOp("UnsortedSegmentMax", {data, ids, Int32s({}, {3})}),
              Gives(Floats({3}, {4, -FLT_MAX, 8})));
  EXPECT_THAT(RunOp("UnsortedSegmentSum", {data, ids, Int32s({}, {2})}), FailsWith("segment id"));
}

TEST(Bincount, NeverSpillsIntoTheNextRow) {
  const std::vector<Tensor> inputs = {Int32s({2, 3}, {1, 1, 2, 0, 1, 9}), Int32s({}, {2}),
                                      Floats({0}, {})};
  EXPECT_THAT(RunOp("DenseBincount", inputs), Gives(Floats({2, 2}, {0, 2, 1, 1})));
  EXPECT_THAT(RunOp("DenseBincount", inputs, {{"binary_output", true}}),
              Gives(Floats({2, 2}, {0, 1, 1, 1})));
  EXPECT_THAT(RunOp("Bincount", inputs), Gives(Floats({2}, {1, 3})));
}

TEST(Histogram, PutsOutliersIntoTheOutermostBins) {
  EXPECT_THAT(RunOp("HistogramFixedWidth",
                    {Floats({4}, {-9, 1.5, 3, 1e30}), Floats({2}, {0, 3}), Int32s({}, {3})}),
              Gives(Int32s({3}, {1, 1, 2})));
}

}  // namespace
}  // namespace weir::ops
