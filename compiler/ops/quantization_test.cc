#include "compiler/ops/op_testing.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace weir::ops {
namespace {

Tensor Scalar(double value) { return Floats({}, {value}); }

// Attributes for tensors whose levels span int8, under each of these prefixes.
Attributes Int8Levels(DType output, std::initializer_list<std::string> prefixes) {
  Attributes attributes = {{"Tout", output}};
  for (const std::string& prefix : prefixes) {
    attributes.Set(prefix + "quantization_min_val", int64_t{-128});
    attributes.Set(prefix + "quantization_max_val", int64_t{127});
  }
  return attributes;
}

TEST(FakeQuant, NudgesItsRangeToIncludeZero) {
  EXPECT_THAT(
      RunOp("FakeQuantWithMinMaxVars", {Floats({4}, {-9, 0.1, 0.6, 9}), Scalar(-0.9), Scalar(2.1)},
            {{"num_bits", int64_t{2}}}),
      Gives(Floats({4}, {-1, 0, 1, 2})));
  EXPECT_THAT(RunOp("FakeQuantWithMinMaxVars", {Floats({1}, {5}), Scalar(0), Scalar(0)}),
              Gives(Floats({1}, {0})));
}

TEST(QuantizeV2, GivesQuantizedTensorsThatDequantizeReads) {
  const Tensor levels = Values(DType::kQInt8, {3}, {-128, -118, 127});
  EXPECT_THAT(RunOp("QuantizeV2", {Floats({3}, {0, 10, 999}), Scalar(0), Scalar(255)},
                    {{"T", DType::kQInt8}}),
              GivesAll({levels, Scalar(0), Scalar(255)}));
  EXPECT_THAT(RunOp("Dequantize", {levels, Scalar(0), Scalar(255)}),
              Gives(Floats({3}, {0, 10, 255})));
}

TEST(UniformRequantize, RoundsHalvesUpAndSaturates) {
  const Tensor zero = Int32s({}, {0});
  EXPECT_THAT(RunOp("UniformRequantize",
                    {Values(DType::kQInt32, {3}, {-3, 3, 900}), Scalar(1), zero, Scalar(2), zero},
                    Int8Levels(DType::kQInt8, {"input_", "output_"})),
              Gives(Values(DType::kQInt8, {3}, {-1, 2, 127})));
}

TEST(UniformQuantizedDot, ScalesEachColumnByItsOwn) {
  Attributes attributes = Int8Levels(DType::kQInt32, {"lhs_", "rhs_", "output_"});
  attributes.Set("rhs_quantization_axis", int64_t{1});
  EXPECT_THAT(RunOp("UniformQuantizedDot",
                    {Values(DType::kQInt8, {1, 1}, {5}), Values(DType::kQInt8, {1, 2}, {2, 2}),
                     Scalar(1), Int32s({}, {1}), Floats({2}, {1, 3}), Int32s({2}, {0, 1}),
                     Scalar(2), Int32s({}, {10})},
                    attributes),
              Gives(Values(DType::kQInt32, {1, 2}, {14, 16})));
}

TEST(UniformQuantize, RefusesAScaleOfZero) {
  EXPECT_THAT(RunOp("UniformQuantize", {Scalar(1), Scalar(0), Int32s({}, {0})},
                    Int8Levels(DType::kQInt8, {""})),
              FailsWith("positive"));
}

}  // namespace
}  // namespace weir::ops
