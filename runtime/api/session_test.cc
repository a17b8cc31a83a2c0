// What a session does in every engine.

#include "runtime/api/session.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "runtime/api/session_testing.h"

namespace weir {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kScale[] = R"graph(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: -1 } } } } }
node { name: "k" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape {} } } }
node { name: "y" op: "Mul" input: "x" input: "k" attr { key: "T" value { type: DT_FLOAT } } }
versions { producer: 1000 })graph";

// Counts up from 1 until it meets %end, which for 0 takes for ever.
constexpr char kCount[] = R"mlir(
!n = tensor<i64>
func.func @main(%end: !n) -> !n {
  %one = "tf.Const"() {value = dense<1> : !n} : () -> !n
  %0:2 = "tf.While"(%one, %end) {cond = @differ, body = @step, is_stateless = true}
      : (!n, !n) -> (!n, !n)
  return %0#0 : !n
}
func.func private @differ(%i: !n, %end: !n) -> tensor<i1> {
  %0 = "tf.NotEqual"(%i, %end) : (!n, !n) -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @step(%i: !n, %end: !n) -> (!n, !n) {
  %one = "tf.Const"() {value = dense<1> : !n} : () -> !n
  %0 = "tf.AddV2"(%i, %one) : (!n, !n) -> !n
  return %0, %end : !n, !n
})mlir";

class SessionTest : public ::testing::TestWithParam<Engine> {
 protected:
  static std::unique_ptr<Session> Open(std::string_view text) {
    return OpenText(text, {.threads = 2, .engine = GetParam()});
  }
};

INSTANTIATE_TEST_SUITE_P(Engines, SessionTest,
                         ::testing::Values(Engine::kAuto, Engine::kCompiled, Engine::kReference));

TEST_P(SessionTest, TakesInputsByNameInAnyOrder) {
  const NamedTensors outputs =
      Open(kScale)
          ->Run({{"k", Tensor::Scalar(3.F)}, {"x:0", Tensor::Vector<float>({1, 2})}})
          .value();
  ASSERT_EQ(outputs.size(), 1);
  EXPECT_EQ(outputs[0].first, "y");
  EXPECT_THAT(outputs[0].second.ToDoubles(), ElementsAre(3, 6));
}

TEST(SessionInputTest, ErrorsSayWhatWasExpected) {
  const auto session = OpenText(kScale, {});
  const auto error = [&](const NamedTensors& inputs) {
    return session->Run(inputs).status().message();
  };
  const Tensor x = Wave({2});
  const Tensor k = Wave({});
  EXPECT_EQ(error({{"x", x}, {"q", k}}),
            "there is no input 'q'; the model takes 'x' (float32[?]), 'k' (float32[])");
  EXPECT_THAT(error({{"x", x}}), HasSubstr("input 'k' is missing"));
  EXPECT_EQ(error({{"x", x}, {"x:0", x}}), "input 'x:0' is given twice");
  EXPECT_EQ(error({{"x", x}, {"k", x}}), "input 'k' should be float32[], not float32[2]");
  EXPECT_EQ(error({{"x", x}, {"k", Tensor::Scalar(1)}}),
            "input 'k' should be float32[], not int32[]");
}

TEST(SessionDescriptionTest, ListsEveryUnsupportedOpAtOnce) {
  const std::string path = WriteModel(R"mlir(
    func.func @main(%x: tensor<2xi32>) -> tensor<?xi32> {
      %0 = "tf.Foo"(%x) : (tensor<2xi32>) -> tensor<2xi32> loc("a")
      %1 = "tf.Foo"(%0) : (tensor<2xi32>) -> tensor<2xi32> loc("b")
      %2 = "tf.Bar"(%1) : (tensor<2xi32>) -> tensor<2xi32> loc("c")
      %3 = "tf.Neg"(%2) : (tensor<2xi32>) -> tensor<2xi32> loc("d")
      %4:2 = "tf.Unique"(%3) : (tensor<2xi32>) -> (tensor<?xi32>, tensor<2xi32>) loc("e")
      return %4#0 : tensor<?xi32>
    })mlir");
  EXPECT_THAT(Session::Open(path, {}).status().message(),
              AllOf(HasSubstr("node 'a' (Foo) and 1 more"), HasSubstr("node 'c' (Bar)")));

  const ModelDescription description = Session::Describe(path, {}).value();
  EXPECT_EQ(description.unsupported_nodes.size(), 3);
  ASSERT_EQ(description.clusters.size(), 1);
  EXPECT_THAT(description.clusters[0].nodes, ElementsAre("d"));
  ASSERT_EQ(description.host_nodes.size(), 1);
  EXPECT_EQ(description.host_nodes[0].node, "e");
}

