// Compiles models, and compares their libraries with the reference engine.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <set>
#include <string>
#include <vector>

#include "compiler/aot/compile_library.h"
#include "compiler/aot/library_cpus.h"
#include "compiler/aot/library_parts.h"
#include "compiler/aot/retarget.h"
#include "compiler/aot/size_solver.h"
#include "compiler/codegen/target/arithmetic_features.h"
#include "compiler/ops/builtin_ops.h"
#include "runtime/aot/cpu_features.h"
#include "runtime/aot/signature_choice.h"
#include "runtime/api/session.h"
#include "runtime/api/session_testing.h"

namespace weir::aot {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using Relation = Condition::Relation;
using Call = std::vector<Tensor>;

// One CPU is enough wherever the choice is not what is tested.
std::unique_ptr<Session> CompileAndOpen(const std::string& model, const Variant& variant = {},
                                        const std::string& output = FreshPath() + ".so") {
  CompileLibrary(model, {variant}, output, {.cpu = "x86-64"}).value();
  return Session::Open(output, {}).value();
}

void ExpectReferenceAnswers(const char* text, const std::vector<Call>& calls) {
  const auto library = CompileAndOpen(WriteModel(text));
  const auto reference = OpenText(text, {.engine = Engine::kReference});
  for (const Call& call : calls) {
    SCOPED_TRACE(StrJoin(call, ", "));
    const Tensor actual = RunForOne(*library, call);
    const Tensor expected = RunForOne(*reference, call);
    ASSERT_EQ(actual.shape(), expected.shape());
    EXPECT_THAT(actual.ToDoubles(),
                ::testing::Pointwise(::testing::DoubleNear(1e-5), expected.ToDoubles()));
  }
}

constexpr char kAdd[] = R"mlir(
func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<*xf32> {
  %0 = "tf.AddV2"(%a, %b) : (tensor<?xf32>, tensor<?xf32>) -> tensor<*xf32> loc("sum")
  return %0 : tensor<*xf32>
})mlir";

TEST(LibraryTest, OpenSizesMayBroadcastOrBeZero) {
  ExpectReferenceAnswers(kAdd, {{Wave({37}), Wave({37})},
                                {Wave({1}), Wave({1})},
                                {Wave({1}), Wave({9})},
                                {Wave({9}), Wave({1})},
                                {Wave({0}), Wave({0})},
                                {Wave({0}), Wave({1})}});
}

TEST(LibraryTest, SizesThatDoNotFitAreBlamedOnTheirNode) {
  Tensor sum;
  EXPECT_THAT(
      CompileAndOpen(WriteModel(kAdd))->Run(Call{Wave({2}), Wave({3})}, {&sum, 1}).message(),
      HasSubstr("node 'sum' (AddV2): it cannot take inputs of these sizes"));
}

TEST(LibraryTest, ConvolutionTakesImagesOfAnySize) {
  constexpr char kModel[] = R"mlir(
func.func @main(%x: tensor<1x?x?x1xf32>) -> tensor<*xf32> {
  %w = "tf.Const"() {value = dense<[[[[1., 2.]], [[-1., 0.5]]], [[[0.25, -2.]], [[3., 1.]]]]>
      : tensor<2x2x1x2xf32>} : () -> tensor<2x2x1x2xf32>
  %0 = "tf.Conv2D"(%x, %w) {strides = [1, 2, 2, 1], padding = "VALID"}
      : (tensor<1x?x?x1xf32>, tensor<2x2x1x2xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
})mlir";
  ExpectReferenceAnswers(kModel,
                         {{Wave({1, 2, 2, 1})}, {Wave({1, 7, 300, 1})}, {Wave({1, 1, 5, 1})}});
}

TEST(LibraryTest, ShapeMayDependOnTheData) {
  constexpr char kModel[] = R"mlir(
func.func @main(%x: tensor<2x3xf32>, %axis: tensor<i32>, %count: tensor<1xi32>) -> tensor<*xf32> {
  %0 = "tf.Cumsum"(%x, %axis) : (tensor<2x3xf32>, tensor<i32>) -> tensor<*xf32>
  %1 = "tf.Sum"(%0, %axis) {keep_dims = false} : (tensor<*xf32>, tensor<i32>) -> tensor<?xf32>
  %2 = "tf.Tile"(%1, %count) : (tensor<?xf32>, tensor<1xi32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
})mlir";
  const auto call = [](int32_t axis, int32_t count) {
    return Call{Wave({2, 3}), Tensor::Scalar(axis), Tensor::Vector<int32_t>({count})};
  };
  ExpectReferenceAnswers(kModel, {call(0, 1), call(1, 1000), call(-1, 0), call(-2, 3)});
}

