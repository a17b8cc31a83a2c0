// When a session compiles, and when it reuses what it has compiled.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <string>
#include <vector>

#include "runtime/api/session.h"
#include "runtime/api/session_testing.h"

namespace weir {
namespace {

constexpr char kConvolutional[] = R"mlir(
!t = tensor<*xf32>
func.func @main(%x: tensor<?x?x?x1xf32>) -> !t {
  %w = "tf.Const"() {value = dense<[[[[1., 2.]], [[-1., 0.5]]], [[[0.25, -2.]], [[3., 1.]]]]>
      : tensor<2x2x1x2xf32>} : () -> tensor<2x2x1x2xf32>
  %0 = "tf.Conv2D"(%x, %w) {strides = [1, 1, 1, 1], padding = "SAME"}
      : (tensor<?x?x?x1xf32>, tensor<2x2x1x2xf32>) -> !t
  %1 = "tf.Relu"(%0) : (!t) -> !t
  %2 = "tf.MaxPool"(%1) {ksize = [1, 2, 2, 1], strides = [1, 2, 2, 1], padding = "VALID"} : (!t) -> !t
  return %2 : !t
})mlir";

constexpr char kAttention[] = R"mlir(
!x = tensor<?x?x4xf32>
!t = tensor<*xf32>
func.func @main(%x: !x) -> !t {
  %0 = "tf.BatchMatMulV2"(%x, %x) {adj_y = true} : (!x, !x) -> !t
  %1 = "tf.Softmax"(%0) : (!t) -> !t
  %2 = "tf.BatchMatMulV2"(%1, %x) : (!t, !x) -> !t
  %shape = "tf.Shape"(%x) : (!x) -> tensor<3xi32>
  %3 = "tf.Reshape"(%2, %shape) : (!t, tensor<3xi32>) -> !t
  %4 = "tf.AddV2"(%3, %x) : (!t, !x) -> !t
  return %4 : !t
})mlir";

constexpr char kNegate[] = R"mlir(
func.func @main(%x: tensor<*xf32>) -> tensor<*xf32> {
  %0 = "tf.Neg"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
})mlir";

void ExpectReferenceAnswers(const char* model, Session& session, const std::vector<Dims>& shapes) {
  const auto reference = OpenText(model, {.engine = Engine::kReference});
  for (const Dims& shape : shapes) {
    const Tensor actual = RunForOne(session, {Wave(shape)});
    const Tensor expected = RunForOne(*reference, {Wave(shape)});
    EXPECT_EQ(actual.shape(), expected.shape());
    EXPECT_THAT(actual.ToDoubles(),
                ::testing::Pointwise(::testing::DoubleNear(1e-5), expected.ToDoubles()));
  }
}

TEST(GenericCompilationTest, OneServesAConvolutionalModelAtThreeSizes) {
  const auto session =
      OpenText(kConvolutional, {.engine = Engine::kCompiled, .generic_shapes = true});
  ExpectReferenceAnswers(kConvolutional, *session, {{1, 6, 8, 1}, {2, 9, 5, 1}, {1, 17, 30, 1}});
  EXPECT_EQ(session->statistics().compilations, 1);
}

TEST(GenericCompilationTest, OneServesAnAttentionModelAtThreeSizes) {
  const auto session = OpenText(kAttention, {.engine = Engine::kCompiled, .generic_shapes = true});
  ExpectReferenceAnswers(kAttention, *session, {{1, 5, 4}, {3, 2, 4}, {2, 37, 4}});
  EXPECT_EQ(session->statistics().compilations, 1);
}

TEST(GenericCompilationTest, ComesOnceShapesVaryAndOpensOnlyWhatVaried) {
  const auto session = OpenText(kNegate, {.engine = Engine::kCompiled});
  ExpectReferenceAnswers(kNegate, *session, {{2, 3}, {2, 3}});
  EXPECT_EQ(session->statistics().compilations, 1);
  EXPECT_EQ(session->statistics().generic_compilations, 0);

  ExpectReferenceAnswers(kNegate, *session, {{4, 3}, {5, 3}, {1, 3}});
  EXPECT_EQ(session->statistics().compilations, 2);
  EXPECT_EQ(session->statistics().generic_compilations, 1);

  ExpectReferenceAnswers(kNegate, *session, {{4, 7}, {6, 6}});
  EXPECT_EQ(session->statistics().compilations, 3);
  EXPECT_EQ(session->statistics().interpretations, 0);
}

