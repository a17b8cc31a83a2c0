#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(Cast, WrapsFloatsIntoNarrowIntegers) {
  EXPECT_THAT(RunOp("Cast", {Floats({3}, {2.9, 300, -1})}, {{"DstT", DType::kUInt8}}),
              Gives(Values(DType::kUInt8, {3}, {2, 44, 255})));
}

TEST(Cast, ReadsOnlyTheRealPartOfAComplexNumber) {
  EXPECT_THAT(
      RunOp("Cast", {Values(DType::kComplex64, {2}, {0, 1, 1, 0})}, {{"DstT", DType::kBool}}),
      Gives(Bools({2}, {0, 1})));
}

TEST(Cast, RoundsUnlessAskedToTruncate) {
  const Tensor x = Floats({}, {1.007});
  EXPECT_THAT(RunOp("Cast", {x}, {{"DstT", DType::kBFloat16}}),
              Gives(Values(DType::kBFloat16, {}, {1 + 0x1p-7}), 0));
  EXPECT_THAT(RunOp("Cast", {x}, {{"DstT", DType::kBFloat16}, {"Truncate", true}}),
              Gives(Values(DType::kBFloat16, {}, {1}), 0));
}

TEST(Bitcast, AddsOrConsumesALastAxis) {
  const Tensor number = Values(DType::kComplex64, {1}, {1, 2});
  EXPECT_THAT(RunOp("Bitcast", {number}, {{"type", DType::kFloat32}}),
              Gives(Floats({1, 2}, {1, 2})));
  EXPECT_THAT(RunOp("Bitcast", {Floats({1, 2}, {1, 2})}, {{"type", DType::kComplex64}}),
              Gives(number));
  EXPECT_THAT(RunOp("Bitcast", {Floats({3}, {1, 2, 3})}, {{"type", DType::kInt64}}),
              FailsWith("last dimension must be 2"));
}

}  // namespace
}  // namespace weir::ops