TEST(LibraryTest, LoopWhoseShapesGrowTakesTheFallbackPath) {
  constexpr char kModel[] = R"mlir(
!v = tensor<?xf32>
func.func private @short(%x: !v) -> tensor<i1> {
  %limit = "tf.Const"() {value = dense<20> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Size"(%x) : (!v) -> tensor<i32>
  %0 = "tf.Less"(%size, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @grow(%x: !v) -> !v {
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.Neg"(%x) : (!v) -> !v
  %1 = "tf.ConcatV2"(%x, %0, %axis) : (!v, !v, tensor<i32>) -> !v
  return %1 : !v
}
func.func @main(%x: !v) -> !v {
  %0 = "tf.While"(%x) {cond = @short, body = @grow, is_stateless = true} : (!v) -> !v
  return %0 : !v
})mlir";
  ExpectReferenceAnswers(kModel, {{Wave({1})}, {Wave({3})}, {Wave({25})}});
}

TEST(LibraryTest, FileThatReplacesALoadedLibraryIsLoadedAfresh) {
  const std::string path = FreshPath() + ".so";
  const auto before = CompileAndOpen("testdata/v1_loop/model", {}, path);
  const auto after = CompileAndOpen("testdata/vocabulary/model", {}, path);
  EXPECT_THAT(RunForOne(*before, {Tensor::Scalar(27)}).ToIntegers(), ElementsAre(111));
  EXPECT_THAT(RunForOne(*after, {Tensor::Vector<std::string>({"weir", "dam"})}).ToIntegers(),
              ElementsAre(1, -1));
}

TEST(LibraryTest, EveryHostKernelHasAPortableFormUnlessItNeedsAnotherLibrary) {
  std::set<std::string> factories;
  for (const ops::OpDef* op : ops::BuiltinOps().All()) {
    const std::string& name = op->name();
    const auto mentions = [&](const char* word) { return name.find(word) != std::string::npos; };
    const bool needs_library = mentions("Regex") || op->family() == "Image files";
    if (op->kernel() && !needs_library) factories.insert(FactorySymbol(op->kernel().name));
  }
  const codegen::Target target = ChooseCpus("riscv64", "").baseline;
  EXPECT_EQ(CheckPortable(factories, target).message(), "");
  EXPECT_THAT(CheckPortable({FactorySymbol("MakeRegexReplace")}, target).message(),
              HasSubstr("re2::"));
}

TEST(SignatureChoiceTest, PositionsAreThoseOfTheFirstVariant) {
  const weir_tensor reals[] = {{"a", WEIR_FLOAT32}, {"b", WEIR_FLOAT32}};
  const weir_tensor integers[] = {{"b", WEIR_INT32}, {"a", WEIR_INT32}};
  const weir_signature signatures[] = {{"f", {reals, 2}}, {"f", {integers, 2}}};
  const int32_t a = 1;
  const int32_t b = 2;
  const weir_tensor given[] = {{nullptr, WEIR_INT32, 0, nullptr, &a},
                               {nullptr, WEIR_INT32, 0, nullptr, &b}};

  const SignatureChoice choice = ChooseSignature(signatures, "", given);
  EXPECT_EQ(choice.position, 1);
  EXPECT_EQ(choice.inputs[0].scalar<int32_t>(), b);
  EXPECT_EQ(choice.inputs[1].scalar<int32_t>(), a);
}

TEST(CpuFeaturesTest, AgreeWithLlvmAboutThisMachine) {
  const std::vector<std::string> present =
      codegen::ArithmeticFeatures(codegen::FindTarget("").value());
  for (const char* cpu : {"sapphirerapids", "sierraforest", "bdver2"}) {
    for (const std::string& feature :
         codegen::ArithmeticFeatures(codegen::FindTarget(cpu).value())) {
      EXPECT_EQ(CpuLacks(feature), std::ranges::count(present, feature) == 0) << feature;
    }
  }
}

TEST(SizeSolverTest, MovesEqualSizesTogetherAndReachesFarValues) {
  const Extent a = Extent::Symbol(0);
  const Extent b = Extent::Symbol(1);
  const Condition kept[] = {{a - b}};
  SizeProblem problem = {.example = {8, 8, 8},
                         .least = {0, 0, 0},
                         .kept = kept,
                         .wanted = {a - 5000, Relation::kNonNegative},
                         .is_new = [](const Dims&) { return true; }};
  EXPECT_THAT(Solve(problem), Optional(ElementsAre(5000, 5000, 8)));

  problem.least[1] = std::nullopt;
  EXPECT_EQ(Solve(problem), std::nullopt);
}

}  // namespace
}  // namespace weir::aot
