// Compiles programs at each vector width, and checks their kernels and their
// answers, which must be the reference engine's.

#include "compiler/codegen/compile.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "compiler/codegen/compile_fixture.h"

namespace weir::codegen {
namespace {

using hlo::Ints;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

Array Softmax(Array x) {
  const Ints last = {x.rank() - 1};
  const Array powers = Exp(x - KeepDims(ReduceMax(x, last), last));
  return powers / KeepDims(ReduceSum(powers, last), last);
}

TEST_P(CompileTest, MatrixProductsOfAwkwardSizes) {
  hlo::Arrays results;
  for (auto [m, k, n] :
       {std::array{1, 33, 150}, {2, 5, 7}, {49, 70, 41}, {601, 13, 24}, {9, 40, 2}}) {
    results.push_back(MatMul(Input({m, k}), Weights({k, n})));
    results.push_back(MatMul(Input({m, k}), Transpose(Input({n, k}), {1, 0})));
  }
  results.push_back(MatMul(Input({2, 100, 9}), Input({2, 9, 300})));
  results.push_back(MatMul(Weights({20, 30}), Input({30, 11})));
  results.push_back(MatMul(Input({13, 9}, DType::kFloat64), Weights({9, 21}, DType::kFloat64)));
  Finish(results);
  ExpectRightAnswers();
}

TEST_P(CompileTest, BatchNormResidualAndActivationJoinTheConvolution) {
  const Array x = Input({2, 9, 7, 24});
  const Array normalized =
      ((Convolve(x, Weights({1, 1, 24, 24}), 0) + Weights({24})) * Weights({24})) - Weights({24});
  Finish({Tanh(Maximum(normalized + x, 0))});
  EXPECT_THAT(Plan(), ElementsAre("contract"));
  ExpectRightAnswers();
}

TEST_P(CompileTest, ProducersWriteStraightIntoAPaddedConcatenation) {
  const Array x = Input({1, 8, 8, 5});
  const Array both = hlo::Concatenate(
      {Convolve(x, Weights({1, 1, 5, 4}), 0), Convolve(x, Weights({1, 1, 5, 9}), 0)}, 3);
  Finish({Convolve(both, Weights({3, 3, 13, 6}), 1, 2)});
  EXPECT_THAT(Plan(), ElementsAre("contract", "contract", "contract"));
  ExpectRightAnswers();
}

TEST_P(CompileTest, WinogradHandlesOverhangingTilesAndOblongWindows) {
  const Array x = Input({2, 31, 26, 44});
  Finish({Maximum(Convolve(x, Weights({3, 3, 44, 44}), 1) + x, 0),
          Convolve(x, Weights({5, 5, 44, 32}), 0), Convolve(x, Weights({1, 7, 44, 64}), 0)});
  EXPECT_EQ(llvm::StringRef(StrJoin(Plan(), " ")).count("transform"), 6);
  ExpectRightAnswers();
}

TEST_P(CompileTest, WinogradCanBeTurnedOff) {
  options_.winograd = false;
  Finish({Convolve(Input({1, 24, 24, 32}), Weights({3, 3, 32, 32}), 0)});
  EXPECT_THAT(Plan(), ElementsAre("contract"));
  ExpectRightAnswers();
}

TEST_P(CompileTest, DepthwiseConvolutionTakesItsInputABlockOfChannelsAtATime) {
  const Array wide = Maximum(Convolve(Input({2, 13, 11, 8}), Weights({1, 1, 8, 192}), 0), 0);
  Finish({Convolve(wide, Weights({5, 5, 1, 192}), 2, 2, 192) + Weights({192})});
  EXPECT_THAT(Plan(), ElementsAre("contract+reduce"));
  ExpectRightAnswers();
}

TEST_P(CompileTest, TransposedConvolutionSkipsTheZeros) {
  const Array x = Input({1, 6, 5, 12});
  hlo::Arrays results;
  for (auto [taps, stride, low, high] :
       {std::array{2, 2, 1, 1}, {3, 2, 2, 1}, {4, 3, 1, 4}, {4, 2, -1, 2}}) {
    results.push_back(Convolution(x, Weights({taps, taps, 12, 10}),
                                  {.axes = hlo::ConvolutionAxes::ChannelsLast(2),
                                   .padding_low = {low, low},
                                   .padding_high = {high, high},
                                   .lhs_dilations = {stride, stride}}));
  }
  Finish(results);
  ExpectRightAnswers();
}

TEST_P(CompileTest, AttentionRunsAHeadAtATime) {
  const Array scores = MatMul(Input({8, 70, 16}), Input({8, 16, 70}));
  Finish({MatMul(Softmax(scores * 0.25), Input({8, 70, 16}))});
  EXPECT_THAT(Plan(), ElementsAre("contract+reduce+map+reduce+map+contract"));
  ExpectRightAnswers();
}

TEST_P(CompileTest, OneProgramServesEveryLength) {
  const Array x = Input({symbols_.Add(2), symbols_.Add(40), 24});
  const Array keys = DotGeneral(x, Weights({24, 24}), {{}, {}, {2}, {0}});
  Finish({MatMul(Softmax(MatMul(x, Transpose(keys, {0, 2, 1}))), x)});
  for (const Dims& symbols : {Dims{1, 1}, {3, 7}, {2, 64}, {1, 131}}) ExpectRightAnswers(symbols);
}

TEST_P(CompileTest, OneProgramServesEveryImageSize) {
  const Array x = Input({symbols_.Add(1), symbols_.Add(40), symbols_.Add(40), 32});
  const Array wide = Convolve(Convolve(x, Weights({3, 3, 32, 32}), 1), Weights({1, 1, 32, 128}), 0);
  Finish({Convolve(wide, Weights({3, 3, 1, 128}), 1, 2, 128)});
  for (const Dims& symbols : {Dims{1, 3, 3}, {2, 17, 10}, {1, 24, 33}}) ExpectRightAnswers(symbols);
}

TEST_P(CompileTest, ALongSumKeepsItsPrecision) {
  Finish({ReduceSum(Input({1'000'003}) * 0.01 + 0.1, {0})});
  ExpectRightAnswers();
}

TEST_P(CompileTest, ALoopUpdatesInPlaceAndProjectsItsInputsAhead) {
  const Array inputs = Input({9, 2, 20});
  const Array project = Weights({20, 300});
  const Array recur = Weights({300, 300}) * 0.05;
  Finish(hlo::For(9, {emitter_.Zeros(kFloat, {2, 300}), emitter_.Zeros(kFloat, {9, 2, 300})},
                  [&](Array step, const hlo::Arrays& state) -> hlo::Arrays {
                    const Array x = Squeeze(DynamicSliceInDim(inputs, 0, step, 1), 0);
                    const Array next = Tanh(MatMul(x, project) + MatMul(state[0], recur));
                    return {next, DynamicUpdateInDim(state[1], ExpandDims(next, 0), 0, step)};
                  }));
  std::vector<std::string> labels;
  for (const CompiledProgram::Instruction& instruction : executable_->program().instructions) {
    labels.push_back(instruction.label);
    if (instruction.label == "copy") EXPECT_LE(instruction.count.constant(), 2 * 300 * 4);
  }
  EXPECT_THAT(labels, ::testing::Contains("contract 18x300x20"));
  ExpectRightAnswers();
}

TEST_P(CompileTest, ALoopMaySwapItsVariables) {
  Finish(hlo::For(3, {Input({5, 5}), Input({5, 5})},
                  [](Array, const hlo::Arrays& state) -> hlo::Arrays {
                    return {state[1], Transpose(state[0], {1, 0}) + state[1]};
                  }));
  ExpectRightAnswers();
}

TEST_P(CompileTest, AScatteredProductIsAddedOnce) {
  const Array target = Input({2, 601, 16});
  const Array product = MatMul(Input({601, 8}), Weights({8, 16}));
  Finish({Scatter(target, emitter_.IntConstant(DType::kInt32, {1}, {1}), product,
                  {.update_window_dims = {0, 1},
                   .inserted_window_dims = {0},
                   .scatter_dims_to_operand_dims = {0}},
                  [](Array a, Array b) { return a + b; })});
  ExpectRightAnswers();
}

TEST_P(CompileTest, AFailedCheckGivesItsMessage) {
  const Array x = Input({37});
  Check(x < 5, "too large");
  Finish({x});
  std::vector<float> values(37);
  std::vector<Tensor> results;
  EXPECT_TRUE(executable_->Run(std::array{Tensor::Vector(values)}, results, {}).ok());
  values.back() = 6;
  EXPECT_THAT(executable_->Run(std::array{Tensor::Vector(values)}, results, {}).message(),
              HasSubstr("too large"));
}

TEST_P(CompileTest, ACheckWithAnEmptyMessageIsKept) {
  const Array x = Input({1});
  Check(x < 5, "");
  Finish({x});
  std::vector<Tensor> results;
  EXPECT_FALSE(executable_->Run(std::array{Tensor::Vector<float>({6})}, results, {}).ok());
}

TEST_P(CompileTest, CompilationsShareTheirPackedWeights) {
  options_.shared = MakeSharedParts();
  Finish({MatMul(Input({4, 64}), Weights({64, 64}))});
  EXPECT_EQ(CompileCopy().constants.at(0).data(), executable_->program().constants.at(0).data());
}

TEST_P(CompileTest, CompilationsShareTheWeightsOfAStoredProgram) {
  const Array x = Input({4, 64});
  Finish({MatMul(x, Weights({64, 64})), MatMul(x, Weights({64, 64}))});
  options_.shared = MakeSharedParts();
  AdoptWeights(*options_.shared, executable_->program());
  const CompiledProgram second = CompileCopy();
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(second.constants.at(i).data(), executable_->program().constants.at(i).data());
}

TEST_P(CompileTest, KernelsThatDifferOnlyInConstantsShareTheirCode) {
  const Array x = Input({21});
  const Array n = Input({21}, DType::kInt32);
  hlo::Arrays results;
  for (int i = 1; i <= 5; ++i) {
    results.push_back(Clamp(-0.1 * i, (x + 2) * i, 2) + Convert(n * (i + 1), kFloat));
  }
  Finish(results);
  EXPECT_LE(executable_->program().kernels.size(), 4);
  ExpectRightAnswers();
}

TEST_P(CompileTest, KernelsDoNotEachCostAMapping) {
  constexpr int kKernels = 60;
  hlo::Arrays results;
  for (int i = 0; i < kKernels; ++i) results.push_back(Input({i + 1}) * 0.5);
  Finish(results);

  auto count_mappings = [] {
    std::ifstream maps("/proc/self/maps");
    return std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
  };
  const int64_t before = count_mappings();
  const std::unique_ptr<Executable> second = Load(executable_->program()).value();
  EXPECT_LT(count_mappings() - before, kKernels);
}

TEST_P(CompileTest, AStoredProgramRuns) {
  Finish({Softmax(Convolve(Input({symbols_.Add(2), 5, 5, 3}), Weights({3, 3, 3, 9}), 1))});
  auto bytes = std::make_shared<std::string>();
  ByteWriter writer([&](std::string_view more) { *bytes += more; });
  WriteProgram(executable_->program(), writer);
  ByteReader reader(*bytes, bytes);
  executable_ = Load(ReadProgram(reader)).value();
  ExpectRightAnswers({3});
}

INSTANTIATE_TEST_SUITE_P(VectorBytes, CompileTest, ::testing::Values(16, 32, 64));

TEST(Instructions, MatrixProductsUseEachCpusWidestFmaAndKeepTheirSumsInRegisters) {
  for (auto [cpu, prefix] : {std::pair{"haswell", "ymm"}, {"skylake-avx512", "zmm"}}) {
    const std::string assembly =
        AssemblyOf({.target = FindTarget(cpu).value()}, [](hlo::Emitter& emitter) {
          const Array lhs = emitter.AddArgument({kFloat, {96, 256}});
          return MatMul(lhs, emitter.AddArgument({kFloat, {256, 256}}));
        });
    EXPECT_THAT(assembly, ::testing::ContainsRegex(StrCat("vfmadd[0-9]+ps\\s+%", prefix)));
    EXPECT_THAT(assembly, Not(::testing::ContainsRegex(kSpill)));
  }
}

}  // namespace

}  // namespace weir::codegen
