#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"
#include "runtime/core/text.h"
#include "runtime/kernels/kernel_testing.h"
#include "runtime/kernels/sparse/cross.h"
#include "runtime/kernels/sparse/ctc.h"
#include "runtime/kernels/sparse/ragged.h"
#include "runtime/kernels/sparse/sets.h"
#include "runtime/kernels/sparse/sparse_layout.h"
#include "runtime/kernels/sparse/sparse_math.h"

namespace weir::kernels {
namespace {

using Sparse = KernelTest;

// [[0 1 0], [0 0 0], [2 0 3]]
constexpr const char* kIndices = "int64[3,2] 0 1 2 0 2 2";
constexpr const char* kValues = "float32[3] 1 2 3";
constexpr const char* kShape = "int64[2] 3 3";

TEST_F(Sparse, ToDenseChecksBoundsAndOrder) {
  const TestNode node = {MakeSparseToDense, "SparseToDense", 1, {{"validate_indices", true}}};
  EXPECT_EQ(Show(node, {"int32[2] 0 2", "int32[1] 3", "string[] x", "string[] _"}),
            "string[3] x|_|x");
  EXPECT_EQ(Show(node, {"int32[2] 0 3", "int32[1] 3", "string[] x", "string[] _"}),
            "index [3] is outside shape [3]");
  EXPECT_EQ(Show(node, {"int32[2] 1 1", "int32[1] 3", "string[] x", "string[] _"}),
            "index [1] is repeated or out of order");
}

TEST_F(Sparse, FillEmptyRowsSortsByRowAndReportsPlaces) {
  EXPECT_EQ(Show({MakeFillEmptyRows, "SparseFillEmptyRows", 4},
                 {"int64[3,2] 2 2 0 1 2 0", kValues, kShape, "float32[] 9"}),
            "int64[4,2] 0 1 1 0 2 2 2 0; float32[4] 2 9 1 3; bool[3] 0 1 0; int64[3] 2 0 3");
}

TEST_F(Sparse, ReshapeTakesMoreElementsThanMemoryHolds) {
  EXPECT_EQ(Show({MakeSparseReshape, "SparseReshape", 2},
                 {"int64[1,2] 3 5", "int64[2] 1073741824 1073741824", "int64[1] -1"}),
            "int64[1,1] 3221225477; int64[1] 1152921504606846976");
}

TEST_F(Sparse, ConcatUndoesSplit) {
  const std::vector<Tensor> parts =
      Call({MakeSparseSplit, "SparseSplit", 6}, {"int64[] 1", kIndices, kValues, kShape});
  EXPECT_EQ(Describe({parts[1], parts[3], parts[5]}), "int64[1,2] 2 0; float32[1] 3; int64[2] 3 1");
  EXPECT_EQ(Show({MakeSparseConcat, "SparseConcat", 3, {{"concat_dim", -1}}},
                 {parts.begin(), parts.end()}),
            StrCat(kIndices, "; ", kValues, "; ", kShape));
}

TEST_F(Sparse, MatMulTransposesTheSparseOperand) {
  const TestNode node = {MakeSparseTensorDenseMatMul,
                         "SparseTensorDenseMatMul",
                         1,
                         {{"adjoint_a", true}, {"adjoint_b", false}}};
  EXPECT_EQ(Show(node, {kIndices, kValues, kShape, "float32[3,1] 1 10 100"}),
            "float32[3,1] 200 1 300");
  EXPECT_EQ(Show(node, {kIndices, "int32[3] 1 2 3", kShape, "int32[3,1] 1 10 100"}),
            "int32[3,1] 200 1 300");
}

TEST_F(Sparse, MaximumIgnoresImplicitZeros) {
  EXPECT_EQ(Show({MakeSparseReduce, "SparseReduceMax", 1, {{"keep_dims", true}}},
                 {kIndices, "float32[3] -1 -2 -3", kShape, "int32[] -1"}),
            "float32[3,1] -1 0 -2");
}

TEST_F(Sparse, AddDropsOnlySmallSums) {
  EXPECT_EQ(Show({MakeSparseAdd, "SparseAdd", 3}, {kIndices, kValues, kShape, "int64[2,2] 1 1 2 0",
                                                   "float32[2] 0.25 -2", kShape, "float32[] 0.5"}),
            "int64[3,2] 0 1 1 1 2 2; float32[3] 1 0.25 3; int64[2] 3 3");
}

TEST_F(Sparse, CrossVariesTheLastColumnFastest) {
  const TestNode node = {MakeSparseCross,
                         "SparseCross",
                         3,
                         {{"N", 1},
                          {"hashed_output", false},
                          {"sparse_types", std::vector{DType::kString}},
                          {"dense_types", std::vector{DType::kInt64}}}};
  EXPECT_EQ(
      Show(node, {"int64[2,2] 1 0 1 1", "string[2] a|b", "int64[2] 2 2", "int64[2,2] 1 2 3 4"}),
      "int64[4,2] 1 0 1 1 1 2 1 3; string[4] a_X_3|a_X_4|b_X_3|b_X_4; int64[2] 2 4");
}

TEST_F(Sparse, SetOperationsSortAndDeduplicate) {
  EXPECT_EQ(Show({MakeSetOperation,
                  "DenseToDenseSetOperation",
                  3,
                  {{"set_operation", "a-b"}, {"validate_indices", true}}},
                 {"string[2,3] c|a|c|x|y|z", "string[2,1] b|y"}),
            "int64[4,2] 0 0 0 1 1 0 1 1; string[4] a|c|x|z; int64[2] 2 2");
}

TEST_F(Sparse, EditDistanceIsRelativeToTheTruth) {
  EXPECT_EQ(
      Show({MakeEditDistance, "EditDistance", 1, {{"normalize", true}}},
           {kIndices, kValues, kShape, "int64[4,2] 1 0 2 0 2 1 2 2", "float32[4] 7 2 9 3", kShape}),
      "float32[3] inf 1 0.333333");
}

TEST_F(Sparse, BeamSearchFindsWhatGreedyDecodingMisses) {
  // Each step is a blank with chance 0.6, but all alignments of one label add up to 0.64.
  const std::vector<TestOperand> operands = {"float64[2,1,2] 0 0.405465108 0 0.405465108",
                                             "int32[1] 2"};
  EXPECT_EQ(Show({MakeCtcGreedyDecoder,
                  "CTCGreedyDecoder",
                  4,
                  {{"blank_index", -1}, {"merge_repeated", true}}},
                 operands),
            "int64[0,2]; int64[0]; int64[2] 1 0; float64[1,1] -0.81093");
  EXPECT_EQ(Show({MakeCtcBeamSearchDecoder,
                  "CTCBeamSearchDecoder",
                  4,
                  {{"beam_width", 2}, {"merge_repeated", false}}},
                 operands),
            "int64[1,2] 0 0; int64[1] 0; int64[2] 1 1; float64[1,1] -0.446287");
}

TEST_F(Sparse, BeamSearchRefusesANanAmongFiniteLogits) {
  EXPECT_EQ(Show({MakeCtcBeamSearchDecoder,
                  "CTCBeamSearchDecoder",
                  4,
                  {{"beam_width", 2}, {"merge_repeated", false}}},
                 {"float64[1,1,2] 0 nan", "int32[1] 1"}),
            "the logits must be finite");
}

using Ragged = KernelTest;

// [[[a b] []] [] [[c]]]
constexpr const char* kOuter = "int64[4] 0 2 2 3";
constexpr const char* kInner = "int64[4] 0 2 2 3";
constexpr const char* kLetters = "string[3] a|b|c";

TEST_F(Ragged, ToTensorPadsAndCuts) {
  const TestNode node = {
      MakeRaggedTensorToTensor,
      "RaggedTensorToTensor",
      1,
      {{"row_partition_types",
        std::vector<std::string>{"FIRST_DIM_SIZE", "VALUE_ROWIDS", "ROW_SPLITS"}}}};
  EXPECT_EQ(Show(node, {"int64[3] -1 -1 1", kLetters, "string[] _", "int64[] 3", "int64[3] 0 0 2",
                        kInner}),
            "string[3,2,1] a|_|_|_|c|_");
}

TEST_F(Ragged, ToSparseChecksItsSplits) {
  const TestNode node = {MakeRaggedTensorToSparse, "RaggedTensorToSparse", 3};
  EXPECT_EQ(Show(node, {kOuter, kInner, kLetters}),
            "int64[3,3] 0 0 0 0 0 1 2 0 0; string[3] a|b|c; int64[3] 3 2 2");
  EXPECT_EQ(Show(node, {"int64[2] 0 4", kLetters}),
            "the row splits end at 4, but there are 3 values");
  EXPECT_EQ(Show(node, {"int64[3] 0 9 3", kLetters}), "row splits must not decrease");
}

TEST_F(Ragged, GatherAddsALevelForEachAxisOfTheIndices) {
  EXPECT_EQ(Show({MakeRaggedGather, "RaggedGather", 3, {{"Tsplits", DType::kInt64}}},
                 {kInner, kLetters, "int32[2,1] 2 0"}),
            "int64[3] 0 1 2; int64[3] 0 1 3; string[3] c|a|b");
}

TEST_F(Ragged, RangeIsEmptyAgainstItsDirection) {
  EXPECT_EQ(Show({MakeRaggedRange, "RaggedRange", 2, {{"Tsplits", DType::kInt32}}},
                 {"int32[2] 5 0", "int32[] 1", "int32[] -3"}),
            "int32[3] 0 2 2; int32[2] 5 2");
}

TEST_F(Ragged, SurvivesBeingSplitIntoVariants) {
  const Tensor rows =
      Call({MakeRaggedTensorToVariant, "RaggedTensorToVariant", 1, {{"batched_input", true}}},
           {kOuter, kInner, kLetters})[0];
  EXPECT_EQ(
      Show({MakeRaggedTensorFromVariant,
            "RaggedTensorFromVariant",
            3,
            {{"input_ragged_rank", 1}, {"Tvalues", DType::kString}, {"Tsplits", DType::kInt64}}},
           {rows}),
      StrCat(kOuter, "; ", kInner, "; ", kLetters));
}

}  // namespace
}  // namespace weir::kernels
