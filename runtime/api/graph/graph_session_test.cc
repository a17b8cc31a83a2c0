#include "runtime/api/graph/graph_session.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

#include "compiler/gradients/value.h"
#include "compiler/graph/import.h"
#include "runtime/api/graph/op_runner.h"
#include "runtime/api/graph/partial_run.h"

namespace weir::graph {
namespace {

using gradients::Op;
using gradients::Value;
using testing::ElementsAre;
using testing::HasSubstr;

class GraphSessionTest : public testing::Test {
 protected:
  Value Add(const char* op) {
    const Attributes type = {{"dtype", DType::kFloat32}, {"shape", PartialShape{Dims()}}};
    return {scope_, {&graph_->Add({op, scope_.NewName(op), type}, {})}};
  }

  float Run(const Value& fetch, const std::vector<std::pair<Output, Tensor>>& feeds = {}) {
    return session_.Run({feeds, {fetch.output()}}).value().front().scalar<float>();
  }

  std::shared_ptr<Graph> graph_ = std::make_shared<Graph>();
  gradients::Scope scope_{*graph_, "test"};
  GraphSession session_{graph_, {.threads = 1}};
  const Value variable_ = Add("VariableV2");
  const Value input_ = Add("Placeholder");
  const Value assigned_ = Op("Assign", {variable_, input_});
};

TEST_F(GraphSessionTest, ImportsAgainOnlyOnceWhenAFrozenVariableChanges) {
  const Value doubled = variable_ * 2;
  for (const float value : {1, 2, 3, 4}) {
    Run(assigned_, {{input_.output(), Tensor::Scalar(value)}});
    EXPECT_EQ(Run(doubled), 2 * value);
    EXPECT_EQ(Run(doubled), 2 * value);
  }
  EXPECT_EQ(session_.plans().imports(), 3);
}

TEST_F(GraphSessionTest, AVariableDoesNotShareTheCallersMemory) {
  Tensor value = Tensor::Scalar(1.0F);
  Run(assigned_, {{input_.output(), value}});
  value.mutable_values<float>()[0] = 2;
  EXPECT_EQ(Run(variable_), 1);
}

TEST_F(GraphSessionTest, SeesAnEdgeThatChanges) {
  const Value negated = -input_;
  const std::vector<std::pair<Output, Tensor>> three = {{input_.output(), Tensor::Scalar(3.0F)}};
  EXPECT_EQ(Run(negated, three), -3);
  graph_->SetInput(negated.output(), Square(input_).output());
  EXPECT_EQ(Run(negated, three), -9);
}

TEST_F(GraphSessionTest, LosesNoUpdateOfManyThreads) {
  Run(assigned_, {{input_.output(), Tensor::Scalar(0.0F)}});
  const Value counted = Op("AssignAdd", {variable_, Tensor::Scalar(1.0F)});
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&] {
      for (int step = 0; step < 25; ++step) Run(counted);
    });
  }
  threads.clear();
  EXPECT_EQ(Run(variable_), 100);
}

TEST_F(GraphSessionTest, APartialRunChangesStateOnce) {
  Run(assigned_, {{input_.output(), Tensor::Scalar(0.0F)}});
  const Value counted = Op("AssignAdd", {variable_, Tensor::Scalar(1.0F)});
  const Output first = (-counted).output();
  const Output second = (counted + input_).output();
  PartialRun run(session_, {input_.output()}, {first, second});
  EXPECT_EQ(run.Run({.fetches = {first}})->front().scalar<float>(), -1);
  EXPECT_EQ(
      run.Run({{{input_.output(), Tensor::Scalar(10.0F)}}, {second}})->front().scalar<float>(), 11);
  EXPECT_EQ(Run(variable_), 1);
}

TEST_F(GraphSessionTest, AnOpThatOnlyTensorFlowHasFailsOnlyTheRunsThatNeedIt) {
  Graph source;
  Node& reader = source.AddUnknown({"TFRecordReaderV2", "reader"}, {}, 1);
  source.Add({"NoOp", "idle"}, {});
  ImportCopy(source, {}, *graph_);
  EXPECT_TRUE(session_.Run({.targets = {graph_->Find("idle")}}).ok());
  const Status status = session_.Run({.targets = {graph_->Find(reader.name())}}).status();
  EXPECT_EQ(status.code(), StatusCode::kUnimplemented);
  EXPECT_THAT(status.message(), HasSubstr("node 'reader' (TFRecordReaderV2)"));

  source.AddUnknown({"Levitate", "bogus"}, {}, 0);
  const size_t size = graph_->size();
  EXPECT_EQ(Capture([&] { ImportCopy(source, {.prefix = "again"}, *graph_); }).code(),
            StatusCode::kNotFound);
  EXPECT_EQ(graph_->size(), size);
}

TEST(OpRunner, ImportsNothingForASmallOpAndOnceForALargeOne) {
  Workspace workspace({.threads = 1});
  OpRunner runner(workspace);
  const Tensor pair = Tensor::Vector<float>({1, 2});
  EXPECT_THAT(runner.Run({"AddV2", "add"}, {}, {pair, pair})->front().ToDoubles(),
              ElementsAre(2, 4));
  EXPECT_EQ(runner.plans().imports(), 0);

  for (const int64_t size : {192, 200, 192}) {
    const Tensor ones = Tensor::Of({size, size}, std::vector<float>(size * size, 1));
    EXPECT_EQ(runner.Run({"MatMul", "product"}, {}, {ones, ones})->front().values<float>().back(),
              size);
  }
  EXPECT_EQ(runner.plans().imports(), 1);
}

}  // namespace
}  // namespace weir::graph