TEST_P(SessionTest, RunsStablehloAsOneCluster) {
  const auto session = Open(R"mlir(
    func.func @main(%x: tensor<2xi32>) -> tensor<2xi32> {
      %0 = stablehlo.multiply %x, %x : tensor<2xi32>
      return %0 : tensor<2xi32>
    })mlir");
  EXPECT_THAT(RunForOne(*session, {Tensor::Vector<int32_t>({3, -4})}).ToIntegers(),
              ElementsAre(9, 16));
}

TEST_P(SessionTest, InitRunsOnceAndVariablesKeepTheirState) {
  const auto session = Open(R"mlir(
    !handle = tensor<!tf_type.resource<tensor<i32>>>
    func.func @init() {
      %v = "tf.VarHandleOp"() {container = "", shared_name = "total"} : () -> !handle
      %start = "tf.Const"() {value = dense<100> : tensor<i32>} : () -> tensor<i32>
      "tf.AssignVariableOp"(%v, %start) : (!handle, tensor<i32>) -> ()
      return
    }
    func.func @main(%x: tensor<i32>) -> tensor<i32> {
      %v = "tf.VarHandleOp"() {container = "", shared_name = "total"} : () -> !handle
      "tf.AssignAddVariableOp"(%v, %x) : (!handle, tensor<i32>) -> ()
      %0 = "tf.ReadVariableOp"(%v) : (!handle) -> tensor<i32>
      return %0 : tensor<i32>
    })mlir");
  EXPECT_EQ(RunForOne(*session, {Tensor::Scalar(1)}).scalar<int32_t>(), 101);
  EXPECT_EQ(RunForOne(*session, {Tensor::Scalar(5)}).scalar<int32_t>(), 106);
}

TEST_P(SessionTest, LoopWhoseShapeGrowsFallsBackToTheHost) {
  const auto session = Open(R"mlir(
    !v = tensor<?xi32>
    !n = tensor<i32>
    func.func @main(%x: !v) -> !v {
      %0 = "tf.While"(%x) {cond = @is_small, body = @grow, is_stateless = true, shape_invariant}
          : (!v) -> !v
      return %0 : !v
    }
    func.func private @is_small(%x: !v) -> tensor<i1> {
      %axis = "tf.Const"() {value = dense<0> : !n} : () -> !n
      %limit = "tf.Const"() {value = dense<9> : !n} : () -> !n
      %0 = "tf.Max"(%x, %axis) : (!v, !n) -> !n
      %1 = "tf.Less"(%0, %limit) : (!n, !n) -> tensor<i1>
      return %1 : tensor<i1>
    }
    func.func private @grow(%x: !v) -> !v {
      %axis = "tf.Const"() {value = dense<0> : !n} : () -> !n
      %0 = "tf.Square"(%x) : (!v) -> !v
      %1 = "tf.ConcatV2"(%x, %0, %axis) : (!v, !v, !n) -> !v
      return %1 : !v
    })mlir");
  EXPECT_THAT(RunForOne(*session, {Tensor::Vector<int32_t>({2})}).ToIntegers(),
              ElementsAre(2, 4, 4, 16));
}

