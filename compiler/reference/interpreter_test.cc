#include "compiler/reference/interpreter.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <limits>
#include <string>
#include <vector>

#include "compiler/reference/test_program.h"

namespace weir::reference {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Tensors = std::vector<Tensor>;

Result<Tensors> RunMain(const std::string& text, const Tensors& arguments = {},
                        const RunContext& context = {}) {
  return Run(TestProgram(text).function(), arguments, context);
}

// The programs in tests/ hold their own expected values.
class SelfChecking : public testing::TestWithParam<std::string> {};

TEST_P(SelfChecking, EveryFunctionMeetsItsExpectations) {
  const TestProgram program =
      TestProgram::FromFile("compiler/reference/tests/" + GetParam() + ".mlir");
  ASSERT_FALSE(program.PublicFunctions().empty());
  for (const std::string& name : program.PublicFunctions()) {
    EXPECT_EQ(reference::Run(program.function(name), {}).status().message(), "") << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Interpreter, SelfChecking,
                         testing::Values("algorithms", "control", "elementwise", "movement",
                                         "reductions"),
                         [](const auto& info) { return info.param; });

TEST(Interpreter, SaysWhichElementMissesItsExpectation) {
  const auto message = [](const std::string& check) {
    return RunMain(R"(func.func @main() {
        %a = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
        %b = stablehlo.constant dense<[1.0, 2.5]> : tensor<2xf32>
        stablehlo.custom_call @check.)" +
                   check + "(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> () \n return }")
        .status()
        .message();
  };
  EXPECT_EQ(message("expect_eq"), "line 4 (check.expect_eq): element [1] is 2, not 2.5");
  EXPECT_THAT(message("expect_almost_eq"), HasSubstr("is 2, not 2.5"));
  EXPECT_THAT(message("expect_close"), HasSubstr("(2097152 ULPs)"));
}

TEST(Interpreter, FailsWithTheMessageOfACheck) {
  const std::string text = R"(func.func @main(%ok: tensor<2xi1>) {
    stablehlo.custom_call @weir.check(%ok) {weir.message = "too big"} : (tensor<2xi1>) -> ()
    return
  })";
  EXPECT_TRUE(RunMain(text, {Tensor::Vector<bool>({true, true})}).ok());
  EXPECT_EQ(RunMain(text, {Tensor::Vector<bool>({true, false})}).status().message(), "too big");
}

TEST(Interpreter, TakesSymbolsFromTheArguments) {
  const std::string text = R"(
    !vector = tensor<?xf32, affine_map<()[s0] -> (s0)>>
    func.func @main(%a: !vector, %b: !vector) -> tensor<1xi64> {
      %0 = stablehlo.custom_call @weir.dims() {weir.values = affine_map<()[s0] -> (s0 * 2 + 1)>}
          : () -> tensor<1xi64>
      return %0 : tensor<1xi64>
    })";
  const Tensor three(DType::kFloat32, {3});
  EXPECT_THAT(RunMain(text, {three, three})->front().ToIntegers(), ElementsAre(7));
  EXPECT_THAT(RunMain(text, {three, Tensor(DType::kFloat32, {2})}).status().message(),
              HasSubstr("to go with the others"));
}

TEST(Interpreter, ChecksDynamicShapesAndNamesTheNode) {
  const std::string text = R"(func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) {
    %0 = stablehlo.add %a, %b : tensor<?xf32> loc("sum")
    return
  })";
  EXPECT_EQ(RunMain(text, {Tensor(DType::kFloat32, {2}), Tensor(DType::kFloat32, {3})})
                .status()
                .message(),
            "node 'sum' (stablehlo.add): the operands' shapes differ: [2] and [3]");
}

