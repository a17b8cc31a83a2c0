#include "compiler/codegen/emit/scalar_emitter.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "compiler/codegen/backend/jit.h"
#include "compiler/codegen/backend/object_compiler.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "runtime/core/float16.h"

namespace weir::codegen {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr int32_t kLeastInt = std::numeric_limits<int32_t>::min();
constexpr int kLaneCounts[] = {1, 4, 8, 16};

// One op, applied to arrays in generated code.
struct Experiment {
  // Makes `void apply(x, y, result)`, for one scalar or vector.
  mlir::OwningOpRef<mlir::ModuleOp> Emit(mlir::MLIRContext& context) const {
    mlir::ImplicitLocOpBuilder builder(mlir::UnknownLoc::get(&context), &context);
    mlir::OwningOpRef<mlir::ModuleOp> module = mlir::ModuleOp::create(builder.getLoc());
    builder.setInsertionPointToStart(module->getBody());
    const mlir::Type pointer = mlir::LLVM::LLVMPointerType::get(&context);
    auto function = mlir::func::FuncOp::create(
        builder, "apply", builder.getFunctionType({pointer, pointer, pointer}, {}));
    builder.setInsertionPointToStart(function.addEntryBlock());

    mlir::Type stored = StorageType(&context, from);
    if (lanes > 1) stored = mlir::VectorType::get({lanes}, stored);
    const auto load = [&](int argument) {
      return FromStorage(
          builder, target, from,
          mlir::LLVM::LoadOp::create(builder, stored, function.getArgument(argument), 1));
    };
    std::vector<mlir::Value> operands = {load(0)};
    if (y_is_zero) {
      operands.push_back(mlir::arith::ConstantOp::create(builder, builder.getZeroAttr(stored)));
    } else if (op >= ScalarOp::kAdd) {
      operands.push_back(load(1));
    }
    const mlir::Value result = EmitScalarOp(builder, target, op, from, to, operands);
    mlir::LLVM::StoreOp::create(builder, ToStorage(builder, target, to, result),
                                function.getArgument(2), 1);
    mlir::func::ReturnOp::create(builder);
    return module;
  }

  template <typename In, typename Out = In>
  std::vector<Out> Run(std::vector<In> x, std::vector<In> y = {}) const {
    ObjectCompiler compiler(target);
    const std::vector<std::string> objects = {compiler.Compile(*Emit(compiler.context()))};
    const JitCode code(objects);
    auto* apply = code.LookupFunction<void(const In*, const In*, Out*)>("apply");

    const size_t count = x.size();
    x.resize(count + lanes);
    y.resize(count + lanes);
    std::vector<Out> results(count + lanes);
    for (size_t i = 0; i < count; i += lanes) apply(&x[i], &y[i], &results[i]);
    results.resize(count);
    return results;
  }

