// Saving and restoring a session's variables.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "compiler/formats/checkpoint/checkpoint.h"
#include "compiler/formats/checkpoint/checkpoint_writer.h"
#include "runtime/api/session.h"
#include "runtime/api/session_testing.h"

namespace weir {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kCounter[] = "testdata/counter/model";
constexpr char kTotal[] = "total/.ATTRIBUTES/VARIABLE_VALUE";
constexpr char kStep[] = "step/.ATTRIBUTES/VARIABLE_VALUE";

float Add(Session& counter, float times) {
  return RunForOne(counter, {Tensor::Scalar(times)}).scalar<float>();
}

TEST(SavedVariablesTest, CheckpointHasTheModelsKeysAndTheSessionsValues) {
  const auto counter = Session::Open(kCounter, {.signature = "add"}).value();
  EXPECT_EQ(Add(*counter, 3), 16);
  const std::string prefix = FreshPath();
  ThrowIfError(counter->SaveVariables(prefix));

  formats::Checkpoint saved(prefix);
  EXPECT_THAT(saved.Keys(), ElementsAre("_CHECKPOINTABLE_OBJECT_GRAPH", kStep, kTotal));
  EXPECT_EQ(saved.Read(kTotal).scalar<float>(), 16);
  EXPECT_EQ(saved.Read(kStep).scalar<float>(), 2);
}

TEST(SavedVariablesTest, RestoringReachesVariablesThatBecameConstants) {
  const auto counter = Session::Open(kCounter, {.signature = "add"}).value();
  const std::string prefix = FreshPath();
  formats::WriteCheckpoint(prefix, {{kTotal, Tensor::Scalar(100.F)}, {kStep, Tensor::Scalar(7.F)}});
  ThrowIfError(counter->RestoreVariables(prefix));
  EXPECT_EQ(Add(*counter, 2), 114);
}

TEST(SavedVariablesTest, FailedRestoreChangesNothing) {
  const auto counter = Session::Open(kCounter, {.signature = "add"}).value();
  const std::string prefix = FreshPath();
  formats::WriteCheckpoint(prefix, {{kTotal, Tensor::Scalar(1.F)}, {kStep, Wave({2})}});
  EXPECT_THAT(counter->RestoreVariables(prefix).message(),
              HasSubstr("the checkpoint has float32[2] where the graph expects float32[]"));
  EXPECT_EQ(Add(*counter, 1), 12);
}

TEST(SavedVariablesTest, PartOfAPartitionedVariableIsSavedIntoTheWhole) {
  const Selection selection = {.feeds = {"embedding/part_1/Initializer/random_normal"},
                               .target_nodes = {"embedding/part_1/Assign"}};
  const auto session = Session::Open("testdata/checkpoint/model", selection).value();
  const Tensor part = Wave({67, 3});
  ThrowIfError(session->Run({&part, 1}, {}));
  const std::string prefix = FreshPath();
  ThrowIfError(session->SaveVariables(prefix));

  const Tensor before = formats::Checkpoint("testdata/checkpoint/model").Read("embedding");
  const Tensor after = formats::Checkpoint(prefix).Read("embedding");
  EXPECT_TRUE(after.Rows(0, 67).IdenticalTo(before.Rows(0, 67)));
  EXPECT_TRUE(after.Rows(67, 134).IdenticalTo(part));
  EXPECT_TRUE(after.Rows(134, 200).IdenticalTo(before.Rows(134, 200)));
}

TEST(SavedVariablesTest, TableIsSavedWithWhatWasInserted) {
  const Selection selection = {.feeds = {"Const_1"},
                               .target_nodes = {"table_lookup_table_insert/LookupTableInsertV2"}};
  const auto session = Session::Open("testdata/checkpoint/model", selection).value();
  const Tensor keys = Tensor::Vector<int64_t>({5, 6});
  ThrowIfError(session->Run({&keys, 1}, {}));
  const std::string prefix = FreshPath();
  ThrowIfError(session->SaveVariables(prefix));

  const auto lookup =
      Session::Open("testdata/checkpoint/model", {.fetches = {"found"}, .checkpoint = prefix})
          .value();
  EXPECT_THAT(RunForOne(*lookup, {Tensor::Vector<int64_t>({1, 2, 6})}).ToIntegers(),
              ElementsAre(7, -1, 8));
}

TEST(SavedVariablesTest, VariablesWithoutASaverGoByTheirNames) {
  const std::string prefix = FreshPath();
  formats::WriteCheckpoint(prefix, {{"turns", Tensor::Scalar(1)}});
  const std::string graph = WriteModel(R"graph(
    node { name: "turns" op: "VariableV2" attr { key: "dtype" value { type: DT_INT32 } }
           attr { key: "shape" value { shape {} } } }
    node { name: "y" op: "Neg" input: "turns" attr { key: "T" value { type: DT_INT32 } } })graph");
  EXPECT_EQ(RunForOne(*Session::Open(graph, {.checkpoint = prefix}).value(), {}).scalar<int32_t>(),
            -1);

  const auto loop = Session::Open("testdata/mlir/loop.mlir", {.checkpoint = prefix}).value();
  EXPECT_EQ(RunForOne(*loop, {Tensor::Vector<float>({2, 3})}).scalar<float>(), 13);
  formats::WriteCheckpoint(prefix, {{"tuns", Tensor::Scalar(1)}});
  EXPECT_THAT(loop->RestoreVariables(prefix).message(), HasSubstr("'tuns', which is no variable"));
}

}  // namespace
}  // namespace weir
