#include "compiler/expand/expand.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "compiler/reference/interpreter.h"
#include "compiler/reference/test_program.h"

namespace weir::expand {
namespace {

using reference::TestProgram;
using testing::HasSubstr;
using testing::Not;
using Tensors = std::vector<Tensor>;

// A complex tensor as an expanded function has it.
Tensor AsPairs(const Tensor& tensor) {
  if (!IsComplex(tensor.dtype())) {
    return tensor;
  }
  Dims shape = tensor.shape();
  shape.push_back(2);
  return tensor.Reinterpreted(ComponentType(tensor.dtype()), shape);
}

void ExpectClose(const Tensor& actual, const Tensor& expected) {
  ASSERT_EQ(ToString(actual), ToString(expected));
  if (!IsFloat(actual.dtype())) {
    EXPECT_EQ(actual.ToIntegers(), expected.ToIntegers());
    return;
  }
  const std::vector<double> values = expected.ToDoubles();
  double largest = 0;
  for (const double value : values) {
    largest = std::max(largest, std::abs(value));
  }
  const double tolerance = largest * (actual.dtype() == DType::kFloat64 ? 1e-13 : 1e-5);
  EXPECT_THAT(actual.ToDoubles(), testing::Pointwise(testing::DoubleNear(tolerance), values));
}

// Expands a function, and checks that there is nothing left to do.
void Expand(const TestProgram& program, const std::string& name) {
  ASSERT_EQ(ExpandForCodegen(program.function(name)).message(), "");
  ASSERT_TRUE(program.Verifies());
  const std::string once = program.Text();
  ASSERT_TRUE(ExpandForCodegen(program.function(name)).ok());
  EXPECT_EQ(program.Text(), once);
}

TEST(Expand, KeepsTheResultsOfEveryFunctionAtAnySize) {
  const std::string path = "compiler/expand/tests/equivalence.mlir";
  const TestProgram original = TestProgram::FromFile(path);
  const TestProgram expanded = TestProgram::FromFile(path);
  for (const std::string& name : original.PublicFunctions()) {
    SCOPED_TRACE(name);
    Expand(expanded, name);
    for (const int64_t size : {1, 5}) {
      Tensors arguments = original.ArgumentsFor(name, size);
      const Tensors expected = reference::Run(original.function(name), arguments).value();
      std::ranges::transform(arguments, arguments.begin(), AsPairs);
      const Tensors actual = reference::Run(expanded.function(name), arguments).value();
      ASSERT_EQ(actual.size(), expected.size());
      for (size_t i = 0; i < actual.size(); ++i) {
        SCOPED_TRACE(i);
        ExpectClose(actual[i], AsPairs(expected[i]));
      }
    }
  }
  EXPECT_THAT(expanded.Text(), Not(HasSubstr("complex<")));
}

TEST(Expand, KeepsSelfCheckingProgramsPassing) {
  for (const std::string file : {"reference/tests/algorithms", "reference/tests/control",
                                 "reference/tests/elementwise", "reference/tests/movement",
                                 "reference/tests/reductions", "expand/tests/foreign_programs"}) {
    const TestProgram program = TestProgram::FromFile("compiler/" + file + ".mlir");
    for (const std::string& name : program.PublicFunctions()) {
      SCOPED_TRACE(name);
      Expand(program, name);
      EXPECT_EQ(reference::Run(program.function(name), {}).status().message(), "");
    }
    EXPECT_THAT(program.Text(), Not(HasSubstr("check.expect_eq_const %")));
  }
}

TEST(Expand, KeepsAnExpectationFailingJustBeyondItsLimit) {
  const auto passes = [](const std::string& check, const std::string& value) {
    const TestProgram program(StrCat(R"(func.func @main() {
      %a = stablehlo.constant dense<1.0> : tensor<f32>
      %b = stablehlo.constant dense<)",
                                     value, "> : tensor<f32>\n stablehlo.custom_call @check.",
                                     check,
                                     "(%a, %b) : (tensor<f32>, tensor<f32>) -> ()\n return }"));
    Expand(program, "main");
    return reference::Run(program.function(), {}).ok();
  };
  EXPECT_TRUE(passes("expect_eq", "1.0"));
  EXPECT_FALSE(passes("expect_eq", "0x3F800001"));
  EXPECT_TRUE(passes("expect_close", "0x3F7FFFFD"));
  EXPECT_FALSE(passes("expect_close", "0x3F7FFFFC"));
  EXPECT_FALSE(passes("expect_close", "-1.0"));
  EXPECT_TRUE(passes("expect_almost_eq", "1.0009"));
  EXPECT_FALSE(passes("expect_almost_eq", "1.0011"));
  EXPECT_FALSE(passes("expect_almost_eq", "0x7FC00000"));
}

TEST(Expand, DrawsRandomNumbersWithTheAskedMean) {
  const TestProgram program(R"(func.func @main() -> (tensor<4000xf32>, tensor<4000xf32>) {
    %a = stablehlo.constant dense<1.0> : tensor<f32>
    %b = stablehlo.constant dense<2.0> : tensor<f32>
    %n = stablehlo.constant dense<4000> : tensor<1xi64>
    %0 = stablehlo.rng %a, %b, %n, distribution = UNIFORM
        : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4000xf32>
    %1 = stablehlo.rng %a, %b, %n, distribution = NORMAL
        : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4000xf32>
    return %0, %1 : tensor<4000xf32>, tensor<4000xf32>
  })");
  const auto mean = [&](size_t result) {
    const std::vector<double> values =
        reference::Run(program.function(), {})->at(result).ToDoubles();
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  for (int round = 0; round < 2; ++round) {
    EXPECT_NEAR(mean(0), 1.5, 0.02);
    EXPECT_NEAR(mean(1), 1, 0.15);
    Expand(program, "main");
  }
}

TEST(PrepareForeignProgram, GivesOpenArgumentsTheirShapes) {
  const TestProgram program(R"(func.func @main(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
    %0 = stablehlo.concatenate %x, %x, dim = 0 : (tensor<?x2xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>
    return %0 : tensor<?x2xf32>
  })");
  EXPECT_THAT(
      PrepareForeignProgram(program.function(), Tensors{Tensor(DType::kFloat32, {3})}).message(),
      HasSubstr("cannot have the shape [3]"));
  ASSERT_TRUE(
      PrepareForeignProgram(program.function(), Tensors{Tensor(DType::kFloat32, {3, 2})}).ok());
  EXPECT_THAT(program.Text(), HasSubstr("@main(%arg0: tensor<3x2xf32>) -> tensor<6x2xf32>"));
}

TEST(Expand, BuildsNoTablesForTheTransformOfAnEmptyBatch) {
  const TestProgram program(R"(
    !z = tensor<0x4294967296xcomplex<f32>>
    func.func @main(%x: !z) -> !z {
      %0 = stablehlo.fft %x, type = FFT, length = [4294967296] : (!z) -> !z
      return %0 : !z
    })");
  Expand(program, "main");
  EXPECT_THAT(program.Text(), Not(HasSubstr("dot_general")));
}

}  // namespace
}  // namespace weir::expand
