#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "compiler/formats/proto/graph.pb.h"
#include "compiler/gradients/backpropagation.h"
#include "compiler/gradients/rules.h"
#include "compiler/graph/function.h"
#include "compiler/graph/import.h"
#include "runtime/api/graph/gradient_cases.h"
#include "runtime/api/graph/graph_session.h"

namespace weir::graph {
namespace {

using gradients::Ints;
using gradients::Op;
using gradients::Outputs;
using gradients::Value;
using gradients::Values;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr double kDoubleTolerance = 1e-6;
constexpr double kFloatTolerance = 2e-3;

void ExpectAgreement(Example& example, const Values& ys) {
  const Result<GradientError> worst = example.Check(ys);
  ASSERT_TRUE(worst.ok()) << worst.status().message();
  EXPECT_LT(worst->error, example.has_floats() ? kFloatTolerance : kDoubleTolerance)
      << worst->entry << " is " << worst->symbolic << ", but moves by " << worst->numeric;
}

class EachGradient : public testing::TestWithParam<GradientCase> {};

TEST_P(EachGradient, AgreesWithFiniteDifferences) {
  Example example;
  ExpectAgreement(example, GetParam().build(example));
}

INSTANTIATE_TEST_SUITE_P(Ops, EachGradient, testing::ValuesIn(GradientCases()),
                         [](const auto& info) { return info.param.name; });

TEST(Gradients, EveryRuleHasACase) {
  // Differences cannot judge these. The next two tests do.
  std::set<std::string> checked = {"FakeQuantWithMinMaxArgs",
                                   "FakeQuantWithMinMaxVars",
                                   "FakeQuantWithMinMaxVarsPerChannel",
                                   "QuantizeAndDequantizeV2",
                                   "QuantizeAndDequantizeV3",
                                   "ReadVariableOp",
                                   "RefIdentity",
                                   "ResourceGather",
                                   "ResourceGatherNd",
                                   "StopGradient"};
  for (const GradientCase& gradient_case : GradientCases()) {
    Example example;
    for (const Value& y : gradient_case.build(example)) checked.insert(y.output().node->op());
  }
  for (const auto& [op, rule] : gradients::Rules()) EXPECT_TRUE(checked.contains(op)) << op;
}

class ExactGradient : public testing::Test {
 protected:
  Value Add(const char* op, const Attributes& attributes) {
    return {scope_, {&graph_->Add({op, scope_.NewName(op), attributes}, {})}};
  }
  Value Constant(const std::vector<float>& values) {
    return {scope_, Value(Tensor::Vector(values)).AddTo(scope_)};
  }

  Output GradientOf(const Value& y, const Value& x) {
    return gradients::AddGradients(*graph_, graph_->UnusedName("gradients"), {{y.output()}},
                                   {{x.output()}})
        .front();
  }
  std::vector<double> ValueOf(Output output) {
    return session_.Run({.fetches = {output}}).value().front().ToDoubles();
  }

