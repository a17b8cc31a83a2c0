#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

Tensor Square() { return Int32s({3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9}); }

TEST(MatrixDiagPart, AlignsShortDiagonals) {
  const std::vector<Tensor> inputs = {Square(), Int32s({2}, {-1, 1}), Int32s({}, {0})};
  EXPECT_THAT(RunOp("MatrixDiagPartV2", inputs),
              Gives(Int32s({3, 3}, {2, 6, 0, 1, 5, 9, 4, 8, 0})));
  EXPECT_THAT(RunOp("MatrixDiagPartV3", inputs),
              Gives(Int32s({3, 3}, {0, 2, 6, 1, 5, 9, 4, 8, 0})));
}

TEST(MatrixDiag, MakesTheSmallestMatrixThatFits) {
  EXPECT_THAT(RunOp("MatrixDiagV3", {Int32s({2}, {1, 2}), Int32s({}, {1}), Int32s({}, {2}),
                                     Int32s({}, {-1}), Int32s({}, {9})}),
              Gives(Int32s({2, 3}, {9, 1, 9, 9, 9, 2})));
}

TEST(MatrixSetDiag, KeepsTheOtherElements) {
  EXPECT_THAT(RunOp("MatrixSetDiag", {Square(), Int32s({3}, {0, 0, 0})}),
              Gives(Int32s({3, 3}, {0, 2, 3, 4, 0, 6, 7, 8, 0})));
}

TEST(MatrixBandPart, KeepsAWholeTriangleForANegativeCount) {
  EXPECT_THAT(RunOp("MatrixBandPart", {Square(), Int64s({}, {-1}), Int64s({}, {0})}),
              Gives(Int32s({3, 3}, {1, 0, 0, 4, 5, 0, 7, 8, 9})));
}

}  // namespace
}  // namespace weir::ops
