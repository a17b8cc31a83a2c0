#include <cmath>

#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(Arithmetic, BroadcastsBothOperands) {
  EXPECT_THAT(RunOp("Sub", {Floats({2, 1}, {10, 20}), Floats({3}, {1, 2, 3})}),
              Gives(Floats({2, 3}, {9, 8, 7, 19, 18, 17})));
  EXPECT_THAT(RunOp("AddV2", {Floats({2}, {1, 2}), Floats({3}, {1, 2, 3})}), FailsWith("[3]"));
}

TEST(Arithmetic, RoundsQuotientsDownOrTowardsZero) {
  const std::vector<Tensor> operands = {Int32s({5}, {7, -7, 7, -7, -6}),
                                        Int32s({5}, {2, 2, -2, -2, 2})};
  EXPECT_THAT(RunOp("FloorDiv", operands), Gives(Int32s({5}, {3, -4, -4, 3, -3})));
  EXPECT_THAT(RunOp("FloorMod", operands), Gives(Int32s({5}, {1, 1, -1, -1, 0})));
  EXPECT_THAT(RunOp("TruncateDiv", operands), Gives(Int32s({5}, {3, -3, -3, 3, -3})));
  EXPECT_THAT(RunOp("TruncateMod", operands), Gives(Int32s({5}, {1, -1, 1, -1, 0})));
}

TEST(Arithmetic, FailsOnIntegerDivisionByZeroUnlessNothingIsDivided) {
  for (const char* op : {"Div", "FloorDiv", "FloorMod", "TruncateDiv", "TruncateMod", "Mod"}) {
    EXPECT_THAT(RunOp(op, {Int32s({}, {7}), Int32s({2}, {1, 0})}), FailsWith("division by zero"));
    EXPECT_THAT(RunOp(op, {Int32s({0}, {}), Int32s({}, {0})}), Gives(Int32s({0}, {})));
  }
}

TEST(Arithmetic, RaisesIntegersOnlyToNaturalPowers) {
  EXPECT_THAT(RunOp("Pow", {Int32s({2}, {-2, 3}), Int32s({}, {3})}), Gives(Int32s({2}, {-8, 27})));
  EXPECT_THAT(RunOp("Pow", {Int32s({}, {2}), Int32s({}, {-1})}), FailsWith("negative powers"));
}

TEST(Arithmetic, LetsZeroWinOverNanInTheGuardedOps) {
  const Tensor odd = Floats({2}, {NAN, INFINITY});
  const Tensor zeros = Floats({2}, {0, 0});
  EXPECT_THAT(RunOp("DivNoNan", {odd, zeros}), Gives(zeros));
  EXPECT_THAT(RunOp("MulNoNan", {odd, zeros}), Gives(zeros));
  EXPECT_THAT(RunOp("Xdivy", {zeros, odd}), Gives(zeros));
  EXPECT_THAT(RunOp("Xlogy", {zeros, odd}), Gives(zeros));
}

TEST(Arithmetic, SquaresTheModulusOfAComplexDifference) {
  const auto number = [](double re, double im) { return Values(DType::kComplex64, {}, {re, im}); };
  EXPECT_THAT(RunOp("SquaredDifference", {number(1, 2), number(3, 5)}), Gives(number(13, 0)));
}

TEST(Arithmetic, ClipsToTheLowerBoundLast) {
  EXPECT_THAT(RunOp("ClipByValue", {Floats({3}, {NAN, 0, 5}), Floats({}, {3}), Floats({}, {1})}),
              Gives(Floats({3}, {NAN, 3, 3})));
}

TEST(Arithmetic, AddsOnlyTermsOfOneShape) {
  const Tensor x = Floats({2}, {1, 2});
  EXPECT_THAT(RunOp("AddN", {x, x, x}), Gives(Floats({2}, {3, 6})));
  EXPECT_THAT(RunOp("AddN", {x, Floats({}, {1})}), FailsWith("one shape"));
}

TEST(Arithmetic, StepsToTheNeighbouringFloat) {
  EXPECT_THAT(RunOp("NextAfter", {Floats({4}, {1, -1, 2, NAN}), Floats({}, {2})}),
              Gives(Floats({4}, {1 + 0x1p-23, -1 + 0x1p-24, 2, NAN}), 0));
}

}  // namespace
}  // namespace weir::ops
