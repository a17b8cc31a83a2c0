#include "runtime/core/tensor.h"

#include <gtest/gtest.h>

#include <cmath>

#include "runtime/core/byte_stream.h"

namespace weir {
namespace {

TEST(Tensor, RefusesShapesThatOverflowOrCannotFit) {
  EXPECT_THROW(Tensor(DType::kInt8, {1LL << 40, 1LL << 40, 0}), Failure);
  EXPECT_THROW(Tensor(DType::kFloat32, {1LL << 50}), Failure);
  EXPECT_THROW(Tensor(DType::kString, {-1}), Failure);
}

TEST(Tensor, RowsShareTheirElements) {
  const Tensor whole = Tensor::Of<std::string>({3, 1}, {"a", "b", "c"});
  EXPECT_EQ(&whole.Rows(1, 3).values<std::string>()[1], &whole.values<std::string>()[2]);
  EXPECT_TRUE(whole.exclusive());
}

TEST(Tensor, FreesObjectsThatAreNestedDeeperThanTheStack) {
  struct Box : Object {
    Tensor contents;
  };
  ObjectRef outermost = std::make_shared<Box>();
  const std::weak_ptr<Object> innermost = outermost;
  for (int depth = 0; depth < 300'000; ++depth) {
    auto box = std::make_shared<Box>();
    box->contents = Tensor::Scalar(outermost);
    outermost = box;
  }

  outermost.reset();
  EXPECT_TRUE(innermost.expired());
}

TEST(Float16, EveryValueSurvivesWidening) {
  for (int bits = 0; bits < 0x7c01; ++bits) {
    Float16 half{};
    half.bits = bits;
    ASSERT_EQ(Float16(static_cast<float>(half)).bits, bits);
  }
}

TEST(Float16, RoundsTiesToEvenAndOverflowsToInfinity) {
  EXPECT_EQ(static_cast<float>(Float16(2049)), 2048);
  EXPECT_EQ(static_cast<float>(Float16(2051)), 2052);
  EXPECT_TRUE(std::isinf(static_cast<float>(Float16(65520))));
  EXPECT_EQ(static_cast<float>(BFloat16(257)), 256);
}

TEST(ByteStream, ReadsWhatWasWrittenAndRefusesAnyPrefixOfIt) {
  const Tensor numbers = Tensor::Of<int32_t>({2, 1}, {7, -8});
  const Extent extent = FloorDiv(Extent::Symbol(1) * 3 - 1, 2) * Extent::Symbol(0);
  std::string bytes;
  ByteWriter writer([&](std::string_view more) { bytes += more; });
  writer.WriteExtent(extent);
  writer.WriteTensor(numbers);

  auto read = [&](size_t size) {
    ByteReader reader(std::string_view(bytes).substr(0, size), nullptr);
    return reader.ReadExtent() == extent && reader.ReadTensor().IdenticalTo(numbers);
  };
  EXPECT_TRUE(read(bytes.size()));
  for (size_t size = 0; size < bytes.size(); ++size) EXPECT_THROW(read(size), Failure);
}

TEST(ByteStream, RefusesABooleanThatIsNeitherTrueNorFalse) {
  std::string bytes;
  ByteWriter([&](std::string_view piece) { bytes += piece; }).WriteTensor(Tensor::Scalar(true));
  EXPECT_TRUE(ByteReader(bytes, nullptr).ReadTensor().scalar<bool>());
  bytes.back() = 2;
  EXPECT_THROW(ByteReader(bytes, nullptr).ReadTensor(), Failure);
}

}  // namespace

}  // namespace weir
