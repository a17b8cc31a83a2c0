// Runs single ops of the built-in table in unit tests.
//
//   TEST(LeakyRelu, ScalesNegativeValues) {
//     EXPECT_THAT(RunOp("LeakyRelu", {Floats({2}, {-2, 3})}, {{"alpha", 0.5F}}),
//                 Gives(Floats({2}, {-1, 3})));
//   }

#ifndef WEIR_COMPILER_OPS_OP_TESTING_H_
#define WEIR_COMPILER_OPS_OP_TESTING_H_

#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/core/attributes.h"
#include "runtime/core/dtype.h"
#include "runtime/core/tensor.h"

namespace weir::ops {

// Tensors from a shape and row-major values. Complex ones take two values an element.
Tensor Values(DType dtype, const std::vector<int64_t>& shape, const std::vector<double>& values);
Tensor Floats(const std::vector<int64_t>& shape, const std::vector<double>& values);
Tensor Int32s(const std::vector<int64_t>& shape, const std::vector<double>& values);
Tensor Int64s(const std::vector<int64_t>& shape, const std::vector<double>& values);
Tensor Bools(const std::vector<int64_t>& shape, const std::vector<double>& values);
Tensor Strings(const std::vector<int64_t>& shape, const std::vector<std::string>& values);

// The results of a run, or why it failed.
struct Outcome {
  std::vector<Tensor> results;
  std::string error;
};
void PrintTo(const Outcome& outcome, std::ostream* out);

// Runs the lowering on the reference engine, or else the host kernel. Attributes that have a
// default or follow from the inputs may be left out.
//
// A lowering runs twice, with fixed and with symbolic dimensions. The test fails if the two
// disagree, or if the op's shape function contradicts the results.
Outcome RunOp(std::string_view op, const std::vector<Tensor>& inputs, Attributes attributes = {});

// Matches results of these dtypes and shapes. Floats may be off by `tolerance`, absolute plus
// relative, and NaN matches NaN.
inline constexpr double kDefaultTolerance = 1e-5;
testing::Matcher<const Outcome&> Gives(const Tensor& expected,
                                       double tolerance = kDefaultTolerance);
testing::Matcher<const Outcome&> GivesAll(const std::vector<Tensor>& expected,
                                          double tolerance = kDefaultTolerance);

// Matches a failure, while lowering or while running, whose message contains `text`.
testing::Matcher<const Outcome&> FailsWith(std::string_view text);

}  // namespace weir::ops

#endif  // WEIR_COMPILER_OPS_OP_TESTING_H_
