#include "compiler/ops/op_testing.h"

namespace weir::ops {
namespace {

TEST(Concat, TakesItsAxisFirstOrLast) {
  const Tensor a = Int32s({2, 1}, {1, 2});
  const Tensor b = Int32s({2, 2}, {3, 4, 5, 6});
  const Tensor joined = Int32s({2, 3}, {1, 3, 4, 2, 5, 6});
  EXPECT_THAT(RunOp("Concat", {Int32s({}, {1}), a, b}), Gives(joined));
  EXPECT_THAT(RunOp("ConcatV2", {a, b, Int32s({}, {-1})}), Gives(joined));
}

TEST(Pack, IsUndoneByUnpack) {
  const std::vector<Tensor> parts = {Int32s({2}, {1, 2}), Int32s({2}, {3, 4})};
  const Tensor packed = Int32s({2, 2}, {1, 3, 2, 4});
  EXPECT_THAT(RunOp("Pack", parts, {{"axis", int64_t{-1}}}), Gives(packed));
  EXPECT_THAT(RunOp("Unpack", {packed}, {{"axis", int64_t{-1}}, {"num", int64_t{2}}}),
              GivesAll(parts));
}

TEST(Split, NeedsSizesThatAddUp) {
  const Tensor x = Int32s({3}, {1, 2, 3});
  const Tensor axis = Int32s({}, {0});
  const Attributes two = {{"num_split", int64_t{2}}};
  EXPECT_THAT(RunOp("SplitV", {x, Int64s({2}, {-1, 1}), axis}, two),
              GivesAll({Int32s({2}, {1, 2}), Int32s({1}, {3})}));
  EXPECT_THAT(RunOp("SplitV", {x, Int64s({2}, {1, 1}), axis}, two),
              FailsWith("do not add up to 3"));
  EXPECT_THAT(RunOp("Split", {axis, x}, two), FailsWith("2 equal parts"));
}

TEST(TPUPartitionedInputV2, NeedsAPartition) {
  EXPECT_THAT(RunOp("TPUPartitionedInputV2", {Floats({2}, {1, 2})},
                    {{"is_packed", true}, {"partition_dims", Dims{0}}}),
              FailsWith("there cannot be 0 partitions"));
}

}  // namespace
}  // namespace weir::ops
