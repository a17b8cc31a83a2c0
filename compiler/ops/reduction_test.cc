#include <cmath>

#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(Reduction, DropsOrKeepsTheAxes) {
  const std::vector<Tensor> inputs = {Floats({2, 3}, {1, 2, 3, 4, 5, 6}), Int32s({}, {-1})};
  EXPECT_THAT(RunOp("Sum", inputs), Gives(Floats({2}, {6, 15})));
  EXPECT_THAT(RunOp("Mean", inputs, {{"keep_dims", true}}), Gives(Floats({2, 1}, {2, 5})));
}

TEST(Reduction, RefusesARepeatedAxis) {
  EXPECT_THAT(RunOp("Sum", {Floats({1, 1}, {1}), Int32s({2}, {1, -1})}), FailsWith("given twice"));
}

TEST(Reduction, GivesTheIdentityForNoElements) {
  const Tensor axis = Int32s({}, {0});
  EXPECT_THAT(RunOp("Max", {Floats({0}, {}), axis}), Gives(Floats({}, {-INFINITY})));
  EXPECT_THAT(RunOp("Mean", {Floats({0}, {}), axis}), Gives(Floats({}, {NAN})));
  EXPECT_THAT(RunOp("Mean", {Int32s({0}, {}), axis}), Gives(Int32s({}, {0})));
}

TEST(Reduction, AccumulatesNarrowDTypesInWideOnes) {
  const Tensor axis = Int32s({}, {0});
  EXPECT_THAT(RunOp("Mean", {Values(DType::kInt8, {3}, {100, 100, 101}), axis}),
              Gives(Values(DType::kInt8, {}, {100})));
  EXPECT_THAT(RunOp("Mean", {Values(DType::kFloat16, {2}, {60000, 60000}), axis}),
              Gives(Values(DType::kFloat16, {}, {60000})));
}

TEST(Scan, RunsEitherWayWithOrWithoutTheElementItself) {
  const std::vector<Tensor> inputs = {Int32s({1, 5}, {1, 2, 3, 4, 5}), Int32s({}, {1})};
  EXPECT_THAT(RunOp("Cumsum", inputs), Gives(Int32s({1, 5}, {1, 3, 6, 10, 15})));
  EXPECT_THAT(RunOp("Cumprod", inputs, {{"exclusive", true}}),
              Gives(Int32s({1, 5}, {1, 1, 2, 6, 24})));
  EXPECT_THAT(RunOp("Cumsum", inputs, {{"exclusive", true}, {"reverse", true}}),
              Gives(Int32s({1, 5}, {14, 12, 9, 5, 0})));
}

TEST(Scan, AddsExponentialsWithoutOverflow) {
  EXPECT_THAT(RunOp("CumulativeLogsumexp", {Floats({3}, {-INFINITY, 500, 500}), Int32s({}, {0})}),
              Gives(Floats({3}, {-INFINITY, 500, 500 + std::log(2)})));
}

}  // namespace
}  // namespace weir::ops
