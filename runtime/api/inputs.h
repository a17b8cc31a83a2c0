// Checks the tensors that a caller feeds, with errors that say what was expected.

#ifndef WEIR_RUNTIME_API_INPUTS_H_
#define WEIR_RUNTIME_API_INPUTS_H_

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/driver/description.h"
#include "runtime/core/tensor.h"

namespace weir {

// These throw a Failure.

// Puts `given` in the order of `inputs`. A tensor's name may have or lack ":0".
std::vector<Tensor> ArrangeInputs(std::span<const TensorDescription> inputs,
                                  std::span<const std::pair<std::string, Tensor>> given);

// Checks the number, dtypes and shapes of `given`.
void CheckInputs(std::span<const TensorDescription> inputs, std::span<const Tensor> given);

}  // namespace weir

#endif  // WEIR_RUNTIME_API_INPUTS_H_
