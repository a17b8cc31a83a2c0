// Finds which of a library's signatures a call is for.

#ifndef WEIR_RUNTIME_AOT_SIGNATURE_CHOICE_H_
#define WEIR_RUNTIME_AOT_SIGNATURE_CHOICE_H_

#include <span>
#include <string_view>
#include <vector>

#include "runtime/aot/library_types.h"
#include "runtime/core/tensor.h"

namespace weir::aot {

struct SignatureChoice {
  size_t position = 0;
  // In the signature's order. They are views of the caller's memory.
  std::vector<Tensor> inputs;
};

// The first signature of that name whose shapes admit the inputs. An empty name stands for that of
// the first of all. Throws a Failure that says what was expected.
SignatureChoice ChooseSignature(std::span<const weir_signature> signatures, std::string_view name,
                                std::span<const weir_tensor> inputs);

}  // namespace weir::aot

#endif  // WEIR_RUNTIME_AOT_SIGNATURE_CHOICE_H_
