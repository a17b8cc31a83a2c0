#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "runtime/core/tensor.h"
#include "runtime/kernels/arithmetic.h"
#include "runtime/kernels/assets.h"
#include "runtime/kernels/kernel_testing.h"
#include "runtime/kernels/key_index.h"
#include "runtime/kernels/linear_algebra/factorization.h"
#include "runtime/kernels/movement.h"

namespace weir::kernels {
namespace {

TEST(Movement, TransposesElementsOfEverySize) {
  for (const std::string dtype : {"int8", "float16", "int32", "float64"}) {
    EXPECT_EQ(Describe({Transposed(ParseTensor(dtype + "[2,3] 1 2 3 4 5 6"), Dims{1, 0})}),
              dtype + "[3,2] 1 4 2 5 3 6");
  }
}

TEST(Movement, RefusesRowsOutsideTheTensor) {
  EXPECT_THROW(TakeRows(ParseTensor("string[2] a|b"), Dims{2}), Failure);
  EXPECT_THROW(TakeRows(ParseTensor("string[2] a|b"), Dims{-2}), Failure);
}

using Factorization = KernelTest;

TEST_F(Factorization, RefusesHugeResultsOfEmptyMatrices) {
  EXPECT_THROW(Call({MakeQr, "Qr", 2, {{"full_matrices", true}}}, {"float32[4294967296,0]"}),
               Failure);
  EXPECT_THROW(
      Call({MakeMatrixDeterminant, "MatrixDeterminant"}, {"float32[1000000000000000,0,0]"}),
      Failure);
}

TEST_F(Factorization, TakesNoTimeOverEmptyResults) {
  EXPECT_EQ(Show({MakeMatrixInverse, "MatrixInverse", 1, {{"adjoint", false}}},
                 {"float32[1000000000000000,0,0]"}),
            "float32[1000000000000000,0,0]");
}

TEST(Arithmetic, IntegersWrap) {
  Tensor x = ParseTensor("int32[2] -2147483648 7");
  CombineInto(Combiner::kDivide, x, ParseTensor("int32[2] -1 -2"));
  EXPECT_EQ(Describe({x}), "int32[2] -2147483648 -3");
}

TEST(Arithmetic, DivisionByZeroChangesNothing) {
  Tensor x = ParseTensor("uint8[2] 8 8");
  EXPECT_THROW(CombineInto(Combiner::kDivide, x, ParseTensor("uint8[2] 2 0")), Failure);
  EXPECT_EQ(Describe({x}), "uint8[2] 8 8");
}

TEST(Arithmetic, NanWinsOnEitherSide) {
  Tensor x = ParseTensor("bfloat16[3] nan 1 1");
  CombineInto(Combiner::kMaximum, x, ParseTensor("bfloat16[3] 1 nan 2"));
  EXPECT_EQ(Describe({x}), "bfloat16[3] nan nan 2");
}

TEST(KeyIndex, KeepsNumbersAsItGrows) {
  constexpr int kCount = 1000;
  KeyIndex index;
  for (int i = 0; i < kCount; ++i) ASSERT_EQ(index.Insert(std::to_string(i * 100003)), i);
  for (int i = 0; i < kCount; ++i) ASSERT_EQ(index.Find(std::to_string(i * 100003)), i);
  EXPECT_EQ(index.Find(""), KeyIndex::kAbsent);
}

TEST(RowKeys, TellApartRowsThatJoinToTheSameText) {
  const RowKeys keys(ParseTensor("string[2,2] ab|c|a|bc"), 1);
  EXPECT_NE(keys[0], keys[1]);
}

TEST(Assets, AreReadOnlyFromTheModelsFolder) {
  const std::filesystem::path root = std::filesystem::path(testing::TempDir()) / "assets_test";
  const std::filesystem::path model = root / "model";
  std::filesystem::remove_all(root);
  std::filesystem::create_directories(model);
  std::ofstream(model / "words.txt") << "inside";
  std::ofstream(root / "model_notes.txt") << "outside";
  std::filesystem::create_symlink(root / "model_notes.txt", model / "link.txt");

  EXPECT_EQ(ReadAsset(model, "words.txt"), "inside");
  EXPECT_EQ(ReadAsset(model / "", model / "words.txt"), "inside");
  const auto code = [](const std::string& folder, const std::string& path) {
    return Capture([&] { return ReadAsset(folder, path); }).status().code();
  };
  EXPECT_EQ(code(model, "../model_notes.txt"), StatusCode::kPermissionDenied);
  EXPECT_EQ(code(model, root / "model_notes.txt"), StatusCode::kPermissionDenied);
  EXPECT_EQ(code(model, "link.txt"), StatusCode::kPermissionDenied);
  EXPECT_EQ(code("", model / "words.txt"), StatusCode::kPermissionDenied);
  EXPECT_EQ(code(model, "absent.txt"), StatusCode::kNotFound);
  EXPECT_EQ(code(model, "."), StatusCode::kNotFound);
}

}  // namespace
}  // namespace weir::kernels
