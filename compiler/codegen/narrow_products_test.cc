// Products of bytes and of bfloat16, in each instruction set's layout and at each vector width.
#include <gmock/gmock.h>

#include "compiler/codegen/compile_fixture.h"

namespace weir::codegen {
namespace {

using ::testing::ElementsAre;

using ::testing::Not;

constexpr DType kByte = DType::kInt8;
constexpr DType kSum = DType::kInt32;

Array Multiply(Array lhs, Array rhs) { return DotGeneral(lhs, rhs, {{}, {}, {1}, {0}}, kSum); }

// As a quantised layer does it, the padding being the input's zero point.
Array ConvolveBytes(Array x, Array weights, int64_t padding, int64_t stride = 1,
                    int64_t groups = 1) {
  const hlo::Shape sides = {0, padding, padding, 0};
  return Convolution(Pad(x, -7, sides, sides), weights,
                     {.axes = hlo::ConvolutionAxes::ChannelsLast(2),
                      .strides = {stride, stride},
                      .feature_groups = groups,
                      .result_dtype = kSum});
}

Array Requantize(Array sums, double scale) {
  const Array steps = RoundHalfEven(Clamp(-121, Convert(sums, kFloat) * scale, 134));
  return Convert(Convert(steps, kSum) - 7, kByte);
}

// An instruction that the host lacks is spelt out, on the same layout.
class NarrowProductsTest : public CompileTest {
 protected:
  void ForEachLayout(const std::function<void()>& check) {
    for (ByteProducts layout :
         {ByteProducts::kWidened, ByteProducts::kUnsignedBySigned, ByteProducts::kSigned}) {
      SCOPED_TRACE(static_cast<int>(layout));
      options_.target.byte_products = layout;
      executable_ = Load(CompileCopy()).value();
      check();
    }
  }
};

TEST_P(NarrowProductsTest, SumsAreExactWhateverTheirLength) {
  hlo::Arrays results;
  for (auto [m, k, n] :
       {std::array{1, 67, 70}, {7, 3, 9}, {25, 1030, 20}, {3, 1, 8}, {3, 1100, 2}}) {
    results.push_back(Multiply(Input({m, k}, kByte), Weights({k, n}, kByte)));
  }
  results.push_back(Multiply(Input({5, 30}, kByte), Input({30, 12}, kByte)));
  results.push_back(Multiply(Input({5, 30}, DType::kUInt8), Weights({30, 12}, DType::kUInt8)));
  results.push_back(Multiply(Input({5, 31}, DType::kInt16), Weights({31, 12}, DType::kInt16)));
  results.push_back(Multiply(Transpose(Input({30, 5}, kByte), {1, 0}), Weights({30, 12}, kByte)));
  Finish(results);
  ForEachLayout([&] { ExpectRightAnswers(); });
}

TEST_P(NarrowProductsTest, QuantisedLayersWriteEachOthersOperands) {
  Array x = Requantize(
      ConvolveBytes(Input({1, 15, 13, 3}, kByte), Weights({3, 3, 3, 10}, kByte), 0, 2), 0x1p-8);
  x = Requantize(ConvolveBytes(x, Weights({3, 3, 10, 192}, kByte), 1) + Weights({192}, kSum),
                 0x1p-9);
  x = Requantize(ConvolveBytes(x, Weights({3, 3, 1, 192}, kByte), 1, 1, 192) + Weights({192}, kSum),
                 0x1p-9);
  Finish({ConvolveBytes(x, Weights({1, 1, 192, 8}, kByte), 0)});
  ForEachLayout([&] {
    std::vector<std::string> plan = Plan();
    if (plan[0] == "map") plan.erase(plan.begin());  // It converts the argument.
    EXPECT_THAT(plan, ElementsAre("contract", "contract+reduce", "contract"));
    ExpectRightAnswers();
  });
}

TEST_P(NarrowProductsTest, ALoopMultipliesEachNewValueOfItsVariable) {
  const Array weights = Weights({12, 12}, kByte);
  Finish(hlo::For(3, {Input({symbols_.Add(2), 12}, kByte)},
                  [&](Array, const hlo::Arrays& state) -> hlo::Arrays {
                    return {Requantize(Multiply(state[0], weights), 0x1p-8)};
                  }));
  ForEachLayout([&] { ExpectRightAnswers({9}); });
}

TEST_P(NarrowProductsTest, ShortenedConversionsKeepNanAndTheSignOfZero) {
  const Array whole = Convert(RoundHalfEven(Clamp(-100, Log(Input({99})), 100)), kByte);
  const Array wrapped = Convert(Convert(whole, kSum) * 100, kByte);
  Finish({whole, Convert(Convert(whole, kFloat) * 0.5 - Convert(wrapped, kFloat), kSum),
          Convert(Sign(1 / Convert(whole, kFloat)), kSum)});
  ExpectRightAnswers();
}

TEST_P(NarrowProductsTest, Bfloat16IsUsedOnlyWhenAskedFor) {
  options_.target.has_bfloat16_products = true;
  Finish({Convolve(Maximum(Input({1, 5, 5, 6}), 0), Weights({3, 3, 6, 20}), 1) * Weights({20})});
  ExpectRightAnswers();

  options_.bfloat16_products = true;
  executable_ = Load(CompileCopy()).value();
  EXPECT_THAT(executable_->program().constants,
              ::testing::Contains(::testing::Property(&Tensor::dtype, DType::kBFloat16)));
  tolerance_ = 0x1p-7;  // Both operands keep 8 bits.
  ExpectRightAnswers();
}

INSTANTIATE_TEST_SUITE_P(VectorBytes, NarrowProductsTest, ::testing::Values(16, 32, 64));

TEST(Instructions, EachCpuMultipliesNarrowOperandsWithItsOwn) {
  struct Case {
    std::string_view triple;
    std::string_view cpu;
    DType dtype;
    std::string_view instruction;
  };
  const Case cases[] = {
      {"", "x86-64", kByte, "pmaddwd\t%xmm"},
      {"", "haswell", kByte, "vpmaddwd\t%ymm"},
      {"", "skylake-avx512", kByte, "vpmaddwd\t%zmm"},
      {"", "alderlake", kByte, "vpdpbusd\t%ymm"},
      {"", "cascadelake", kByte, "vpdpbusd\t%zmm"},
      {"", "znver4", kFloat, "vdpbf16ps\t%zmm"},
      {"aarch64-linux-gnu", "cortex-a76", kByte, "sdot"},
      {"aarch64-linux-gnu", "neoverse-n2", kFloat, "bfdot"},
  };
  for (const Case& test : cases) {
    SCOPED_TRACE(test.cpu);
    const CompileOptions options{.target = FindTarget(test.cpu, test.triple).value(),
                                 .bfloat16_products = true};
    const std::string assembly = AssemblyOf(options, [&](hlo::Emitter& emitter) {
      Tensor weights(test.dtype, {256, 64});
      weights.mutable_data()[0] = std::byte{1};
      return DotGeneral(emitter.AddArgument({test.dtype, {96, 256}}), emitter.Constant(weights),
                        {{}, {}, {1}, {0}}, test.dtype == kByte ? kSum : kFloat);
    });
    const size_t first = assembly.find(test.instruction);
    ASSERT_NE(first, std::string::npos);
    // SSE's instructions overwrite an operand, and the copies for that cost LLVM a spill.
    if (test.cpu == "x86-64") continue;
    EXPECT_THAT(assembly.substr(first, assembly.rfind(test.instruction) - first),
                Not(::testing::ContainsRegex(kSpill)));
  }
}

}  // namespace

}  // namespace weir::codegen
