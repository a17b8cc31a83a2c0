#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "compiler/codegen/backend/jit.h"
#include "compiler/codegen/backend/object_compiler.h"
#include "compiler/codegen/target/target.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "mlir/Parser/Parser.h"
#include "runtime/core/status.h"

namespace weir::codegen {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Returns the sum of scale * x[i] * (i % 16) over whole vectors.
constexpr char kWeightedSum[] = R"mlir(
  func.func @weighted_sum(%x: !llvm.ptr {llvm.noalias}, %count: i64, %scale: f32) -> f32 {
    %first = arith.constant 0 : i64
    %lanes = arith.constant 16 : i64
    %zero = arith.constant dense<0.0> : vector<16xf32>
    %step = vector.step : vector<16xindex>
    %lane = arith.index_cast %step : vector<16xindex> to vector<16xi32>
    %position = arith.sitofp %lane : vector<16xi32> to vector<16xf32>
    %scales = vector.broadcast %scale : f32 to vector<16xf32>
    %weights = arith.mulf %position, %scales : vector<16xf32>
    %sums = scf.for %i = %first to %count step %lanes iter_args(%sum = %zero)
        -> vector<16xf32> : i64 {
      %address = llvm.getelementptr %x[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
      %values = llvm.load %address {alignment = 4} : !llvm.ptr -> vector<16xf32>
      %next = vector.fma %values, %weights, %sum : vector<16xf32>
      scf.yield %next : vector<16xf32>
    }
    %total = vector.reduction <add>, %sums : vector<16xf32> into f32
    return %total : f32
  })mlir";

constexpr char kCallsLibm[] = R"mlir(
  func.func @calls_libm(%x: f64) -> f64 {
    %small = math.expm1 %x : f64
    %sine = math.sin %small : f64
    return %sine : f64
  })mlir";

std::string CompileForHost(const char* source) {
  ObjectCompiler compiler(FindTarget("").value());
  return compiler.Compile(*mlir::parseSourceString<mlir::ModuleOp>(source, &compiler.context()));
}

std::string AssemblyFor(const char* cpu, const char* triple) {
  ObjectCompiler compiler(FindTarget(cpu, triple).value());
  return compiler.CompileToAssembly(
      *mlir::parseSourceString<mlir::ModuleOp>(kWeightedSum, &compiler.context()));
}

TEST(JitTest, RunsFunctionsOfSeveralObjects) {
  const std::vector<std::string> objects = {CompileForHost(kWeightedSum),
                                            CompileForHost(kCallsLibm)};
  const JitCode code(objects);

  const std::vector<float> ones(32, 1.0F);
  auto* weighted_sum = code.LookupFunction<float(const float*, int64_t, float)>("weighted_sum");
  EXPECT_EQ(weighted_sum(ones.data(), 32, 0.5F), 120.0F);
  EXPECT_EQ(code.LookupFunction<double(double)>("calls_libm")(1e-20), 1e-20);
}

TEST(JitTest, RefusesMissingSymbolsAndDamagedObjects) {
  const std::vector<std::string> objects = {CompileForHost(kCallsLibm)};
  EXPECT_THROW(JitCode(objects).Lookup("absent"), Failure);

  const std::vector<std::string> damaged = {"not an object"};
  EXPECT_THROW(JitCode{damaged}, Failure);
}

TEST(ObjectCompilerTest, UsesTheWidestVectorsOfTheTarget) {
  EXPECT_THAT(AssemblyFor("skylake-avx512", "x86_64-linux-gnu"), HasSubstr("%zmm"));
  EXPECT_THAT(AssemblyFor("haswell", "x86_64-linux-gnu"), Not(HasSubstr("%zmm")));
  EXPECT_THAT(AssemblyFor("haswell", "x86_64-linux-gnu"), HasSubstr("vfmadd"));
  EXPECT_THAT(AssemblyFor("", "aarch64-linux-gnu"), HasSubstr("fmla"));
}

TEST(ObjectCompilerTest, RefusesOpsThatItCannotLower) {
  constexpr char kTensors[] = R"mlir(
    func.func @tensors(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> })mlir";
  EXPECT_THROW(CompileForHost(kTensors), Failure);
}

}  // namespace
}  // namespace weir::codegen