TEST(GenericCompilationTest, SizesThatComeAsDataAreLeftOpenToo) {
  const std::string path = WriteModel(R"mlir(
    !n = tensor<i32>
    func.func @main(%limit: !n) -> tensor<?xi32> {
      %zero = "tf.Const"() {value = dense<0> : !n} : () -> !n
      %one = "tf.Const"() {value = dense<1> : !n} : () -> !n
      %0 = "tf.Range"(%zero, %limit, %one) : (!n, !n, !n) -> tensor<?xi32>
      %1 = "tf.Mul"(%0, %limit) : (tensor<?xi32>, !n) -> tensor<?xi32>
      return %1 : tensor<?xi32>
    })mlir");
  const SessionOptions options = {.engine = Engine::kCompiled, .cache_dir = FreshPath()};
  const auto run = [](Session& session, int32_t limit) {
    return RunForOne(session, {Tensor::Scalar(limit)}).ToIntegers();
  };
  auto session = Session::Open(path, {}, options).value();
  EXPECT_THAT(run(*session, 2), ::testing::ElementsAre(0, 2));
  EXPECT_THAT(run(*session, 3), ::testing::ElementsAre(0, 3, 6));
  EXPECT_THAT(run(*session, 4), ::testing::ElementsAre(0, 4, 8, 12));
  EXPECT_EQ(session->statistics().compilations, 2);
  EXPECT_THAT(run(*session, 0), ::testing::IsEmpty());
  EXPECT_FALSE(session->Run({{"arg0", Tensor::Scalar(-1)}}).ok());

  session.reset();
  session = Session::Open(path, {}, options).value();
  EXPECT_THAT(run(*session, 5), ::testing::ElementsAre(0, 5, 10, 15, 20));
  EXPECT_EQ(session->statistics().compilations, 0);
}

TEST(GenericCompilationTest, HotShapeIsSpecializedAgain) {
  const auto session = OpenText(kNegate, {.engine = Engine::kCompiled, .generic_shapes = true});
  const Tensor x = Wave({100000});
  while (session->statistics().compilations < 2) RunForOne(*session, {x});
  session->WaitForCompilations();
  ExpectReferenceAnswers(kNegate, *session, {{100000}, {7}});
  EXPECT_EQ(session->statistics().compilations, 2);
  EXPECT_EQ(session->statistics().generic_compilations, 1);
}

TEST(AutoEngineTest, InterpretsASmallClusterUntilItIsHot) {
  const auto session = OpenText(kNegate, {});
  ExpectReferenceAnswers(kNegate, *session, {{3}});
  session->WaitForCompilations();
  EXPECT_EQ(session->statistics().compilations, 0);

  ExpectReferenceAnswers(kNegate, *session, {{3}});
  session->WaitForCompilations();
  const int64_t interpretations = session->statistics().interpretations;
  ExpectReferenceAnswers(kNegate, *session, {{3}});
  EXPECT_EQ(session->statistics().compilations, 1);
  EXPECT_EQ(session->statistics().interpretations, interpretations);
}

class WarmStartTest : public ::testing::Test {
 protected:
  WarmStartTest() { RunForOne(*Open(), {Wave(shape_)}); }

  std::unique_ptr<Session> Open() const { return Session::Open(path_, {}, options_).value(); }

  const Dims shape_ = {1, 4, 4, 1};
  std::string path_ = WriteModel(kConvolutional);
  SessionOptions options_ = {.engine = Engine::kCompiled, .cache_dir = FreshPath()};
};

TEST_F(WarmStartTest, CompilesOnlyNewShapes) {
  path_ = WriteModel(kConvolutional);
  const auto session = Open();
  ExpectReferenceAnswers(kConvolutional, *session, {shape_});
  EXPECT_TRUE(session->statistics().warm_start);
  EXPECT_EQ(session->statistics().compilations, 0);

  ExpectReferenceAnswers(kConvolutional, *session, {{1, 6, 4, 1}});
  EXPECT_EQ(session->statistics().compilations, 1);
}

TEST_F(WarmStartTest, OtherOptionsOrContentsStartCold) {
  options_.fold = false;
  EXPECT_FALSE(Open()->statistics().warm_start);

  options_.fold = true;
  std::ofstream(path_) << kNegate;
  const auto session = Open();
  EXPECT_FALSE(session->statistics().warm_start);
  ExpectReferenceAnswers(kNegate, *session, {shape_});
}

TEST_F(WarmStartTest, ModelThatChangesUnderASessionIsNotMixedWithTheOld) {
  const auto session = Open();
  std::ofstream(path_) << kNegate;
  EXPECT_THAT(session->Run({{"arg0", Wave({1, 2, 2, 1})}}).status().message(),
              ::testing::HasSubstr("has changed since it was opened"));
}

TEST(DiskCacheTest, UnusableFolderIsNoError) {
  const auto session =
      OpenText(kNegate, {.engine = Engine::kCompiled, .cache_dir = WriteModel("") + "/cache"});
  ExpectReferenceAnswers(kNegate, *session, {{2}});
  session->WaitForCompilations();
}

}  // namespace
}  // namespace weir
