#include <gtest/gtest.h>

#include <vector>

#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/array/gather.h"
#include "runtime/kernels/array/joining.h"
#include "runtime/kernels/array/non_max_suppression.h"
#include "runtime/kernels/array/rearranging.h"
#include "runtime/kernels/array/reshaping.h"
#include "runtime/kernels/array/segment.h"
#include "runtime/kernels/array/selection.h"
#include "runtime/kernels/array/slicing.h"
#include "runtime/kernels/array/unique.h"
#include "runtime/kernels/kernel_testing.h"

namespace weir::kernels {
namespace {

using Array = KernelTest;

constexpr const char* kLetters = "string[2,3] a|b|c|d|e|f";

TEST_F(Array, ReshapeInfersADimensionEvenWhenEmpty) {
  const TestNode node = {MakeReshape, "Reshape"};
  EXPECT_EQ(Show(node, {kLetters, "int32[2] -1 2"}), "string[3,2] a|b|c|d|e|f");
  EXPECT_EQ(Show(node, {"string[0,6]", "int32[3] 0 -1 2"}), "string[0,3,2]");
  EXPECT_EQ(Show(node, {kLetters, "int32[2] 4 -1"}), "cannot reshape [2,3] to [4,?]");
}

TEST_F(Array, ConcatAndSplitUndoEachOther) {
  const std::vector<Tensor> parts =
      Call({MakeSplitV, "SplitV", 2}, {kLetters, "int32[2] -1 1", "int32[] -1"});
  EXPECT_EQ(Describe(parts), "string[2,2] a|b|d|e; string[2,1] c|f");
  EXPECT_EQ(Show({MakeConcat, "ConcatV2"}, {parts[0], parts[1], "int32[] 1"}), kLetters);
  EXPECT_EQ(Show({MakeConcat, "Concat"}, {"int32[] 0", parts[0], parts[1]}),
            "cannot concatenate string[2,2] and string[2,1] on axis 0");
}

TEST_F(Array, StridedSliceFollowsPython) {
  // x[..., None, ::-2]
  const TestNode node = {MakeStridedSlice,
                         "StridedSlice",
                         1,
                         {{"begin_mask", 4},
                          {"end_mask", 4},
                          {"ellipsis_mask", 1},
                          {"new_axis_mask", 2},
                          {"shrink_axis_mask", 0}}};
  EXPECT_EQ(Show(node, {kLetters, "int32[3] 0 0 0", "int32[3] 0 0 0", "int32[3] 1 1 -2"}),
            "string[2,1,2] c|a|f|d");
  EXPECT_EQ(Show(node, {kLetters, "int32[3] 0 0 0", "int32[3] 0 0 0", "int32[3] 1 1 0"}),
            "a stride is zero");
}

TEST_F(Array, SliceRefusesToLeaveTheTensor) {
  EXPECT_EQ(Show({MakeSlice, "Slice"}, {kLetters, "int32[2] 1 1", "int32[2] 1 -1"}),
            "string[1,2] e|f");
  EXPECT_EQ(Show({MakeSlice, "Slice"}, {kLetters, "int32[2] 1 1", "int32[2] 2 1"}),
            "'size' holds 2, which is not in [0, 2)");
}

TEST_F(Array, PadsAndRepeatsStrings) {
  EXPECT_EQ(Show({MakePad, "PadV2"}, {"string[2] a|b", "int32[1,2] 1 2", "string[] _"}),
            "string[5] _|a|b|_|_");
  EXPECT_EQ(Show({MakeMirrorPad, "MirrorPad", 1, {{"mode", "REFLECT"}}},
                 {"string[3] a|b|c", "int32[1,2] 2 1"}),
            "string[6] c|b|a|b|c|b");
  EXPECT_EQ(Show({MakeTile, "Tile"}, {"string[2,1] a|b", "int32[2] 2 2"}),
            "string[4,2] a|a|b|b|a|a|b|b");
  EXPECT_EQ(Show({MakeRoll, "Roll"}, {kLetters, "int32[] -4", "int32[] 1"}),
            "string[2,3] b|c|a|e|f|d");
}

TEST_F(Array, GatherTakesBatchesAndChecksIndices) {
  const TestNode node = {MakeGather, "GatherV2", 1, {{"batch_dims", 1}}};
  EXPECT_EQ(Show(node, {kLetters, "int32[2,2] 2 0 1 1", "int32[] 1"}), "string[2,2] c|a|e|e");
  EXPECT_EQ(Show(node, {kLetters, "int32[2,1] 0 3", "int32[] 1"}),
            "'indices' holds 3, which is not in [0, 3)");
  EXPECT_EQ(Show({MakeGatherNd, "GatherNd"}, {kLetters, "int64[1,2] 0 3"}),
            "index [0,3] is outside string[2,3]");
}

TEST_F(Array, ScatteredStringsThatMeetAreJoined) {
  EXPECT_EQ(
      Show({MakeScatterNd, "ScatterNd"}, {"int32[3,1] 2 0 2", "string[3] a|b|c", "int32[1] 3"}),
      "string[3] b||ac");
}

TEST_F(Array, DepthToSpaceUndoesSpaceToDepth) {
  const Attributes attributes = {{"block_size", 2}, {"data_format", "NHWC"}};
  const char* image = "string[1,2,4,1] a|b|c|d|e|f|g|h";
  const std::vector<Tensor> deep = Call({MakeMoveBlocks, "SpaceToDepth", 1, attributes}, {image});
  EXPECT_EQ(Describe(deep), "string[1,1,2,4] a|b|e|f|c|d|g|h");
  EXPECT_EQ(Show({MakeMoveBlocks, "DepthToSpace", 1, attributes}, {deep[0]}), image);
}

TEST_F(Array, OldSelectPicksRowsAndNewSelectBroadcasts) {
  const char* other = "string[2,2] w|x|y|z";
  EXPECT_EQ(Show({MakeSelect, "Select"}, {"bool[2] 1 0", "string[2,2] a|b|c|d", other}),
            "string[2,2] a|b|y|z");
  EXPECT_EQ(Show({MakeSelect, "SelectV2"}, {"bool[2] 1 0", "string[] a", other}),
            "string[2,2] a|x|a|z");
}

TEST_F(Array, WhereListsCoordinatesInOrder) {
  EXPECT_EQ(Show({MakeWhere, "Where"}, {"float32[2,1,2] 0 nan 2 -0"}), "int64[2,3] 0 0 1 1 0 0");
  EXPECT_EQ(Show({MakeWhere, "Where"}, {"bool[] 1"}), "int64[1,0]");
}

TEST_F(Array, UniqueMergesZerosButNotNans) {
  EXPECT_EQ(Show({MakeUnique, "UniqueWithCounts", 3, {{"out_idx", DType::kInt32}}},
                 {"float32[4] nan 0 -0 nan"}),
            "float32[3] nan 0 nan; int32[4] 0 1 1 2; int32[3] 1 2 1");
}

TEST_F(Array, UniqueComparesSlicesAlongAnAxis) {
  EXPECT_EQ(Show({MakeUnique, "UniqueV2", 2, {{"out_idx", DType::kInt64}}},
                 {"int32[2,3] 1 2 1 3 4 3", "int32[1] 1"}),
            "int32[2,2] 1 2 3 4; int64[3] 0 1 0");
}

TEST_F(Array, StitchUndoesPartition) {
  const std::vector<Tensor> parts =
      Call({MakeDynamicPartition, "DynamicPartition", 2}, {"string[3] a|b|c", "int32[3] 1 0 1"});
  EXPECT_EQ(Describe(parts), "string[1] b; string[2] a|c");
  EXPECT_EQ(Show({MakeDynamicStitch, "DynamicStitch"},
                 {"int32[1] 1", "int32[2] 0 2", parts[0], parts[1]}),
            "string[3] a|b|c");
}

TEST_F(Array, EmptySegmentsAreZeroButForProducts) {
  const std::vector<TestOperand> operands = {"float32[3] -2 -3 -4", "int32[3] 0 0 2"};
  EXPECT_EQ(Show({MakeSegmentReduction, "SegmentMax"}, operands), "float32[3] -2 0 -4");
  EXPECT_EQ(Show({MakeSegmentReduction, "SegmentMean"}, operands), "float32[3] -2.5 0 -4");
  EXPECT_EQ(Show({MakeSegmentReduction, "SegmentProd"}, operands), "float32[3] 6 1 -4");
  EXPECT_EQ(Show({MakeSegmentReduction, "SegmentSum"}, {"float32[2] 1 2", "int32[2] 1 0"}),
            "the segment ids are not increasing");
}

TEST_F(Array, SparseSegmentsSumHalvesInFloat) {
  EXPECT_EQ(Show({MakeSparseSegmentReduction, "SparseSegmentSum"},
                 {"float16[2] 2048 1", "int32[3] 0 1 1", "int32[3] 0 0 0"}),
            "float16[1] 2050");
}

// The second box covers half of the first, and the third stands apart with its corners swapped.
constexpr const char* kBoxes = "float32[3,4] 0 0 2 2 0 0 2 1 6 6 5 5";
constexpr const char* kScores = "float32[3] 0.9 0.8 0.7";

TEST_F(Array, SuppressionKeepsAnOverlapThatEqualsTheThreshold) {
  const TestNode node = {MakeNonMaxSuppression, "NonMaxSuppressionV2"};
  EXPECT_EQ(Show(node, {kBoxes, kScores, "int32[] 5", "float32[] 0.5"}), "int32[3] 0 1 2");
  EXPECT_EQ(Show(node, {kBoxes, kScores, "int32[] 5", "float32[] 0.4"}), "int32[2] 0 2");
}

TEST_F(Array, SoftSuppressionLowersScores) {
  EXPECT_EQ(
      Show({MakeNonMaxSuppression, "NonMaxSuppressionV5", 3, {{"pad_to_max_output_size", true}}},
           {kBoxes, kScores, "int32[] 4", "float32[] 0.4", "float32[] 0", "float32[] 0.125"}),
      "int32[4] 0 2 1 0; float32[4] 0.9 0.7 0.294304 0; int32[] 3");
}

TEST_F(Array, CombinedSuppressionTreatsClassesApart) {
  EXPECT_EQ(Show({MakeCombinedNonMaxSuppression,
                  "CombinedNonMaxSuppression",
                  4,
                  {{"pad_per_class", false}, {"clip_boxes", true}}},
                 {"float32[1,2,1,4] 0 0 2 2 0.5 0 2 2", "float32[1,2,2] 0.9 0.1 0.8 0.7",
                  "int32[] 2", "int32[] 3", "float32[] 0.5", "float32[] 0"}),
            "float32[1,3,4] 0 0 1 1 0.5 0 1 1 0 0 0 0; float32[1,3] 0.9 0.7 0; float32[1,3] 0 1 0; "
            "int32[1] 2");
}

}  // namespace
}  // namespace weir::kernels