TEST_P(SessionTest, NewContentsOfAShapeLikeInputGiveNewAnswers) {
  const auto session = Open(R"mlir(
    func.func @main(%x: tensor<2x2xi32>, %axis: tensor<i32>) -> tensor<2xi32> {
      %0 = "tf.Sum"(%x, %axis) : (tensor<2x2xi32>, tensor<i32>) -> tensor<2xi32> loc("total")
      return %0 : tensor<2xi32>
    })mlir");
  std::vector<Tensor> inputs = {Tensor::Of<int32_t>({2, 2}, {1, 2, 3, 4}), Tensor::Scalar(0)};
  EXPECT_THAT(RunForOne(*session, inputs).ToIntegers(), ElementsAre(4, 6));
  inputs[1].mutable_values<int32_t>()[0] = 1;
  EXPECT_THAT(RunForOne(*session, inputs).ToIntegers(), ElementsAre(3, 7));

  inputs[1] = Tensor::Scalar(2);
  Tensor output;
  EXPECT_THAT(session->Run(inputs, {&output, 1}).message(), HasSubstr("node 'total' (Sum)"));
}

TEST_P(SessionTest, DeadlineAndCancellationStopAnEndlessLoop) {
  const auto session = Open(kCount);
  EXPECT_EQ(RunForOne(*session, {Tensor::Scalar<int64_t>(5)}).scalar<int64_t>(), 5);

  const NamedTensors endless = {{"arg0", Tensor::Scalar<int64_t>(0)}};
  const RunOptions hurried = {.deadline = Clock::now() + std::chrono::milliseconds(10)};
  EXPECT_EQ(session->Run(endless, hurried).status().code(), StatusCode::kDeadlineExceeded);

  std::atomic<bool> cancelled = false;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    cancelled = true;
  });
  EXPECT_EQ(session->Run(endless, {.cancelled = &cancelled}).status().code(),
            StatusCode::kCancelled);
}

TEST(AutoEngineTest, GivesUpInterpretingALongLoop) {
  constexpr int64_t kSteps = 2'000'000;
  const auto session = OpenText(kCount, {});
  EXPECT_EQ(RunForOne(*session, {Tensor::Scalar(kSteps)}).scalar<int64_t>(), kSteps);
  EXPECT_EQ(session->statistics().compilations, 1);
  EXPECT_EQ(session->statistics().interpretations, 0);
}

TEST_P(SessionTest, ManyThreadsRunManyShapesAtOnce) {
  const auto session = Open(kScale);
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> threads;
  for (int thread = 1; thread <= 4; ++thread) {
    threads.emplace_back([&, thread] {
      for (int run = 0; run < 200; ++run) {
        const std::vector<float> ones(1 + run * thread % 90, 1);
        const auto factor = static_cast<float>(run);
        const Tensor y = RunForOne(*session, {Tensor::Vector(ones), Tensor::Scalar(factor)});
        if (y.ToDoubles() != std::vector<double>(ones.size(), factor)) ++wrong;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(wrong, 0);
}

TEST(LargeGraphTest, LongChainAndWideFanRunInSeveralClusters) {
  constexpr int kNodes = 5000;
  std::string text = "!t = tensor<i32>\nfunc.func @main(%c0: !t) -> !t {\n";
  std::vector<std::string> leaves;
  for (int node = 1; node <= kNodes; ++node) {
    text += StrCat("%c", node, " = \"tf.AddV2\"(%c", node - 1, ", %c0) : (!t, !t) -> !t\n");
    leaves.push_back(StrCat("%c", node));
  }
  text +=
      StrCat("%sum = \"tf.AddN\"(", StrJoin(leaves, ","), ") : (",
             StrJoin(std::vector<std::string>(kNodes, "!t"), ","), ") -> !t\nreturn %sum : !t }");

  const auto session = OpenText(text, {.engine = Engine::kReference});
  EXPECT_EQ(RunForOne(*session, {Tensor::Scalar(1)}).scalar<int32_t>(), kNodes * (kNodes + 3) / 2);
  EXPECT_EQ(session->statistics().interpretations, 2);
}

}  // namespace
}  // namespace weir
