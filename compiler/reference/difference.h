// Says whether a result differs from the right one by more than rounding.

#ifndef WEIR_COMPILER_REFERENCE_DIFFERENCE_H_
#define WEIR_COMPILER_REFERENCE_DIFFERENCE_H_

#include <optional>
#include <string>

#include "runtime/core/tensor.h"

namespace weir::reference {

// A real number may be off by `absolute`, plus `relative` times its tensor's largest magnitude.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

// "element 3 of float32[2,2] is 1.5, not 2", or nothing if they agree. Integers must be equal, and
// NaNs and infinities in the same places. Both hold plain data.
std::optional<std::string> FindDifference(const Tensor& actual, const Tensor& expected,
                                          Tolerance tolerance);

}  // namespace weir::reference

#endif  // WEIR_COMPILER_REFERENCE_DIFFERENCE_H_
