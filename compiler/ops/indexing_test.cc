#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

Tensor Params() { return Int32s({2, 3}, {1, 2, 3, 4, 5, 6}); }

TEST(Gather, PairsTheBatchAxes) {
  const std::vector<Tensor> inputs = {Params(), Int32s({2}, {2, 0}), Int32s({}, {1})};
  EXPECT_THAT(RunOp("GatherV2", inputs), Gives(Int32s({2, 2}, {3, 1, 6, 4})));
  EXPECT_THAT(RunOp("GatherV2", inputs, {{"batch_dims", int64_t{1}}}), Gives(Int32s({2}, {3, 4})));
}

TEST(Gather, FailsOnAnIndexOutOfRange) {
  EXPECT_THAT(RunOp("Gather", {Params(), Int32s({}, {2})}), FailsWith("an index is out of"));
  EXPECT_THAT(RunOp("Gather", {Params(), Int32s({}, {-1})}), FailsWith("an index is out of"));
  EXPECT_THAT(RunOp("Gather", {Int32s({0}, {}), Int32s({}, {0})}), FailsWith("an index is out of"));
}

TEST(GatherNd, ChecksEachCoordinateUnlessToldToIgnoreIt) {
  const std::vector<Tensor> inputs = {Params(), Int32s({2, 2}, {1, 2, 0, 3})};
  EXPECT_THAT(RunOp("GatherNd", inputs), FailsWith("out of range"));
  EXPECT_THAT(RunOp("GatherNd", inputs, {{"bad_indices_policy", std::string("IGNORE")}}),
              Gives(Int32s({2}, {6, 0})));
}

TEST(ScatterNd, CombinesRepeatedIndices) {
  const Tensor indices = Int32s({3, 1}, {2, 0, 2});
  const Tensor updates = Int32s({3}, {1, 2, 4});
  EXPECT_THAT(RunOp("ScatterNd", {indices, updates, Int32s({1}, {3})}),
              Gives(Int32s({3}, {2, 0, 5})));
  EXPECT_THAT(RunOp("TensorScatterMin", {Int32s({3}, {3, 3, 3}), indices, updates}),
              Gives(Int32s({3}, {2, 3, 1})));
  EXPECT_THAT(RunOp("ScatterNd", {indices, updates, Int32s({1}, {2})}), FailsWith("out of range"));
}

TEST(DynamicStitch, LetsLaterInputsWin) {
  EXPECT_THAT(
      RunOp("DynamicStitch",
            {Int32s({2}, {2, 0}), Int32s({2}, {1, 2}), Floats({2}, {1, 2}), Floats({2}, {3, 4})},
            {{"N", int64_t{2}}}),
      Gives(Floats({3}, {2, 3, 4})));
}

}  // namespace
}  // namespace weir::ops