TEST(Interpreter, RefusesSizesThatDoNotFit) {
  const std::string text = R"(func.func @main(%x: tensor<4xf32>, %n: tensor<1xi32>) {
    %0 = stablehlo.real_dynamic_slice %x, %n, %n, %n
        : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
    return
  })";
  const Tensor x(DType::kFloat32, {4});
  EXPECT_THAT(RunMain(text, {x, Tensor::Vector<int32_t>({9})}).status().message(),
              HasSubstr("cannot slice"));
  EXPECT_THAT(RunMain(text, {x, x}).status().message(), HasSubstr("expected int32[1]"));
}

TEST(Interpreter, StopsAnEndlessLoopAtItsDeadline) {
  const std::string text = R"(func.func @main(%yes: tensor<i1>) {
    %0 = stablehlo.while(%more = %yes) : tensor<i1>
    cond { stablehlo.return %more : tensor<i1> } do { stablehlo.return %more : tensor<i1> }
    return
  })";
  const RunContext context = {.deadline = Clock::now() + std::chrono::milliseconds(20)};
  EXPECT_EQ(RunMain(text, {Tensor::Scalar(true)}, context).status().code(),
            StatusCode::kDeadlineExceeded);
}

TEST(Interpreter, RefusesEndlessRecursion) {
  EXPECT_THAT(RunMain("func.func @main() { call @main() : () -> () \n return }").status().message(),
              HasSubstr("nested more than"));
}

TEST(Interpreter, FlushesDenormalsOnlyWhenAsked) {
  const TestProgram program(R"(func.func @main(%x: tensor<f32>) {
    %0 = stablehlo.add %x, %x : tensor<f32>
    return
  })");
  constexpr float kTiny = std::numeric_limits<float>::denorm_min();
  const Tensors operands(2, Tensor::Scalar(kTiny));
  EXPECT_EQ(Evaluate(program.FirstOpOfMain(), operands)->front().scalar<float>(), 2 * kTiny);
  EXPECT_EQ(Evaluate(program.FirstOpOfMain(), operands, {.flush_denormals = true})
                ->front()
                .scalar<float>(),
            0);
}

TEST(Interpreter, LeavesItsArgumentsUnchanged) {
  const Tensors arguments = {Tensor::Vector<int32_t>({1, 2}), Tensor::Vector<int32_t>({9}),
                             Tensor::Scalar<int32_t>(0)};
  const Result<Tensors> results = RunMain(R"(
    func.func @main(%x: tensor<2xi32>, %u: tensor<1xi32>, %i: tensor<i32>) -> tensor<2xi32> {
      %0 = stablehlo.dynamic_update_slice %x, %u, %i
          : (tensor<2xi32>, tensor<1xi32>, tensor<i32>) -> tensor<2xi32>
      return %0 : tensor<2xi32>
    })",
                                          arguments);
  EXPECT_THAT(results->front().ToIntegers(), ElementsAre(9, 2));
  EXPECT_THAT(arguments[0].ToIntegers(), ElementsAre(1, 2));
}

TEST(Interpreter, SelectsWithoutVisitingThePadding) {
  const std::string text = R"(
    func.func @main(%x: tensor<2xi32>, %s: tensor<1xi32>) -> tensor<2xi32> {
    %zero = stablehlo.constant dense<0> : tensor<i32>
    %0 = "stablehlo.select_and_scatter"(%x, %s, %zero)
        <{window_dimensions = array<i64: 2000000000002>,
          padding = dense<1000000000000> : tensor<1x2xi64>}> ({
    ^bb0(%p: tensor<i32>, %q: tensor<i32>):
      %r = stablehlo.compare GE, %p, %q : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %r : tensor<i1>
    }, {
    ^bb0(%p: tensor<i32>, %q: tensor<i32>):
      stablehlo.return %q : tensor<i32>
    }) : (tensor<2xi32>, tensor<1xi32>, tensor<i32>) -> tensor<2xi32>
    return %0 : tensor<2xi32>
  })";
  const Tensors arguments = {Tensor::Vector<int32_t>({1, 2}), Tensor::Vector<int32_t>({7})};
  EXPECT_THAT(RunMain(text, arguments)->front().ToIntegers(), ElementsAre(0, 7));
}

}  // namespace
}  // namespace weir::reference
