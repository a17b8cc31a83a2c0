// Makes tensors that suit a model's inputs.

#ifndef WEIR_TOOLS_CLI_INPUT_VALUES_H_
#define WEIR_TOOLS_CLI_INPUT_VALUES_H_

#include <cstdint>

#include "runtime/api/array_conversion.h"  // IWYU pragma: export
#include "runtime/core/tensor.h"

namespace weir::cli {

// The same values for the same seed. Reals lie in [0, 1). Integers are 0 or 1, since they are often
// indices, and strings are empty, which is a valid message of any type.
Tensor RandomTensor(DType dtype, const Dims& shape, uint64_t seed);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_INPUT_VALUES_H_
