#include "runtime/api/custom_ops.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/api/session_testing.h"

namespace weir {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kModel[] = R"graph(
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
       attr { key: "shape" value { shape { dim { size: 3 } } } } }
node { name: "scaled" op: "Scale" input: "x" }
node { name: "y" op: "KeepPositive" input: "scaled" }
versions { producer: 1000 })graph";

Kernel MakeKeepPositive(const KernelNode& /*node*/) {
  return [](KernelContext& context) {
    std::vector<float> kept;
    for (const float value : context.input(0).values<float>()) {
      if (value > 0) kept.push_back(value);
    }
    Require(!kept.empty(), "nothing is positive");
    context.SetOutput(0, Tensor::Vector(kept));
  };
}

std::shared_ptr<const ops::OpTable> OpsThatScaleBy(float factor) {
  const auto define = [&](ops::OpTable& table) {
    table.Add("Scale").In("x: float").Out("y: float").Lower([factor](ops::Lowering& op) {
      return op.Input(0) * factor;
    });
    table.Add("KeepPositive")
        .In("x: float")
        .Out("y: float")
        .Shape(ops::OutputsOfRank(1))
        .Kernel({MakeKeepPositive});
  };
  return BuiltinOpsWith(define).value();
}

TEST(CustomOps, RunInEveryEngineAndEachSessionHasItsOwn) {
  const std::string cache = FreshPath();
  for (const Engine engine : {Engine::kCompiled, Engine::kReference}) {
    for (const float factor : {2.0F, 5.0F}) {
      const auto session =
          OpenText(kModel, {.engine = engine, .cache_dir = cache, .ops = OpsThatScaleBy(factor)});
      EXPECT_THAT(RunForOne(*session, {Tensor::Vector<float>({1, -2, 3})}).values<float>(),
                  ElementsAre(factor, 3 * factor));
    }
  }
  EXPECT_THAT(Session::Open(WriteModel(kModel), {}).status().message(), HasSubstr("Scale"));
}

TEST(CustomOps, AreDescribedWithTheirShapes) {
  const ModelDescription description =
      Session::Describe(WriteModel(kModel), {}, {.ops = OpsThatScaleBy(2)}).value();
  EXPECT_EQ(description.outputs[0].shape, Dims{-1});
  EXPECT_THAT(description.clusters.at(0).nodes, ElementsAre("scaled"));
  EXPECT_EQ(description.host_nodes.at(0).node, "y");
}

TEST(CustomOps, FailWithTheirNodesName) {
  const auto session = OpenText(kModel, {.ops = OpsThatScaleBy(2)});
  EXPECT_THAT(session->Run({{"x", Tensor::Vector<float>({0, 0, 0})}}).status().message(),
              HasSubstr("'y' (KeepPositive): nothing is positive"));
}

TEST(CustomOps, AreCheckedWhenTheyAreDefined) {
  const auto fault = [](void (*define)(ops::OpTable&)) {
    return BuiltinOpsWith(define).status().message();
  };
  EXPECT_THAT(fault([](ops::OpTable& table) { table.Add("Relu"); }), HasSubstr("defined twice"));
  EXPECT_THAT(fault([](ops::OpTable& table) { table.Add("Idle"); }), HasSubstr("or a kernel"));
  EXPECT_THAT(fault([](ops::OpTable& table) { table.Add("Odd").In("x float"); }),
              HasSubstr("op Odd: "));
}

}  // namespace
}  // namespace weir