  ScalarOp op;
  DType from = DType::kFloat32;
  DType to = from;
  int lanes = 8;
  bool y_is_zero = false;
  Target target = FindTarget("").value();
};

// The host without its optional instructions, and so with the emitter's fallbacks.
Target PlainTarget() {
  Target target = FindTarget("").value();
  target.has_fma = false;
  target.has_half_conversions = false;
  return target;
}

std::vector<float> SpecialFloats() {
  std::vector<float> values;
  for (const float x : {0.0F, 1e-45F, 1e-39F, 1.2e-38F, 1e-20F, 0.5F, 1.0F, 1.5707964F, 2.0F, 3.0F,
                        87.3F, 88.72283F, 88.72284F, 1e10F, 3.4e38F, kInfinity, kNan}) {
    values.insert(values.end(), {x, -x});
  }
  return values;
}

std::vector<float> FloatsOfEveryMagnitude() {
  std::vector<float> values = SpecialFloats();
  for (uint64_t bits = 0; bits >> 32 == 0; bits += 40009) {
    values.push_back(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  }
  return values;
}

// In units in the last place. A subnormal result may be flushed.
double Error(float actual, double exact) {
  const auto rounded = static_cast<float>(exact);
  if (std::isnan(rounded) || std::isnan(actual))
    return std::isnan(rounded) == std::isnan(actual) ? 0 : kInfinity;
  if (std::signbit(actual) != std::signbit(rounded)) return kInfinity;
  if (actual == rounded || (actual == 0 && !std::isnormal(rounded) && !std::isinf(rounded)))
    return 0;
  if (std::isinf(rounded)) return kInfinity;
  return std::abs(actual - exact) / std::ldexp(1.0, std::max(std::ilogb(rounded), -126) - 23);
}

struct Function {
  const char* name;
  ScalarOp op;
  double (*exact)(double);
  double tolerance;
};

const Function kFunctions[] = {
    {"exp", ScalarOp::kExp, std::exp, 2},
    {"expm1", ScalarOp::kExpm1, std::expm1, 2},
    {"log", ScalarOp::kLog, std::log, 2},
    {"log1p", ScalarOp::kLog1p, std::log1p, 2},
    {"tanh", ScalarOp::kTanh, std::tanh, 3},
    {"logistic", ScalarOp::kLogistic, [](double x) { return 1 / (1 + std::exp(-x)); }, 3},
    {"sin", ScalarOp::kSin, std::sin, 2},
    {"cos", ScalarOp::kCos, std::cos, 2},
    {"tan", ScalarOp::kTan, std::tan, 4},
    {"cbrt", ScalarOp::kCbrt, std::cbrt, 1},
    {"rsqrt", ScalarOp::kRsqrt, [](double x) { return 1 / std::sqrt(x); }, 2},
    {"round", ScalarOp::kRoundNearestAway, std::round, 0},
    {"round to even", ScalarOp::kRoundNearestEven, std::nearbyint, 0},
};

void ExpectAccurate(const Function& function, const Experiment& experiment) {
  const std::vector<float> x = FloatsOfEveryMagnitude();
  const std::vector<float> results = experiment.Run(x);
  size_t worst = 0;
  double worst_error = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    const double error = Error(results[i], function.exact(x[i]));
    if (error <= worst_error) continue;
    worst = i;
    worst_error = error;
  }
  EXPECT_LE(worst_error, function.tolerance)
      << function.name << "(" << x[worst] << ") gives " << results[worst] << " in "
      << experiment.lanes << " lanes";
}

TEST(ScalarEmitterTest, Float32FunctionsAgreeWithLibmAtEveryWidth) {
  for (const Function& function : kFunctions) {
    for (const int lanes : kLaneCounts)
      ExpectAccurate(function, {.op = function.op, .lanes = lanes});
    ExpectAccurate(function, {.op = function.op, .target = PlainTarget()});
  }
}

TEST(ScalarEmitterTest, Float64FunctionsKeepFullPrecision) {
  const std::vector<double> x = {1e-20, 0.3, 7.25};
  for (const Function& function : kFunctions) {
    const std::vector<double> results =
        Experiment{.op = function.op, .from = DType::kFloat64}.Run(x);
    for (size_t i = 0; i < x.size(); ++i)
      EXPECT_DOUBLE_EQ(results[i], function.exact(x[i])) << function.name;
  }
}

TEST(ScalarEmitterTest, PowerAgreesWithLibm) {
  std::vector<float> x;
  std::vector<float> y;
  for (const float base : SpecialFloats()) {
    for (const float exponent : SpecialFloats()) {
      x.push_back(base);
      y.push_back(exponent);
    }
  }
  for (const int lanes : kLaneCounts) {
    const std::vector<float> results = Experiment{.op = ScalarOp::kPower, .lanes = lanes}.Run(x, y);
    for (size_t i = 0; i < x.size(); ++i) {
      ASSERT_LE(Error(results[i], std::pow(double{x[i]}, double{y[i]})), 1)
          << x[i] << " ^ " << y[i];
    }
  }
}

TEST(ScalarEmitterTest, MaximumPropagatesNan) {
  const auto is_nan = testing::IsNan();
  EXPECT_THAT(Experiment{.op = ScalarOp::kMax}.Run<float>({kNan, 1, 2}, {1, kNan, 3}),
              ElementsAre(is_nan, is_nan, 3));
  const Experiment relu = {.op = ScalarOp::kMax, .y_is_zero = true};
  EXPECT_THAT(relu.Run<float>({kNan, -1, 2}), ElementsAre(is_nan, 0, 2));
}

TEST(ScalarEmitterTest, MaximumWithConstantIsOneInstruction) {
  const Experiment relu = {.op = ScalarOp::kMax,
                           .y_is_zero = true,
                           .target = FindTarget("haswell", "x86_64-linux-gnu").value()};
  ObjectCompiler compiler(relu.target);
  const std::string assembly = compiler.CompileToAssembly(*relu.Emit(compiler.context()));
  EXPECT_THAT(assembly, HasSubstr("vmaxps"));
  EXPECT_THAT(assembly, Not(HasSubstr("vcmp")));
}

TEST(ScalarEmitterTest, IntegerDivisionNeverTraps) {
  for (const int lanes : kLaneCounts) {
    const Experiment divide = {.op = ScalarOp::kDivide, .from = DType::kInt32, .lanes = lanes};
    EXPECT_THAT(divide.Run<int32_t>({-7, 5, kLeastInt}, {2, 0, -1}),
                ElementsAre(-3, -1, kLeastInt));
    const Experiment remainder = {
        .op = ScalarOp::kRemainder, .from = DType::kInt32, .lanes = lanes};
    EXPECT_THAT(remainder.Run<int32_t>({-7, 5, kLeastInt}, {2, 0, -1}), ElementsAre(-1, 5, 0));
  }
  const Experiment divide = {.op = ScalarOp::kDivide, .from = DType::kUInt8};
  EXPECT_THAT(divide.Run<uint8_t>({200, 5}, {3, 0}), ElementsAre(66, 255));
}

TEST(ScalarEmitterTest, OverWideShiftsEmptyTheValue) {
  const auto shift = [](ScalarOp op) {
    return Experiment{.op = op, .from = DType::kInt8}.Run<int8_t>({-8, -8, -8}, {1, 8, -1});
  };
  EXPECT_THAT(shift(ScalarOp::kShiftLeft), ElementsAre(-16, 0, 0));
  EXPECT_THAT(shift(ScalarOp::kShiftRightLogical), ElementsAre(124, 0, 0));
  EXPECT_THAT(shift(ScalarOp::kShiftRightArithmetic), ElementsAre(-4, -1, -1));
}

TEST(ScalarEmitterTest, IntegerPowerWrapsAndTruncates) {
  const Experiment power = {.op = ScalarOp::kPower, .from = DType::kInt32};
  EXPECT_THAT(power.Run<int32_t>({-3, 2, 0, 5, -1, 1}, {3, 31, 0, -1, -3, -2}),
              ElementsAre(-27, kLeastInt, 1, 0, -1, 1));
}

TEST(ScalarEmitterTest, UnsignedAndBoolOperandsAreNotNegative) {
  const Experiment less = {.op = ScalarOp::kLess, .from = DType::kUInt8, .to = DType::kBool};
  EXPECT_THAT(less.Run<uint8_t>({1, 200, 7}, {200, 1, 7}), ElementsAre(1, 0, 0));
  const Experiment add = {.op = ScalarOp::kAdd, .from = DType::kBool};
  EXPECT_THAT(add.Run<uint8_t>({0, 1, 1}, {0, 0, 1}), ElementsAre(0, 1, 1));
  const Experiment convert = {
      .op = ScalarOp::kConvert, .from = DType::kBool, .to = DType::kFloat32};
  EXPECT_THAT((convert.Run<uint8_t, float>({0, 1})), ElementsAre(0, 1));
}

TEST(ScalarEmitterTest, FloatToIntegerSaturates) {
  const std::vector<float> x = {-2.7F, 1e20F, -kInfinity, kNan};
  EXPECT_THAT((Experiment{.op = ScalarOp::kConvert, .to = DType::kInt32}.Run<float, int32_t>(x)),
              ElementsAre(-2, ~kLeastInt, kLeastInt, 0));
  EXPECT_THAT((Experiment{.op = ScalarOp::kConvert, .to = DType::kUInt8}.Run<float, uint8_t>(x)),
              ElementsAre(0, 255, 0, 0));
}

template <typename Narrow>
void ExpectRoundsLike(DType dtype, const Target& target) {
  std::vector<float> x = FloatsOfEveryMagnitude();
  x.insert(x.end(), {1 + 0x1p-8F, 1 + 0x3p-8F, 1 + 0x1p-11F, 1 + 0x3p-11F, 65519, 65520, 0x1p-25F});
  const Experiment narrow = {.op = ScalarOp::kConvert, .to = dtype, .target = target};
  const Experiment widen = {
      .op = ScalarOp::kConvert, .from = dtype, .to = DType::kFloat32, .target = target};
  const std::vector<float> results = widen.Run<uint16_t, float>(narrow.Run<float, uint16_t>(x));
  for (size_t i = 0; i < x.size(); ++i) {
    const auto expected = static_cast<float>(Narrow(x[i]));
    ASSERT_TRUE(std::isnan(expected) ? std::isnan(results[i]) : results[i] == expected) << x[i];
  }
}

TEST(ScalarEmitterTest, NarrowFloatsRoundToNearestEven) {
  ExpectRoundsLike<Float16>(DType::kFloat16, FindTarget("").value());
  ExpectRoundsLike<Float16>(DType::kFloat16, PlainTarget());
  ExpectRoundsLike<BFloat16>(DType::kBFloat16, PlainTarget());
}

}  // namespace
}  // namespace weir::codegen
