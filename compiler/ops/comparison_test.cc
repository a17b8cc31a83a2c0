#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(Comparison, MayCallUnbroadcastableShapesUnequal) {
  const std::vector<Tensor> inputs = {Floats({2}, {1, 2}), Floats({3}, {1, 2, 3})};
  const Attributes lenient = {{"incompatible_shape_error", false}};
  EXPECT_THAT(RunOp("Equal", inputs, lenient), Gives(Bools({}, {0})));
  EXPECT_THAT(RunOp("NotEqual", inputs, lenient), Gives(Bools({}, {1})));
  EXPECT_THAT(RunOp("Equal", inputs), FailsWith("[3]"));
}

TEST(Comparison, SelectPicksRowsWhereSelectV2PicksColumns) {
  const std::vector<Tensor> inputs = {Bools({2}, {1, 0}), Int32s({2, 2}, {1, 2, 3, 4}),
                                      Int32s({2, 2}, {5, 6, 7, 8})};
  EXPECT_THAT(RunOp("Select", inputs), Gives(Int32s({2, 2}, {1, 2, 7, 8})));
  EXPECT_THAT(RunOp("SelectV2", inputs), Gives(Int32s({2, 2}, {1, 6, 3, 8})));
}

TEST(Comparison, TakesATensorAsTrueUnlessItIsEmptyOrAScalarZero) {
  EXPECT_THAT(RunOp("ToBool", {Floats({}, {0})}), Gives(Bools({}, {0})));
  EXPECT_THAT(RunOp("ToBool", {Floats({1}, {0})}), Gives(Bools({}, {1})));
  EXPECT_THAT(RunOp("ToBool", {Floats({0}, {})}), Gives(Bools({}, {0})));
}

}  // namespace
}  // namespace weir::ops
