#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

Tensor Digits() { return Int32s({6}, {0, 1, 2, 3, 4, 5}); }

Outcome SliceDigits(double begin, double end, double stride, const Attributes& masks = {}) {
  return RunOp("StridedSlice",
               {Digits(), Int64s({1}, {begin}), Int64s({1}, {end}), Int64s({1}, {stride})}, masks);
}

TEST(StridedSlice, ClampsBoundsAsPythonDoes) {
  EXPECT_THAT(SliceDigits(-99, 99, 4), Gives(Int32s({2}, {0, 4})));
  EXPECT_THAT(SliceDigits(99, -99, -2), Gives(Int32s({3}, {5, 3, 1})));
  EXPECT_THAT(SliceDigits(-2, 0, -3), Gives(Int32s({2}, {4, 1})));
  EXPECT_THAT(SliceDigits(4, 2, 1), Gives(Int32s({0}, {})));
  EXPECT_THAT(SliceDigits(2, 0, -0x1p63), Gives(Int32s({1}, {2})));
  EXPECT_THAT(SliceDigits(2, 0, -1, {{"end_mask", int64_t{1}}}), Gives(Int32s({3}, {2, 1, 0})));
  EXPECT_THAT(SliceDigits(0, 1, 0), FailsWith("must not be zero"));
}

TEST(StridedSlice, ChecksASingleIndex) {
  const Attributes index = {{"shrink_axis_mask", int64_t{1}}};
  EXPECT_THAT(SliceDigits(-1, 0, 1, index), Gives(Int32s({}, {5})));
  EXPECT_THAT(SliceDigits(6, 7, 1, index), FailsWith("an index is out of"));
}

TEST(StridedSlice, SpellsOutAnEllipsisBetweenOtherTerms) {
  const Attributes masks = {{"new_axis_mask", int64_t{1}},
                            {"ellipsis_mask", int64_t{2}},
                            {"shrink_axis_mask", int64_t{4}}};
  EXPECT_THAT(RunOp("StridedSlice",
                    {Digits().Reshaped({2, 3}), Int32s({3}, {0, 0, 1}), Int32s({3}, {0, 0, 2}),
                     Int32s({3}, {1, 1, 1})},
                    masks),
              Gives(Int32s({1, 2}, {1, 4})));
}

TEST(StridedSlice, IsWrittenBackWithoutTouchingTheGaps) {
  const auto write = [](const char* op, const Tensor& first, const Tensor& values) {
    return RunOp(op, {first, Int32s({1}, {4}), Int32s({1}, {0}), Int32s({1}, {-2}), values});
  };
  EXPECT_THAT(write("StridedSliceGrad", Int32s({1}, {6}), Int32s({2}, {8, 9})),
              Gives(Int32s({6}, {0, 0, 9, 0, 8, 0})));
  EXPECT_THAT(write("TensorStridedSliceUpdate", Digits(), Int32s({}, {9})),
              Gives(Int32s({6}, {0, 1, 9, 3, 9, 5})));
}

TEST(Slice, MustFitInItsInput) {
  EXPECT_THAT(RunOp("Slice", {Digits(), Int32s({1}, {4}), Int32s({1}, {-1})}),
              Gives(Int32s({2}, {4, 5})));
  EXPECT_THAT(RunOp("Slice", {Digits(), Int32s({1}, {5}), Int32s({1}, {2})}), FailsWith("slice"));
}

}  // namespace
}  // namespace weir::ops
