#include "compiler/ops/op_testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace weir::ops {
namespace {

Outcome Einsum(const char* equation, const std::vector<Tensor>& inputs) {
  return RunOp("Einsum", inputs, {{"equation", std::string(equation)}});
}

Tensor Square() { return Floats({2, 2}, {1, 2, 3, 4}); }

TEST(MatMul, TransposesEitherOperand) {
  EXPECT_THAT(RunOp("MatMul", {Square(), Square()}, {{"transpose_a", true}}),
              Gives(Floats({2, 2}, {10, 14, 14, 20})));
  EXPECT_THAT(RunOp("MatMul", {Square(), Square()}, {{"transpose_b", true}}),
              Gives(Floats({2, 2}, {5, 11, 11, 25})));
}

TEST(MatMul, RefusesUnequalInnerDimensions) {
  EXPECT_THAT(RunOp("MatMul", {Square(), Floats({1, 2}, {1, 2})}),
              FailsWith("inner dimensions differ: [2,2] x [1,2]"));
}

TEST(BatchMatMulV2, BroadcastsBothBatches) {
  EXPECT_THAT(
      RunOp("BatchMatMulV2", {Floats({2, 1, 1, 1}, {1, 2}), Floats({3, 1, 1}, {1, 10, 100})}),
      Gives(Floats({2, 3, 1, 1}, {1, 10, 100, 2, 20, 200})));
}

TEST(BatchMatMulV2, AdjointConjugates) {
  const Tensor z = Values(DType::kComplex64, {1, 1}, {3, 4});
  EXPECT_THAT(RunOp("BatchMatMulV2", {z, z}, {{"adj_x", true}}),
              Gives(Values(DType::kComplex64, {1, 1}, {25, 0})));
}

TEST(Einsum, RepeatedLabelsReadAndMakeDiagonals) {
  EXPECT_THAT(Einsum("aa->", {Square()}), Gives(Floats({}, {5})));
  EXPECT_THAT(Einsum("a->aa", {Floats({2}, {1, 2})}), Gives(Floats({2, 2}, {1, 0, 0, 2})));
}

TEST(Einsum, OnlyAnEllipsisBroadcasts) {
  const Tensor row = Floats({1, 2}, {1, 10});
  EXPECT_THAT(Einsum("...a,...a->...", {Square(), row}), Gives(Floats({2}, {21, 43})));
  EXPECT_THAT(Einsum("ba,ba->b", {Square(), row}), FailsWith("must match"));
}

TEST(Softmax, SurvivesHugeLogits) {
  EXPECT_THAT(RunOp("Softmax", {Floats({1, 3}, {1000, 1000, -1000})}),
              Gives(Floats({1, 3}, {0.5, 0.5, 0})));
}

TEST(SparseSoftmaxCrossEntropyWithLogits, ChecksItsLabels) {
  const Tensor logits = Floats({1, 2}, {0, 0});
  EXPECT_THAT(RunOp("SparseSoftmaxCrossEntropyWithLogits", {logits, Int32s({1}, {1})}),
              GivesAll({Floats({1}, {0.693147}), Floats({1, 2}, {0.5, -0.5})}));
  EXPECT_THAT(RunOp("SparseSoftmaxCrossEntropyWithLogits", {logits, Int32s({1}, {2})}),
              FailsWith("label"));
}

TEST(MatrixInverse, PivotsAndRefusesSingularMatrices) {
  EXPECT_THAT(RunOp("MatrixInverse", {Floats({2, 2}, {0, 2, 4, 0})}),
              Gives(Floats({2, 2}, {0, 0.25, 0.5, 0})));
  EXPECT_THAT(RunOp("MatrixInverse", {Floats({2, 2}, {1, 2, 2, 4})}), FailsWith("not invertible"));
}

TEST(MatrixDeterminant, CountsRowSwaps) {
  EXPECT_THAT(RunOp("MatrixDeterminant", {Floats({2, 2, 2}, {1, 2, 3, 4, 1, 2, 2, 4})}),
              Gives(Floats({2}, {-2, 0})));
}

TEST(Cholesky, GivesNansUnlessPositiveDefinite) {
  const double nan = std::nan("");
  EXPECT_THAT(RunOp("Cholesky", {Floats({2, 2, 2}, {4, 2, 2, 10, 1, 2, 2, 1})}),
              Gives(Floats({2, 2, 2}, {2, 0, 1, 3, nan, 0, nan, nan})));
}

TEST(Qr, HasLapacksSigns) {
  EXPECT_THAT(RunOp("Qr", {Floats({2, 1}, {3, 4})}),
              GivesAll({Floats({2, 1}, {-0.6, -0.8}), Floats({1, 1}, {-5})}));
}

TEST(SpectralFactors, AreSorted) {
  const Tensor none = Floats({0}, {});
  EXPECT_THAT(RunOp("Svd", {Floats({2, 3}, {3, 2, 2, 2, 3, -2})}, {{"compute_uv", false}}),
              GivesAll({Floats({2}, {5, 3}), none, none}));
  EXPECT_THAT(RunOp("SelfAdjointEigV2", {Floats({2, 2}, {2, 99, 1, 2})}, {{"compute_v", false}}),
              GivesAll({Floats({2}, {1, 3}), none}));
}

TEST(Rfft, CropsToItsLengthButNeverPads) {
  const Tensor signal = Floats({3}, {1, 2, 3});
  EXPECT_THAT(RunOp("RFFT", {signal, Int32s({1}, {2})}),
              Gives(Values(DType::kComplex64, {2}, {3, 0, -1, 0})));
  EXPECT_THAT(RunOp("RFFT", {signal, Int32s({1}, {4})}), FailsWith("fft_length"));
}

}  // namespace
}  // namespace weir::ops