  std::shared_ptr<Graph> graph_ = std::make_shared<Graph>();
  gradients::Scope scope_{*graph_, "forward"};
  GraphSession session_{graph_, {.threads = 1}};
};

TEST_F(ExactGradient, PassesThroughRoundingButNotThroughAStop) {
  const Value x = Constant({-7, 0.3, 7});
  const Value low = Tensor::Scalar(-1.0F);
  const Value high = Tensor::Scalar(1.0F);
  EXPECT_THAT(ValueOf(GradientOf(Op("FakeQuantWithMinMaxArgs", {x}), x)), ElementsAre(0, 1, 0));
  EXPECT_THAT(ValueOf(GradientOf(Op("FakeQuantWithMinMaxVars", {x, low, high}), x)),
              ElementsAre(0, 1, 0));
  const Value per_channel =
      Op("FakeQuantWithMinMaxVarsPerChannel", {x, Constant({-9, -1, -1}), Constant({1, 1, 1})});
  EXPECT_THAT(ValueOf(GradientOf(per_channel, x)), ElementsAre(1, 1, 0));
  EXPECT_THAT(ValueOf(GradientOf(Op("QuantizeAndDequantizeV2", {x, low, high}), x)),
              ElementsAre(1, 1, 1));
  EXPECT_THAT(ValueOf(GradientOf(Op("QuantizeAndDequantizeV3", {x, low, high, 8}), x)),
              ElementsAre(1, 1, 1));
  EXPECT_EQ(GradientOf(Op("StopGradient", {x}), x).node, nullptr);
}

TEST_F(ExactGradient, OfAVariableIsThatOfItsValue) {
  const Attributes type = {{"dtype", DType::kFloat32}, {"shape", PartialShape{Dims{3}}}};
  const Value handle = Add("VarHandleOp", type);
  const Value reference = Add("VariableV2", type);
  const Value first_value = Constant({1, 2, 3});
  Node& assignment =
      graph_->Add({"AssignVariableOp", "assign"}, {{handle.output(), first_value.output()}});
  ASSERT_TRUE(session_
                  .Run({.fetches = {Op("Assign", {reference, first_value}).output()},
                        .targets = {&assignment}})
                  .ok());

  const Attributes dtype = {{"dtype", DType::kFloat32}};
  EXPECT_THAT(ValueOf(GradientOf(Square(Op("ReadVariableOp", {handle}, dtype)), handle)),
              ElementsAre(2, 4, 6));
  EXPECT_THAT(ValueOf(GradientOf(Square(Op("RefIdentity", {reference})), reference)),
              ElementsAre(2, 4, 6));
  EXPECT_THAT(ValueOf(GradientOf(Op("ResourceGather", {handle, Ints{2, 0, 2}}, dtype), handle)),
              ElementsAre(1, 0, 2));
  EXPECT_THAT(ValueOf(GradientOf(Op("ResourceGatherNd", {handle, Ints{1}}, dtype), handle)),
              ElementsAre(0, 1, 0));
}

TEST_F(ExactGradient, AnOpWithoutOneLeavesTheGraphAsItWas) {
  const Value x = Constant({1});
  const Value y = Exp(Op("NextAfter", {x, x}));
  const size_t size = graph_->size();
  const Status status = Capture([&] { GradientOf(y, x); });
  EXPECT_EQ(status.code(), StatusCode::kNotFound);
  EXPECT_THAT(status.message(), HasSubstr("NextAfter"));
  EXPECT_EQ(graph_->size(), size);
  EXPECT_EQ(y.output().node->consumers().size(), 0);
}

// Defines a function of `arity` doubles.
void Define(Example& user, const std::string& name, int arity,
            const std::function<Value(const Values&)>& body) {
  Example inner;
  FunctionParts parts = {.name = name};
  Values arguments;
  while (std::ssize(arguments) < arity)
    parts.inputs.push_back(arguments.emplace_back(inner.X({1})).output());
  parts.outputs = {body(arguments).output()};
  user.graph().AddFunction(MakeFunction(inner.graph(), parts));
}

TEST(Gradients, FlowThroughCalls) {
  Example example;
  Define(example, "Wave", 2, [](const Values& x) { return Op("Sin", {x[0]}) * x[1]; });
  const Value x = example.X({3});
  NodeDraft call("PartitionedCall", "call", {{"Tout", std::vector{DType::kFloat64}}});
  call.SetFunction("f", {"Wave", ""});
  Node& node = example.graph().Add(std::move(call),
                                   {{Op("Wave", {x, x}).output(), example.X(Dims()).output()}});
  ExpectAgreement(example, {Value(example.scope(), {&node})});
}

TEST(Gradients, RefuseAFunctionThatReturnsNoTensor) {
  Example inner;
  const Value x = inner.X({1});
  const auto function = MakeFunction(
      inner.graph(), {.name = "Damaged", .inputs = {x.output()}, .outputs = {Square(x).output()}});

  for (const std::string& returned : {"^" + function->signature().input_arg(0).name(),
                                      function->node_def(0).name() + ":none:2147483647"}) {
    function->mutable_ret(0)->set_value(returned);
    Example user;
    user.graph().AddFunction(function);
    const Value argument = user.X({1});
    const Value y = Op("Damaged", {argument});
    const Status status = Capture([&] {
      gradients::AddGradients(user.graph(), "gradients", {{y.output()}}, {{argument.output()}});
    });
    EXPECT_THAT(status.message(), testing::ContainsRegex("is no tensor|has no output"));
  }
}

TEST(Gradients, OfFunctionsSurviveAnImport) {
  Example source;
  Define(source, "Squared", 1, [](const Values& x) { return Square(x[0]); });
  Define(source, "SquaredGradient", 2, [](const Values& x) { return x[0] * x[1]; });
  source.graph().SetGradient("Squared", "SquaredGradient");

  Graph copy;
  ImportCopy(source.graph(), {}, copy);
  EXPECT_EQ(copy.library().FindGradient("Squared"), "SquaredGradient");
}

TEST(Gradients, CanBeDifferentiatedAgain) {
  Example example;
  const Value x = example.X({2, 2});
  const Value y = Op("Mean", {Op("Tanh", {Op("MatMul", {Op("Relu", {x}), x})}), 0});
  const Output first =
      gradients::AddGradients(example.graph(), "first", {{y.output()}}, {{x.output()}}).front();
  ExpectAgreement(example, {Value(example.scope(), first)});
}

// Checks a function that squares, and whose own gradient is the one given.
Result<GradientError> CheckOwnGradient(const std::function<Value(const Values&)>& gradient) {
  Example example;
  Define(example, "Squared", 1, [](const Values& x) { return Square(x[0]); });
  Define(example, "SquaredGradient", 2, gradient);
  example.graph().SetGradient("Squared", "SquaredGradient");
  return example.Check(Outputs("Squared", {example.X(Tensor::Vector<double>({0.25, 3}))}));
}

TEST(GradientChecker, NamesTheEntryThatIsMostWrong) {
  const GradientError worst = CheckOwnGradient([](const Values& x) { return x[1] * 0.5; }).value();
  EXPECT_EQ(worst.entry, "d forward/Squared:0[1] / d forward/x:0[1]");
  EXPECT_EQ(worst.symbolic, 0.5);
  EXPECT_NEAR(worst.numeric, 6, kDoubleTolerance);
}

TEST(GradientChecker, DoesNotOverlookANaN) {
  EXPECT_EQ(CheckOwnGradient([](const Values& x) { return Log(-x[0]); })->error,
            std::numeric_limits<double>::infinity());
}

TEST(GradientChecker, ReportsBothShapesOfAMismatch) {
  const auto summed = [](const Values& x) { return Sum(x[0] * x[1], 0, /*keep_dims=*/true); };
  EXPECT_EQ(CheckOwnGradient(summed).status().message(),
            "the gradient for 'forward/x:0' is float64[1], but 'forward/x:0' is float64[2]");
}

}  // namespace
}  // namespace weir::graph
