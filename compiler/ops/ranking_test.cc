#include <cmath>

#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(ArgMax, FindsTheFirstOfEqualValuesAndSkipsNan) {
  const std::vector<Tensor> inputs = {Floats({2, 4}, {NAN, 3, 1, 3, NAN, NAN, NAN, NAN}),
                                      Int32s({}, {1})};
  EXPECT_THAT(RunOp("ArgMax", inputs), Gives(Int64s({2}, {1, 0})));
  EXPECT_THAT(RunOp("ArgMin", inputs), Gives(Int64s({2}, {2, 0})));
  EXPECT_THAT(RunOp("ArgMax", {Floats({0}, {}), Int32s({}, {0})}), FailsWith("is empty"));
}

TEST(TopK, KeepsTheOrderOfEqualValues) {
  const Tensor x = Floats({5}, {-0.0, 3, 0, 3, -1});
  EXPECT_THAT(RunOp("TopKV2", {x, Int32s({}, {4})}),
              GivesAll({Floats({4}, {3, 3, 0, 0}), Int32s({4}, {1, 3, 0, 2})}));
  EXPECT_THAT(RunOp("TopKV2", {x, Int32s({}, {6})}), FailsWith("between 0 and 5"));
}

TEST(NthElement, CountsFromEitherEnd) {
  const std::vector<Tensor> inputs = {Int32s({4}, {30, 10, 40, 20}), Int32s({}, {1})};
  EXPECT_THAT(RunOp("NthElement", inputs), Gives(Int32s({}, {20})));
  EXPECT_THAT(RunOp("NthElement", inputs, {{"reverse", true}}), Gives(Int32s({}, {30})));
}

TEST(InTopK, AdmitsTiesButNoBadRowOrTarget) {
  EXPECT_THAT(RunOp("InTopKV2", {Floats({4, 2}, {1, 1, 1, 2, 1, NAN, 1, 2}),
                                 Int32s({4}, {1, 0, 0, 2}), Int32s({}, {1})}),
              Gives(Bools({4}, {1, 0, 0, 0})));
}

TEST(SearchSorted, InsertsBeforeOrAfterEqualValues) {
  const std::vector<Tensor> inputs = {Floats({1, 4}, {1, 2, 2, 3}), Floats({1, 4}, {0, 2, 4, NAN})};
  EXPECT_THAT(RunOp("LowerBound", inputs), Gives(Int32s({1, 4}, {0, 1, 4, 0})));
  EXPECT_THAT(RunOp("UpperBound", inputs), Gives(Int32s({1, 4}, {0, 3, 4, 4})));
  EXPECT_THAT(
      RunOp("Bucketize", {Int32s({3}, {-1, 0, 1})}, {{"boundaries", std::vector{-0.5F, 1.0F}}}),
      Gives(Int32s({3}, {0, 1, 2})));
}

}  // namespace
}  // namespace weir::ops
