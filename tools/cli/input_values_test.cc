#include "tools/cli/input_values.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>

#include "tools/cli/verification.h"

namespace weir::cli {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::Lt;

TEST(ConvertArrayTest, NarrowsTheDtypesThatNumPyDefaultsTo) {
  EXPECT_EQ(ConvertArray(Tensor::Scalar(0.1), DType::kFloat32).scalar<float>(), 0.1F);
  EXPECT_THAT(ConvertArray(Tensor::Vector<int64_t>({-3, 7}), DType::kInt32).values<int32_t>(),
              ElementsAre(-3, 7));
}

TEST(ConvertArrayTest, RefusesAnIntegerThatDoesNotFit) {
  EXPECT_THROW(ConvertArray(Tensor::Scalar(int64_t{1} << 31), DType::kInt32), Failure);
  EXPECT_THROW(ConvertArray(Tensor::Scalar(int64_t{-1}), DType::kUInt64), Failure);
  EXPECT_THROW(ConvertArray(Tensor::Scalar(uint64_t{1} << 63), DType::kInt64), Failure);
}

TEST(ConvertArrayTest, NeverChangesTheKindOfNumber) {
  EXPECT_EQ(ConvertArray(Tensor::Scalar(1.5), DType::kInt32).dtype(), DType::kFloat64);
  EXPECT_EQ(ConvertArray(Tensor::Scalar(uint8_t{200}), DType::kFloat32).dtype(), DType::kUInt8);
}

TEST(CompareTest, TellsApartIntegersThatAreOneDouble) {
  constexpr int64_t kLarge = int64_t{1} << 62;
  EXPECT_EQ(Compare(Tensor::Scalar(kLarge), Tensor::Scalar(kLarge + 3)).largest, 3);
  EXPECT_EQ(Compare(Tensor::Scalar(kLarge), Tensor::Scalar(kLarge)).largest, 0);
}

TEST(RandomTensorTest, IsHeldToTheLimitOnMemory) {
  EXPECT_THROW(RandomTensor(DType::kUInt8, {int64_t{1} << 50}, 1), Failure);
}

TEST(RandomTensorTest, DependsOnlyOnItsSeed) {
  const Tensor tensor = RandomTensor(DType::kFloat16, {5000}, 1);
  EXPECT_THAT(tensor.ToDoubles(), Each(AllOf(Ge(0), Lt(1))));
  EXPECT_TRUE(tensor.IdenticalTo(RandomTensor(DType::kFloat16, {5000}, 1)));
  EXPECT_FALSE(tensor.IdenticalTo(RandomTensor(DType::kFloat16, {5000}, 2)));
}

}  // namespace
}  // namespace weir::cli
