// Limits of the floating dtypes, and computing in a wider dtype than the operands have.

#ifndef WEIR_COMPILER_ALGORITHMS_PRECISION_H_
#define WEIR_COMPILER_ALGORITHMS_PRECISION_H_

#include <limits>

#include "compiler/builder/array.h"
#include "compiler/builder/elementwise.h"
#include "runtime/core/dtype.h"

namespace weir::hlo {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// The number of bits after the binary point of a floating dtype.
int MantissaBits(DType dtype);

// The gap between 1 and the next number of a floating dtype.
double Epsilon(DType dtype);

// The greatest finite number of a floating dtype.
double LargestFinite(DType dtype);

// A float16 or bfloat16 array as float32. Any other is returned as it is.
Array Widen(Array x);

// `function` of the widened operands, rounded once to the dtype of the first.
template <typename Function, typename... Rest>
Array InSinglePrecision(const Function& function, Array first, Rest... rest) {
  return Convert(function(Widen(first), Widen(rest)...), first.dtype());
}

// The same in float64, for formulas that cancel too many digits.
template <typename Function, typename... Rest>
Array InDoublePrecision(const Function& function, Array first, Rest... rest) {
  return Convert(function(Convert(first, DType::kFloat64), Convert(rest, DType::kFloat64)...),
                 first.dtype());
}

}  // namespace weir::hlo

#endif  // WEIR_COMPILER_ALGORITHMS_PRECISION_H_
