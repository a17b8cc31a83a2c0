// Compiles a test's program, and compares its answers with the reference engine's.

#ifndef WEIR_COMPILER_CODEGEN_COMPILE_FIXTURE_H_
#define WEIR_COMPILER_CODEGEN_COMPILE_FIXTURE_H_

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "compiler/builder/emitter.h"
#include "compiler/builder/hlo.h"
#include "compiler/builder/symbols.h"
#include "compiler/codegen/compile.h"
#include "compiler/reference/interpreter.h"
#include "runtime/core/thread_pool.h"

namespace weir::codegen {

using hlo::Array;

inline constexpr DType kFloat = DType::kFloat32;
// An x86 vector register being stored to the stack.
inline constexpr char kSpill[] = "mm[0-9]+, -?[0-9]*\\(%rsp\\)";

inline Array Convolve(Array x, Array weights, int64_t padding, int64_t stride = 1,
                      int64_t groups = 1) {
  return Convolution(x, weights,
                     {.axes = hlo::ConvolutionAxes::ChannelsLast(2),
                      .strides = {stride, stride},
                      .padding_low = {padding, padding},
                      .padding_high = {padding, padding},
                      .feature_groups = groups});
}

// Compiles for a CPU that the host need not be.
inline std::string AssemblyOf(CompileOptions options,
                              const std::function<Array(hlo::Emitter&)>& build) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  hlo::ExampleSymbols symbols;
  hlo::Emitter emitter(&context, symbols);
  const auto module = emitter.Finish({build(emitter)});

  std::string assembly;
  options.dump = [&](std::string_view name, std::string_view text) {
    if (name == "kernels.s") assembly = text;
  };
  ThrowIfError(Compile(emitter.main(), options).status());
  return assembly;
}

// The parameter is the width of a vector, in bytes. LLVM splits those that the host lacks.
class CompileTest : public ::testing::TestWithParam<int> {
 protected:
  CompileTest() {
    options_.target = FindTarget("").value();
    options_.target.vector_bytes = GetParam();
    options_.target.vector_registers = GetParam() == 64 ? 32 : 16;
    options_.target.l1_bytes = 32 << 10;
    options_.target.l2_bytes = 512 << 10;
    options_.threads = 2;
  }

  Tensor Random(const Dims& shape, DType dtype = kFloat) {
    std::vector<double> values(ElementCount(shape));
    const double count = std::ldexp(1.0, 8 * std::min(2, SizeOf(dtype)));
    const double low = IsSignedInteger(dtype) ? -count / 2 : 0;
    for (double& value : values) {
      value = IsInteger(dtype) ? low + static_cast<double>(random_() % static_cast<uint32_t>(count))
                               : std::uniform_real_distribution(-1.0, 1.0)(random_);
    }
    return Tensor::FromDoubles(dtype, shape, values);
  }

  Array Input(const hlo::Shape& shape, DType dtype = kFloat) {
    return emitter_.AddArgument({dtype, shape});
  }
  Array Weights(const Dims& shape, DType dtype = kFloat) {
    return emitter_.Constant(Random(shape, dtype));
  }

  void Finish(const hlo::Arrays& results) {
    module_ = emitter_.Finish(results);
    emitter_.main()->setAttr("weir.hints",
                             mlir::DenseI64ArrayAttr::get(&context_, symbols_.hints()));
    executable_ = Load(CompileCopy()).value();
  }

  CompiledProgram CompileCopy() {
    const mlir::OwningOpRef<mlir::ModuleOp> copy = module_->clone();
    return Compile(*copy.get().getOps<mlir::func::FuncOp>().begin(), options_).value();
  }

  // Runs twice, since the second run finds what the first left in the arena.
  void ExpectRightAnswers(const Dims& symbols = {}) {
    std::vector<Tensor> results;
    for (int run = 0; run < 2; ++run) {
      std::vector<Tensor> arguments;
      for (const CompiledProgram::TensorType& type : executable_->program().arguments) {
        arguments.push_back(Random(Evaluate(type.shape, symbols), type.dtype));
      }
      ThrowIfError(executable_->Run(arguments, results, {.pool = &pool_}));
      const std::vector<Tensor> expected = reference::Run(emitter_.main(), arguments).value();
      for (size_t i = 0; i < expected.size(); ++i) ExpectClose(results[i], expected[i]);
    }
  }

  void ExpectClose(const Tensor& actual, const Tensor& expected) const {
    ASSERT_EQ(actual.shape(), expected.shape());
    const std::vector<double> ours = actual.ToDoubles();
    const std::vector<double> theirs = expected.ToDoubles();
    double largest = 0;
    for (double value : theirs) largest = std::max(largest, std::abs(value));
    const double allowed = IsInteger(expected.dtype()) ? 0 : tolerance_ * largest;
    for (size_t i = 0; i < ours.size(); ++i) ASSERT_NEAR(ours[i], theirs[i], allowed) << i;
  }

  // What each instruction does, without the sizes: "contract+reduce".
  std::vector<std::string> Plan() const {
    std::vector<std::string> plan;
    for (const CompiledProgram::Instruction& instruction : executable_->program().instructions) {
      std::string kinds;
      for (llvm::StringRef call : llvm::split(instruction.label, " + ")) {
        kinds += (kinds.empty() ? "" : "+") + call.split(' ').first.str();
      }
      plan.push_back(kinds);
    }
    return plan;
  }

  mlir::MLIRContext context_{mlir::MLIRContext::Threading::DISABLED};
  hlo::ExampleSymbols symbols_;
  hlo::Emitter emitter_{&context_, symbols_};
  mlir::OwningOpRef<mlir::ModuleOp> module_;
  CompileOptions options_;
  std::unique_ptr<Executable> executable_;
  ThreadPool pool_{3};
  std::mt19937 random_{1};
  // For floats, as a share of the largest.
  double tolerance_ = 2e-5;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_COMPILE_FIXTURE_H_
